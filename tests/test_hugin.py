"""Hugin's files, and the examples that drive its tools."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tifffile
from panoramas import environment, load, panorama, save
from test_metadata import CIRCLE, QUICK, placement

from panocrop import OptionError, files, fill_file
from panocrop.files.metadata import exif, ifd

EXAMPLES = Path(__file__).parents[1] / "examples"
TAGGING = {"wrap": True, "gpano": True, **QUICK}

needs_hugin = pytest.mark.skipif(
    not all(map(shutil.which, ["sh", "hugin_executor", "enblend"])), reason="needs Hugin's tools"
)


def on_canvas(path, top, *tags):
    """CIRCLE's upper 60 rows, of which a whole sphere has 120."""
    position = (287, "2I", 1, (top, 150))
    tifffile.imwrite(path, CIRCLE[:60], resolution=(150, 150), extratags=[position, *tags])
    return path


def test_the_horizon_is_the_middle_of_the_canvas(tmp_path):
    result = fill_file(on_canvas(tmp_path / "a.tif", 15, (33301, "I", 1, 80)), **TAGGING)
    assert (placement(result.output), result.notes) == ([0, 35, 240, 60, 240, 120], ())


def test_hugin_s_comment_gives_the_height_of_the_canvas(tmp_path):
    comment = ifd.Tag(ifd.UNDEFINED, b"ASCII\0\0\0Projection: Equirectangular (2)\nFOV: 360 x 120")
    metadata = files.Metadata(exif=ifd.block({exif.PHOTO: {exif.COMMENT: comment}}))
    files.write(tmp_path / "a.tif", CIRCLE[:60], metadata)
    assert placement(fill_file(tmp_path / "a.tif", **TAGGING).output)[1] == 20


def test_a_guessed_horizon_is_noted_and_can_be_given(tmp_path):
    source, options = on_canvas(tmp_path / "a.tif", 15), TAGGING | {"overwrite": True}
    result = fill_file(source, **options)
    assert placement(result.output)[1] == 15
    assert "row 45, give --horizon" in result.notes[0]
    result = fill_file(source, horizon=10, **options)
    assert (placement(result.output)[1], result.notes) == (50, ())
    with pytest.raises(OptionError, match=r"past a pole.* from 0 to 60"):
        fill_file(source, horizon=70, **options)
    with pytest.raises(OptionError, match="add --gpano"):
        fill_file(source, horizon=10)


@pytest.fixture
def shell(tmp_path):
    """Runs a command in `tmp_path`, with the package under test as `panocrop`."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "panocrop").write_text(
        f'#!/bin/sh\nexec "{sys.executable}" -m panocrop "$@"'
    )
    (tmp_path / "bin" / "panocrop").chmod(0o755)
    path = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"
    variables = environment() | {"PATH": path, "HOME": str(tmp_path)}
    return lambda *words: subprocess.run(words, cwd=tmp_path, env=variables, check=True)


def photographs(folder):
    scene = panorama(2)[..., :3]
    shots = [scene[85:380, 20:470], scene[120:415, 270:720], scene[95:390, 520:970]]
    return [save(folder / f"{number}.png", shot.copy()) for number, shot in enumerate(shots)]


@needs_hugin
def test_the_script_clips_nothing_and_runs_twice_and_so_does_the_sequence(tmp_path, shell):
    photos, finished = photographs(tmp_path), tmp_path / "pano.panocrop.tif"
    finished.write_bytes(b"from the run before")
    shell("sh", EXAMPLES / "hugin.sh", *photos)
    known = load(tmp_path / "pano.tif")[..., 3] > 0
    assert known.sum() == known[1:-1, 1:-1].sum()
    picture = load(finished)
    assert picture[..., 3].min() == 255
    assert picture[..., 3].size > 0.8 * known.sum()

    finished.write_bytes(b"from the run before")
    sequence = f"--user-defined-output={EXAMPLES / 'panocrop.executor'}"
    shell("hugin_executor", "--stitching", sequence, "--prefix=pano", "pano.pto")
    assert load(finished)[..., 3].min() == 255


@needs_hugin
def test_the_sequence_for_a_full_circle_keeps_its_width_and_its_horizon(tmp_path, shell):
    shell("pto_gen", "--fov=140", "--projection=4", "-o", "a.pto", *photographs(tmp_path))
    shell("pto_var", "--set=y1=120,y2=240", "-o", "a.pto", "a.pto")
    canvas = "--projection=2", "--fov=360x120", "--canvas=720x240", "--crop=0,720,60,230"
    shell("pano_modify", *canvas, "-o", "a.pto", "a.pto")
    sequence = f"--user-defined-output={EXAMPLES / 'panocrop_360.executor'}"
    shell("hugin_executor", "--stitching", sequence, "--prefix=a b", "a.pto")
    _, top, width, height, *sphere = placement(tmp_path / "a b.panocrop.tif")
    assert (width, sphere) == (720, [720, 360])
    assert 120 <= top < 130  # The canvas starts 60 rows below the pole, and is cropped by 60.
    assert np.all(load(tmp_path / "a b.panocrop.tif")[:height, :, 3] == 255)
