"""A file in, a file out."""

import json
import os
import pickle
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest
from panoramas import panocrop as command
from stitches import KNOWN, RGBA, SCENE, as_type, bordered, save

import panocrop
from panocrop import InputError, OutputError, files, fill_file, predict_file, run_file
from panocrop.files.reading import Source
from panocrop.jobs import output_path

QUICK = {"backend": "smooth", "effort": "fast"}
HOLE = np.zeros_like(KNOWN)
HOLE[50:70, 100:124] = True


def load(path):
    return files.read(path).pixels


@pytest.mark.parametrize(
    ("name", "format", "shape", "beside"),
    [
        ("a.tif", ".tif", "rectangle", "a.panocrop.tif"),
        ("A.JPEG", ".jpg", "rectangle", "A.panocrop.JPEG"),
        ("a.jpg", ".jpg", "ellipse", "a.panocrop.png"),
        ("a.webp", ".webp", "ellipse", "a.panocrop.webp"),
        ("a.jpg", ".png", "rectangle", "a.panocrop.png"),
        ("a", ".tif", "rectangle", "a.panocrop.tif"),
        ("trip.2024", ".jpg", "rectangle", "trip.2024.panocrop.jpg"),
        ("a.gif", ".gif", "rectangle", "a.panocrop.png"),
    ],
)
def test_the_output_is_named_after_the_input_and_its_real_format(
    tmp_path, name, format, shape, beside
):
    path = save(tmp_path / name, bordered(0), suffix=format)
    assert output_path(path, shape=shape) == tmp_path / beside
    assert output_path(path, "new/", shape=shape) == Path("new", beside.replace(".panocrop", ""))
    assert output_path(path, "b.tif", shape=shape) == Path("b.tif")
    assert run_file(path, shape=shape, **QUICK).output == tmp_path / beside
    assert (load(tmp_path / beside).shape[2] == 4) == (shape == "ellipse")


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
def test_a_file_gives_what_its_array_gives(tmp_path, dtype):
    pixels = as_type(RGBA, dtype)
    files.write(tmp_path / "a.tif", pixels)
    assert np.array_equal(load(run_file(tmp_path / "a.tif").output), panocrop.run(pixels).image)
    filled = fill_file(tmp_path / "a.tif", f"{tmp_path}/filled/")
    assert np.array_equal(load(filled.output), panocrop.fill(pixels))


def test_the_result_pickles_and_prints_as_json(tmp_path):
    result = run_file(save(tmp_path / "a.png"), **QUICK)
    report = json.loads(json.dumps(pickle.loads(pickle.dumps(result)).to_json()))
    assert (report["crop"]["height"], report["crop"]["width"]) == load(report["output"]).shape[:2]
    assert report["missing_share"] == pytest.approx(1 - KNOWN.mean())
    assert list(report["seconds"]) == ["read", "regions", "predict", "crop", "fill", "write"]


@pytest.mark.parametrize("job", [run_file, fill_file])
def test_a_whole_jpeg_comes_back_byte_for_byte(tmp_path, job):
    path = save(tmp_path / "a.jpg", SCENE, fields={"orientation": 6})
    result = job(path)
    assert result.output.read_bytes() == path.read_bytes()
    assert result.notes[0].startswith("nothing was missing")
    assert np.array_equal(load(job(path, tmp_path / "b.png").output), load(path))


def test_a_whole_photograph_is_still_cropped_on_request(tmp_path):
    result = run_file(save(tmp_path / "a.jpg", SCENE), aspect=1)
    assert load(result.output).shape == (120, 120, 3)


def test_masks_are_files_or_arrays_and_other_transparency_stays(tmp_path):
    path, mask = save(tmp_path / "a.png"), save(tmp_path / "mask.jpg", HOLE * np.uint8(255))
    filled = load(fill_file(path, missing=mask, **QUICK).output)
    assert np.array_equal(filled[~HOLE], RGBA[~HOLE])
    assert not np.array_equal(filled[HOLE], RGBA[HOLE])
    assert np.array_equal(
        load(fill_file(path, tmp_path / "b.png", known=~HOLE, **QUICK).output), filled
    )


