"""Files that a decoder reads wrongly without a word: each is read rightly, or refused."""

import io
import struct

import imagecodecs
import numpy as np
import pytest
import tifffile
from panoramas import photograph
from PIL import Image, ImageCms
from stitches import chunk, opened, raw_profile, save, with_chunks

from panocrop import InputError, files

PHOTO = photograph(8)
JPEG = bytes(imagecodecs.jpeg8_encode(PHOTO, 90))
SCAN = JPEG.index(b"\xff\xda")


def progressive():
    Image.fromarray(PHOTO).save(file := io.BytesIO(), "JPEG", progressive=True)
    return file.getvalue()


HARMLESS = {
    "nothing": lambda data: data,
    "bytes in the header": lambda data: data.replace(b"\xff\xdb", b"stray\xff\xdb", 1),
    "bytes before the end": lambda data: data[:-2] + b"stray" * 9 + data[-2:],
    "a trailer": lambda data: data + b"trailer",
    "a later JFIF": lambda data: data.replace(b"JFIF\0\1", b"JFIF\0\2"),
    "no coefficients named": lambda data: data.replace(b"\x03\x11\0\x3f\0", b"\x03\x11\0\0\0"),
}


def read(folder, data):
    (folder / "a").write_bytes(data)
    return files.read(folder / "a").pixels


