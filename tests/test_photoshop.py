"""The merged picture of PSD and PSB files."""

import shutil

import numpy as np
import OpenImageIO as oiio
import pytest
from panoramas import load, panorama, photograph
from photoshop import CMYK, LAB, psd
from specimens import P3, attributes, exiftool
from stitches import as_type

from panocrop import InputError, files, run_file

RGBA, PHOTO = panorama(), photograph(8)
RGBA[RGBA[..., 3] < 255] = 0
CHANNELS = {1: [0], 2: [0, 3], 3: [0, 1, 2], 4: [0, 1, 2, 3]}


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize("channels", CHANNELS)
@pytest.mark.parametrize(("big", "packed"), [(False, True), (True, True), (False, False)])
def test_a_flattened_file_is_read_exactly(dtype, channels, big, packed, tmp_path):
    pixels = as_type(RGBA[..., CHANNELS[channels]], dtype)
    (path := tmp_path / "a.psd").write_bytes(psd(pixels, big=big, packed=packed))
    picture = files.read(path)
    assert (picture.pixels.dtype, picture.losses) == (dtype, ())
    assert np.array_equal(picture.pixels, pixels)
    theirs = oiio.ImageInput.open(str(path)).read_image(oiio.UNKNOWN)  # It has no alpha.
    assert np.array_equal(theirs, pixels[..., : 1 if channels < 3 else 3])


def test_a_psb_may_be_wider_than_a_psd_and_its_rows_longer():
    pixels = np.random.default_rng(0).integers(0, 65535, (20, 70_000, 3), np.uint16)
    assert np.array_equal(files.read(psd(pixels, big=True)).pixels, pixels)


@pytest.mark.parametrize(("dtype", "big"), [("uint8", False), ("uint16", False), ("uint16", True)])
def test_the_white_behind_a_merged_picture_s_transparency_is_taken_out(dtype, big, tmp_path):
    truth = np.dstack([PHOTO, np.full(PHOTO.shape[:2], 255, np.uint8)])
    truth[:40, :, 3] = 153
    stored = truth.copy()
    stored[:40, :, :3] = (0.6 * PHOTO[:40] + 0.4 * 255).round()
    (path := tmp_path / "a.psd").write_bytes(psd(as_type(stored, dtype), big=big, layers=-2))
    picture = files.read(path)
    assert np.abs(picture.pixels / np.iinfo(dtype).max * 255 - truth).max() < 1.01
    assert picture.losses == ("the separate layers had to be left out",)
    assert oiio.ImageBuf(str(path)).spec().alpha_channel == 3


def test_saved_selections_are_not_taken_for_a_gap():
    selection = np.zeros(PHOTO.shape[:2], np.uint8)
    selection[20:] = 255
    picture = files.read(psd(np.dstack([PHOTO, selection, selection])))
    assert np.array_equal(picture.pixels, PHOTO)
    assert [note.kind for note in picture.losses] == ["left_out", "left_out"]


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs ExifTool")
def test_the_result_is_a_tiff_with_the_file_s_tags(tmp_path):
    resolution = ((300 << 16).to_bytes(4) + b"\0\2\0\2") * 2
    (path := tmp_path / "a.psb").write_bytes(psd(RGBA, resources={1005: resolution, 1039: P3}))
    assert files.read(path).metadata.resolution.across == 300
    tags = "-EXIF:Artist=Zoë", "-XMP:Title=Café", "-IPTC:CopyrightNotice=Mine"
    assert exiftool(*tags, "-overwrite_original", path).returncode == 0
    output = run_file(path, effort="fast").output
    wanted = {"Artist": "Zoë", "Title": "Café", "CopyrightNotice": "Mine", "ICC_Profile": P3}
    assert wanted.items() <= attributes(output)["a.panocrop.tif"].items()
    assert load(output)[..., 3].all()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (psd(RGBA, mode=CMYK), "CMYK colour; save it as RGB"),
        (psd(PHOTO, mode=LAB), "Lab colour"),
        (psd(PHOTO, layers=2, resources={1057: b"\0\0\0\1\0"}), "no merged picture; flatten it"),
        (psd(np.full_like(PHOTO, 255), layers=2), "no merged picture; flatten it"),
        (psd(PHOTO)[:-50], "damaged or truncated"),
        (psd(PHOTO, packed=False)[:-1], "damaged or truncated"),
        (psd(PHOTO)[:-900] + b"\x81" * 900, "damaged or truncated"),
    ],
    ids=["CMYK", "Lab", "said to be unmerged", "blank", "cut", "cut raw", "garbled"],
)
def test_what_cannot_be_used_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        files.read(data)


def test_a_file_that_is_cut_anywhere_is_refused():
    data = psd(as_type(RGBA[60:62, :3], "uint16"), layers=-1, resources={1039: b"abc"})
    for length in range(6, len(data)):
        with pytest.raises(InputError, match="damaged or truncated"):
            files.read(data[:length])