def test_errors_name_the_files(tmp_path):
    path, mask = save(tmp_path / "a.png", RGBA * 0), save(tmp_path / "mask.png", SCENE[:50])
    with pytest.raises(
        InputError, match=r"a\.png: .*mask\.png is 240x50 but the picture is 240x120"
    ):
        run_file(path, known=mask)
    with pytest.raises(InputError, match=r"a\.png: no known pixels"):
        run_file(path)


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("taken/a.png", {}, "already exists"),
        ("taken", {}, "already exists"),
        ("a.png/b.png", {}, "not a folder"),
        ("b.jpg", {"shape": "ellipse"}, "cannot hold transparency"),
    ],
)
def test_a_bad_output_is_refused_before_the_work(tmp_path, monkeypatch, output, options, message):
    monkeypatch.setattr(Source, "decode", lambda *_: pytest.fail("it ran"))
    (tmp_path / "taken").mkdir()
    before = [save(tmp_path / name).read_bytes() for name in ("a.png", "taken/a.png")]
    with pytest.raises(OutputError, match=message):
        run_file(tmp_path / "a.png", tmp_path / output, **options)
    assert [file.read_bytes() for file in tmp_path.rglob("*.*")] == before


@pytest.mark.parametrize(
    "words",
    [
        "fill a.png -o a.png",
        "run a.png -o ./",
        "predict a.png -o ./",
        "run a.png -o link.png",
        "run a.png -o b.png --filled-mask link.png",
        "run a.png --missing mask.png --filled-mask mask.png",
        "run a.png --avoid mask.png -o mask.png",
        "predict a.png --known mask.png -o folder/../mask.png",
        "run a.png -o b.png --filled-mask b.png",
        "run page.html --report page.html",
        "label page.html -o page.html",
        "train --labels a.json -o a.json",
        "train folder -o b.json --plots folder/a.png",
    ],
)
def test_no_output_lands_on_an_input(tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    picture = save(Path("a.png")).read_bytes()
    Path("folder").mkdir()
    save(Path("mask.png"), RGBA[..., 3]), save(Path("folder/a.png"))
    Path("page.html").write_bytes(picture), Path("a.json").write_text("{}")
    os.link("a.png", "link.png")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    done = command(*words.split(), "--overwrite")
    assert (done.exit_code, "would replace the" in done.stderr) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


@pytest.mark.skipif(sys.platform != "win32", reason="needs drives")
def test_a_missing_drive_is_named(tmp_path):
    with pytest.raises(OutputError, match="there is no drive"):
        run_file(save(tmp_path / "a.png"), "Q:/out/a.png")


@pytest.mark.parametrize("job", [run_file, fill_file, predict_file])
def test_the_input_is_let_go_before_writing(tmp_path, monkeypatch, job):
    inputs, alive = [], []

    def decode(*arguments, decode=Source.decode):
        inputs.append(weakref.ref(pixels := decode(*arguments)))
        return pixels

    monkeypatch.setattr(Source, "decode", decode)
    monkeypatch.setattr(files, "write", lambda *_, **__: alive.append(inputs[0]()) or ())
    job(save(tmp_path / "a.png"), backend="smooth")
    assert [pixels is None for pixels in alive] == [True]


@pytest.mark.parametrize(("name", "white"), [(None, 65535), ("map.webp", 255)])
def test_the_quality_map_is_grey_and_white_where_known(tmp_path, name, white):
    result = predict_file(save(tmp_path / "a.png"), name and tmp_path / name)
    assert result.output.name == (name or "a.quality.panocrop.png")
    grey = load(result.output)[..., 0]
    assert (grey[KNOWN] == white).all()
    assert grey / white == pytest.approx(panocrop.analyze(RGBA).quality, abs=0.51 / white)