@pytest.mark.parametrize("fault", HARMLESS.values(), ids=HARMLESS)
@pytest.mark.parametrize("data", [JPEG, progressive()], ids=["baseline", "progressive"])
def test_harmless_faults_in_a_jpeg_are_read_and_hide_no_damage(tmp_path, data, fault):
    assert np.array_equal(read(tmp_path, fault(data)), read(tmp_path, data))
    with pytest.raises(InputError, match="damaged"):
        read(tmp_path, fault(data[: len(data) * 3 // 4] + b"\xff\xd9"))


def warned(data):
    return [(note.kind, note.weight) for note in files.read(data).losses] == [
        ("stray_bytes", "warning")
    ]


def overwritten(data, start, seed):
    noise = np.random.default_rng(seed).integers(0, 255, 600, np.uint8).tobytes()
    return data[:start] + noise + data[start + len(noise) :]


def jpeg_tiff(pixels, **options):
    tifffile.imwrite(file := io.BytesIO(), pixels, compression="jpeg", **options)
    return file.getvalue()


def jpeg_tiff_with_shared_tables(pixels):
    Image.fromarray(pixels).save(file := io.BytesIO(), "TIFF", compression="jpeg")
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [JPEG, progressive(), jpeg_tiff(PHOTO, rowsperstrip=64), jpeg_tiff_with_shared_tables(PHOTO)],
    ids=["baseline", "progressive", "strips", "shared tables"],
)
def test_jpeg_data_that_is_overwritten_in_the_middle_is_refused_or_warned_of(tmp_path, data):
    noticed = 0
    for seed in range(10):
        try:
            noticed += warned(overwritten(data, len(data) // 3 + 200 * seed, seed))
        except InputError as error:
            noticed += "damaged" in str(error)
    assert noticed >= 8  # By chance, noise may hold just as many blocks as it replaces.


@pytest.mark.parametrize("scene", [PHOTO, PHOTO // 128 * 255, PHOTO[:1].repeat(82, axis=0)])
def test_stray_bytes_are_read_with_a_warning_whatever_the_scene(scene):
    scene = scene.copy()
    scene[40:] //= 3  # An edge between two rows of blocks.
    data = bytes(imagecodecs.jpeg8_encode(scene, 90))
    for name, fault in HARMLESS.items():
        assert warned(fault(data)) == name.startswith("bytes"), name


@pytest.mark.parametrize("level", [0, 128, 255])
def test_sound_jpeg_strips_and_tiles_are_read_though_they_are_flat(tmp_path, level):
    pixels = PHOTO.copy()
    pixels[40:] = level
    strips, tiles = jpeg_tiff(pixels, rowsperstrip=16), jpeg_tiff(pixels, tile=(64, 64))
    for data in strips, tiles, jpeg_tiff_with_shared_tables(pixels):
        assert np.abs(read(tmp_path, data) - pixels.astype(int)).mean() < 3


def test_a_sound_jpeg_of_a_rare_kind_is_not_called_damaged(tmp_path):
    data = imagecodecs.jpeg8_encode(PHOTO * np.uint16(16), 90, bitspersample=12)
    with pytest.raises(InputError, match=r"cannot read this kind .*precision 12"):
        read(tmp_path, data)


@pytest.mark.parametrize("place", ["raw profile", "after the pixels"])
def test_a_png_is_turned_by_its_exif_wherever_that_stands(tmp_path, place):
    (tags := Image.Exif())[274] = 6
    data = save(tmp_path / "a.png", np.rot90(PHOTO), keep="none").read_bytes()
    if place == "raw profile":
        data = data[:33] + raw_profile(b"exif", tags.tobytes()) + data[33:]
    else:
        data = data[:-12] + chunk(b"eXIf", tags.tobytes()[6:]) + data[-12:]
    assert np.array_equal(read(tmp_path, data), PHOTO)


def converted(folder, source, name):
    picture = files.read(source)
    return folder / name, files.write(folder / name, picture.pixels, picture.metadata)


def in_srgb(colour, icc):
    patch, srgb = Image.new("RGB", (1, 1), colour), ImageCms.createProfile("sRGB")
    return ImageCms.profileToProfile(patch, io.BytesIO(icc), srgb).getpixel((0, 0))


def avif(folder, primaries, curve):
    data = imagecodecs.avif_encode(PHOTO[:32, :32], speed=10, primaries=primaries, transfer=curve)
    (folder / "a.avif").write_bytes(data)
    return folder / "a.avif"


def test_premultiplied_avif_is_undone(tmp_path):
    straight = np.full((16, 16, 4), (200, 100, 50, 128), np.uint8)
    options = {"alpha_premultiplied": True, "quality": 100, "subsampling": "4:4:4"}
    Image.fromarray(straight).save(tmp_path / "a.avif", **options)
    assert np.abs(files.read(tmp_path / "a.avif").pixels - 1.0 * straight).max() <= 3


def test_a_grey_avif_keeps_its_profile(tmp_path):
    icc = imagecodecs.cms_profile("gray", gamma=1.8)
    Image.fromarray(PHOTO[..., 1]).save(tmp_path / "a.avif", icc_profile=icc, subsampling="4:0:0")
    path, notes = converted(tmp_path, tmp_path / "a.avif", "b.png")
    assert (Image.open(path).mode, Image.open(path).info["icc_profile"], notes) == ("L", icc, ())


def test_an_avif_s_colours_are_those_of_its_main_picture(tmp_path):
    data = avif(tmp_path, 12, 13).read_bytes()
    links = data.index(b"ipma") + 15
    assert data[links : links + 4] == b"\1\2\x83\4"  # The fourth property has the code points.
    assert files.read(data).metadata.colour.cicp == (12, 13)
    assert files.read(data[: links + 3] + b"\0" + data[links + 4 :]).metadata.colour is None


def test_hdr_beside_a_profile_goes_through_avif_and_back(tmp_path):
    source = with_chunks(
        save(tmp_path / "a.png", PHOTO, profile="p3"), chunk(b"cICP", b"\x09\x10\0\1")
    )
    between, notes = converted(tmp_path, source, "b.avif")
    path, more = converted(tmp_path, between, "c.png")
    assert b"cICP\x09\x10" in path.read_bytes()
    for written in between, path:
        assert Image.open(written).info["icc_profile"] == Image.open(source).info["icc_profile"]
    assert notes + more == ()


P3_POINTS = struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)


@pytest.mark.parametrize("suffix", [".jpg", ".tif", ".webp"])
@pytest.mark.parametrize("way", [None, chunk(b"cICP", b"\x0c\x0d\0\1"), chunk(b"cHRM", P3_POINTS)])
def test_display_p3_stated_by_numbers_becomes_a_profile(tmp_path, way, suffix):
    source = with_chunks(save(tmp_path / "a.png", PHOTO), way) if way else avif(tmp_path, 12, 13)
    path, notes = converted(tmp_path, source, f"b{suffix}")
    # By the matrix of CSS Color 4.
    assert in_srgb((200, 100, 50), opened(path).get("icc-profile-data")) == pytest.approx(
        (215, 93, 31), abs=1.5
    )
    assert notes == ()


def test_a_png_s_gamma_becomes_a_profile_unless_it_means_srgb(tmp_path):
    for gamma in 100_000, 45_455:
        source = with_chunks(save(tmp_path / "a.png", PHOTO), chunk(b"gAMA", gamma.to_bytes(4)))
        image = Image.open(converted(tmp_path, source, f"{gamma}.jpg")[0])
        icc = image.info.get("icc_profile")
        assert (icc and in_srgb((55,) * 3, icc)) == ((128,) * 3 if gamma == 100_000 else None)


@pytest.mark.parametrize("cicp", [(12, 13), (9, 16)])
def test_code_points_are_kept_where_there_is_a_place_for_them(tmp_path, cicp):
    source = avif(tmp_path, *cicp)
    assert (
        b"nclx%b" % struct.pack(">HH", *cicp)
        in converted(tmp_path, source, "b.avif")[0].read_bytes()
    )
    assert b"cICP%b" % bytes(cicp) in converted(tmp_path, source, "b.png")[0].read_bytes()
    notes = converted(tmp_path, source, "b.jpg")[1]
    assert any("HDR" in note for note in notes) == (cicp[1] == 16)
