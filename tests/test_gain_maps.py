"""A phone's HDR gain map follows its picture, and keeps nothing that the picture lost."""

import io

import numpy as np
import pytest
import pyvips
from panoramas import panorama, photograph
from PIL import Image
from stitches import opened, with_segment
from test_metadata import ICC, QUICK, exif

from panocrop import files, fill_file, run_file

PHOTO, STITCH = photograph(2), panorama(2)
STITCH = STITCH[..., :3] * (STITCH[..., 3:] == 255)
PARAMETERS = {"max-content-boost": [4.0] * 3, "min-content-boost": [1.0] * 3, "gamma": [1.0] * 3}
PARAMETERS |= {"offset-sdr": [0.0] * 3, "offset-hdr": [0.0] * 3}
PARAMETERS |= {"hdr-capacity-min": 1.0, "hdr-capacity-max": 4.0}
EXTENDED = {"extend": (20, 0, 0, 5), "crop": (-40, -60, 900, 500)}


def small(pixels, scale=4):
    size = [-(-side // scale) for side in pixels.shape[1::-1]]
    return np.array(Image.fromarray(pixels).resize(size, Image.BOX))


def ultra_hdr(path, pixels, levels, orientation=1, own_colours=False):
    image = pyvips.Image.new_from_array(np.ascontiguousarray(pixels), interpretation="srgb").copy()
    types = {list: "array_double", float: "gdouble", int: "gint", bytes: "blob"}
    icc = ICC if own_colours else None
    Image.fromarray(levels).save(
        coded := io.BytesIO(), "JPEG", quality=98, subsampling=0, icc_profile=icc
    )
    fields = PARAMETERS | {"data": coded.getvalue(), "use-base-cg": int(not own_colours)}
    for name, value in fields.items():
        image.set_type(
            getattr(pyvips.GValue, f"{types[type(value)]}_type"), f"gainmap-{name}", value
        )
    image.set_type(pyvips.GValue.gint_type, "orientation", orientation)
    path.write_bytes(image.uhdrsave_buffer(Q=95, profile="srgb"))
    return path


def light(path):
    return opened(path).uhdr2scRGB().numpy()


def pictures(path):
    """The picture and its gain map, as Pillow finds them by the file's index."""
    image = Image.open(path)
    picture, _ = np.array(image), image.seek(1)
    return picture, np.array(image)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"warp": 60},
        {"rotate": 4},
        {"min_quality": 0},
        {"max_side": 400},
        {"strip": True},
        EXTENDED,
    ],
    ids=str,
)
@pytest.mark.parametrize("channels", [1, slice(3)], ids=["grey", "colour"])
def test_the_map_follows_the_picture(tmp_path, options, channels):
    source = ultra_hdr(tmp_path / "a.jpg", STITCH, small(STITCH)[..., channels])
    result = run_file(source, **options, **QUICK)
    picture, levels = pictures(result.output)
    assert picture.shape != STITCH.shape
    assert np.abs(np.subtract(levels.shape[:2], np.divide(picture.shape[:2], 4))).max() <= 1.5
    likeness = np.array(Image.fromarray(picture).resize(levels.shape[1::-1], Image.BOX))
    shifts = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)]
    error, *others = (
        np.abs(np.roll(levels, by, (0, 1)) - 1.0 * likeness[..., channels]).mean() for by in shifts
    )
    assert error < min(4.5, 0.7 * min(others))
    assert "loss" not in [note.weight for note in result.notes]
    assert light(result.output).max() > 2


def test_nothing_of_a_removed_object_stays_in_the_map(tmp_path):
    hole, outputs = np.zeros(PHOTO.shape[:2], bool), []
    hole[41:97, 303:402] = True
    for level in 0, 255:
        levels = small(PHOTO)[..., 1] // 2 + 60
        levels[small(hole * np.uint8(255)) > 0] = level
        source = ultra_hdr(tmp_path / f"{level}.jpg", PHOTO, levels)
        outputs.append(pictures(fill_file(source, missing=hole, **QUICK).output))
    (picture, dark), (_, bright) = outputs
    assert np.abs(dark - 1.0 * bright).max() <= 6  # JPEG's noise, where they differed by 255.
    assert np.abs(dark - (small(picture)[..., 1] / 2 + 60))[10:25, 75:101].max() < 10


def test_the_map_turns_upright_with_its_picture_and_the_tags_stay(tmp_path):
    levels = small(PHOTO)[..., 1]
    picture = files.read(ultra_hdr(tmp_path / "a.jpg", np.rot90(PHOTO), np.rot90(levels), 6))
    metadata = files.Metadata(exif=exif(), gain_map=picture.metadata.gain_map)
    assert files.write(tmp_path / "b.jpg", picture, metadata) == ()
    assert np.abs(pictures(tmp_path / "b.jpg")[1] - 1.0 * levels).mean() < 2
    data, index = (tmp_path / "b.jpg").read_bytes(), Image.open(tmp_path / "b.jpg").mpinfo[0xB002]
    assert (data.count(b"Exif\0\0"), sum(entry["Size"] for entry in index)) == (1, len(data))
    assert "Zoë".encode() in Image.open(tmp_path / "b.jpg").info["exif"]


@pytest.mark.parametrize("own_colours", [False, True])
@pytest.mark.parametrize("channels", [1, slice(3)], ids=["grey", "colour"])
def test_a_crop_keeps_the_light(tmp_path, channels, own_colours):
    pixels = PHOTO[:320, :640]
    source = ultra_hdr(tmp_path / "a.jpg", pixels, small(pixels)[..., channels], 1, own_colours)
    output = run_file(source, crop=(64, 32, 512, 256), **QUICK).output
    assert np.abs(light(output) - light(source)[32:288, 64:576]).mean() < 0.02
    kept = own_colours and channels != 1
    assert files.read(output).metadata.gain_map.icc == (ICC if kept else None)


@pytest.mark.parametrize("suffix", [".png", ".tif", ".webp", ".avif", ".jxl"])
def test_other_formats_name_its_loss(tmp_path, suffix):
    source = ultra_hdr(tmp_path / "a.jpg", STITCH[::2, ::2], small(STITCH, 8)[..., 1])
    notes = run_file(source, tmp_path / f"b{suffix}", **QUICK).notes
    assert any("gain map could not be kept" in note and "JPEG holds it" in note for note in notes)


def test_a_map_is_not_written_with_other_pixels(tmp_path):
    picture = files.read(ultra_hdr(tmp_path / "a.jpg", PHOTO, small(PHOTO)[..., 1]))
    picture.pixels[40:50, 40:50] = 0
    (note,) = files.write(tmp_path / "b.jpg", picture, picture.metadata)
    assert "gain map" in note
    assert Image.open(tmp_path / "b.jpg").format == "JPEG"


def test_other_attached_pictures_are_named(tmp_path):
    first = Image.fromarray(PHOTO)
    first.save(tmp_path / "a.jpg", "MPO", save_all=True, append_images=[first.convert("L")])
    (note,) = files.read(tmp_path / "a.jpg").losses
    assert "depth map or HDR gain map" in note
    first.save(tmp_path / "b.jpg")
    (note,) = files.read(with_segment(tmp_path / "b.jpg", 0xEB, b"JP\0\1jumdc2pa")).losses
    assert "Content Credentials" in note
