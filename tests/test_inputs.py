"""The calls on arrays take what people have in hand, and a result shows itself."""

import base64
import io
import re
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest
from panoramas import panorama, photograph, save
from PIL import Image

import panocrop
from panocrop import files

QUICK = {"backend": "smooth"}
HOLE = np.zeros(photograph().shape[:2], bool)
HOLE[50:70, 100:130] = True


@pytest.mark.parametrize(
    ("mode", "shown_as"),
    [(mode, "RGB") for mode in ("RGB", "P", "CMYK", "YCbCr", "HSV", "RGBX")]
    + [("1", "L"), ("L", "L"), ("LA", "LA"), ("RGBA", "RGBA"), ("PA", "RGBA"), ("F", "F")],
)
def test_a_pillow_image_of_any_mode_gives_its_colours(mode, shown_as):
    image = Image.fromarray(photograph()).convert(mode)
    filled = panocrop.fill(image, missing=HOLE, **QUICK)
    assert np.array_equal(filled[~HOLE], np.asarray(image.convert(shown_as))[~HOLE])


@pytest.mark.parametrize("mode", ["I;16", "I;16B", "I"])
def test_a_deep_pillow_image_keeps_its_depth(mode):
    values = photograph()[..., 1] * np.uint16(257)
    image = Image.fromarray(values.astype(np.int32)).convert(mode)
    assert np.array_equal(panocrop.fill(image, missing=HOLE, **QUICK)[~HOLE], values[~HOLE])


def test_a_palette_keeps_its_transparency_and_a_palette_mask_its_white():
    image = Image.fromarray(np.where(HOLE, 0, 1).astype(np.uint8)).convert("P")
    image.putpalette([255, 255, 255, 0, 0, 0])
    assert np.array_equal(panocrop.analyze(photograph(), missing=image).known, ~HOLE)
    image.info["transparency"] = 0
    assert np.array_equal(panocrop.analyze(image).known, ~HOLE)


@pytest.mark.parametrize("dtype", [np.float64, np.float16])
@pytest.mark.parametrize("shape", ["rectangle", "ellipse"])
def test_other_floats_come_back_in_their_type_with_every_digit(dtype, shape):
    image = (panorama() / 255).astype(dtype)
    result = panocrop.run(image, shape=shape, **QUICK)
    kept = result.mapping.carry(result.known) & (result.image[..., 3] > 0)
    assert result.image.dtype == dtype
    assert np.array_equal(result.image[kept, :3], image[result.crop.slices][kept, :3])
    assert np.array_equal(result.analysis.image, image)


def test_what_files_read_returns_is_a_picture(tmp_path):
    picture = files.read(save(tmp_path / "a.png"))
    assert np.array_equal(panocrop.fill(picture, **QUICK), panocrop.fill(panorama(), **QUICK))


@pytest.mark.parametrize("path", ["a.png", Path("a.png")])
def test_a_path_is_sent_to_run_file(path):
    with pytest.raises(panocrop.InputError, match="run_file"):
        panocrop.run(path)
    with pytest.raises(panocrop.InputError, match="run_file"):
        panocrop.run(panorama(), missing=path)


@pytest.mark.parametrize("scale", [np.uint8(1), np.uint16(257), 1 / 255])
def test_a_result_shows_itself_and_saves_as_jpeg(scale):
    result = panocrop.run(panorama() * scale, shape="ellipse", **QUICK)
    assert re.fullmatch(r"<Result \d+x\d+, keeps [\d.]+%, [\d.]+% filled>", repr(result))
    shown = base64.b64decode(re.search('base64,([^"]+)', result._repr_html_())[1])
    result.to_pillow().save(saved := io.BytesIO(), "JPEG", quality=95)
    middle = np.s_[40:60, 100:140]
    for data in shown, saved.getvalue():
        pixels = np.asarray(Image.open(io.BytesIO(data)), float)
        assert pixels[0, 0].min() > 245
        assert abs(pixels[middle] - panorama()[result.crop.slices][middle][..., :3]).mean() < 8


def test_write_takes_a_palette_image_and_float64(tmp_path):
    image = Image.fromarray(photograph()).convert("P")
    files.write(tmp_path / "a.png", image)
    files.write(tmp_path / "a.tif", photograph() / 255)
    assert np.array_equal(files.read(tmp_path / "a.png"), image.convert("RGB"))
    assert np.allclose(files.read(tmp_path / "a.tif"), photograph() / 255)


@pytest.mark.parametrize("mode", ["I", "F"])
def test_pillow_s_wide_modes_are_shown_as_they_came(mode):
    grey = Image.fromarray(photograph()).convert("L")
    assert np.array_equal(panocrop.to_pillow(grey.convert(mode)), grey.convert("RGB"))


def test_what_is_read_and_what_a_job_returns_have_a_short_repr(tmp_path):
    result = panocrop.run_file(save(tmp_path / "a.png"), **QUICK)
    assert len(repr(files.read(result.output))) + len(repr(result)) < 100 + len(str(tmp_path))


def test_an_array_is_taken_while_another_thread_is_importing_pillow(monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL.Image", ModuleType("PIL.Image"))
    assert panocrop.fill(panorama(), **QUICK)[..., 3].all()
