"""`--tiled`, read back with libvips."""

import numpy as np
import pytest
import pyvips
import tifffile
from panoramas import load, panocrop, panorama, photograph, save
from stitches import as_type

from panocrop import files, run_file
from panocrop.files.codecs.tiff import writer

TILED = files.Export(tiled=True)


def levels(path):
    count = pyvips.Image.tiffload(str(path)).get("n-pages")
    return [np.atleast_3d(pyvips.Image.tiffload(str(path), page=n).numpy()) for n in range(count)]


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize("channels", [[0], [0, 3], [0, 1, 2], [0, 1, 2, 3]], ids=len)
def test_the_picture_is_exact_and_each_overview_is_half_the_last(dtype, channels, tmp_path):
    pixels = as_type(panorama(3)[..., channels], dtype)
    files.write(path := tmp_path / "a.tif", pixels, export=TILED)
    found, (height, width, _) = levels(path), pixels.shape
    assert [level.shape[:2] for level in found] == [(height >> n, width >> n) for n in range(3)]
    assert np.array_equal(found[0], pixels)
    inside = found[0][120:240, 200:400], found[2][30:60, 50:100]
    assert np.allclose(*(part.mean(axis=(0, 1)) for part in inside), rtol=0.02)
    with tifffile.TiffFile(path) as file:
        kinds = [(page.tile, page.is_reduced) for page in file.pages]
    assert kinds == [((256, 256), False), ((256, 256), True), ((256, 256), True)]
    picture = files.read(path)
    assert (np.array_equal(picture.pixels, pixels), picture.losses) == (True, ())


def test_what_is_transparent_does_not_tint_an_overview(tmp_path):
    pixels = np.full((40, 600, 4), (200, 100, 50, 255), np.uint8)
    pixels[:, 301:] = 0, 255, 0, 0
    files.write(tmp_path / "a.tif", pixels, export=TILED)
    last = levels(tmp_path / "a.tif")[-1]
    assert np.abs(last[last[..., 3] > 0][:, :3] - np.array([200, 100, 50])).max() <= 1


@pytest.mark.parametrize("shape", [(1, 1), (1, 700), (700, 1), (256, 512)])
def test_any_size_is_written(shape, tmp_path):
    files.write(tmp_path / "a.tif", np.full(shape, 7, np.uint8), export=TILED)
    found = levels(tmp_path / "a.tif")
    assert max(found[-1].shape) <= 256
    assert [np.unique(level).tolist() for level in found] == [[7]] * len(found)


@pytest.mark.parametrize("big", [False, True])
def test_the_tags_are_those_of_a_plain_tiff(big, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "BIGTIFF_BYTES", 1 if big else 1 << 30)
    tags = [(33550, "d", 3, (1, 1, 0)), (33922, "d", 6, (0, 0, 0, 9, 4, 0)), (315, "s", 0, "Ann")]
    tifffile.imwrite(input := tmp_path / "a.tif", panorama(4), extratags=tags)
    plain = run_file(input, effort="fast").output
    tiled = run_file(input, tmp_path / "b.tif", tiled=True, effort="fast").output
    assert files.read(tiled).metadata == files.read(plain).metadata
    assert files.read(tiled).metadata.georeference
    assert tiled.read_bytes().startswith(b"II+") == big
    assert np.array_equal(levels(tiled)[0], load(plain))


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_any_input_becomes_a_tiled_tiff_even_if_it_needs_no_work(name, tmp_path):
    assert panocrop("run", save(tmp_path / name, photograph()), "--tiled").exit_code == 0
    assert len(levels(tmp_path / "a.panocrop.tif")) == 2


def test_another_format_is_refused(tmp_path):
    done = panocrop("run", save(tmp_path / "a.png"), "--tiled", "--format", "jpg")
    assert (done.exit_code, "only TIFF can be --tiled" in done.stderr) == (2, True)
