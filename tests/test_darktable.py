"""The darktable script, in darktable itself, on a virtual screen."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from panoramas import PROGRAM, load, names, panorama, save

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["darktable", "xvfb-run"])), reason="needs darktable and xvfb-run"
)

SCRIPT = Path(__file__).parents[1] / "examples" / "panocrop.lua"
NAME = """-it's "é" $(touch x) `touch y`; 100% [a]*"""

# Each case has a program of its own: a line for the shell.
CASES = {
    "finished": ("run", f'exec {shlex.join(PROGRAM)} "$@"'),
    "failed": ("edit", 'printf "%s|" "$@" >&2; exit 1'),
    "unsaved": ("edit", "true"),
    "saved, then stopped": ("edit", 'cp "${3%_panocrop*}.tif" "$3"; exit 143'),
}
CASE = """
dt.preferences.write("panocrop", "program", "string", [==[{program}]==])
image = dt.database.import([==[{picture}]==])
done, outcome = pcall(script.finish, image, "{command}")
is_grouped = done and outcome.group_leader == image.group_leader
print("outcome: " .. (is_grouped and outcome.filename or outcome))
"""


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """For each case, its picture, and the new image's name or why there is none."""
    home, pixels = tmp_path_factory.mktemp("darktable"), panorama(4)
    lines, pictures = ['dt, script = require "darktable", require "panocrop"'], []
    for case, (command, line) in CASES.items():
        picture = save(home / case / f"{NAME}.tif", pixels * (pixels[..., 3:] == 255))
        picture.with_name(f"{NAME}_panocrop.tif").write_text("earlier")
        (program := home / f"{case} {NAME}").write_text(f"#!/bin/sh\n{line}\n")
        program.chmod(0o755)
        lines.append(CASE.format(program=program, picture=picture, command=command))
        pictures.append(picture)
    (home / "lua").mkdir()
    shutil.copy(SCRIPT, home / "lua")
    (home / "luarc").write_text("\n".join([*lines, "io.stdout:flush(); os.exit()"]))
    words = ["xvfb-run", "--auto-servernum", "timeout", "120", "darktable", "--disable-opencl"]
    words += ["--configdir", home, "--cachedir", home, "--tmpdir", home, "-d", "lua"]
    words += ["--conf", "write_sidecar_files=never"]
    words += ["--conf", "performance_configuration_version_completed=99"]  # Or a dialog asks.
    done = subprocess.run(words, cwd=home, capture_output=True, text=True)
    said = [part.splitlines()[0] for part in done.stdout.split("outcome: ")[1:]]
    assert len(said) == len(CASES), done.stdout + done.stderr
    assert not {"x", "y"} & {*names(home)}
    return dict(zip(CASES, zip(pictures, said, strict=True), strict=True))


def test_a_finished_copy_joins_the_original_and_replaces_nothing(outcomes):
    picture, name = outcomes["finished"]
    assert name == f"{NAME}_panocrop_2.tif"
    assert picture.with_name(f"{NAME}_panocrop.tif").read_text() == "earlier"
    assert (load(picture).max(axis=2) == 0).mean() > 0.05
    pixels = load(picture.with_name(name))
    assert (pixels.dtype, pixels.shape[1] > 400) == ("uint16", True)
    assert (pixels.max(axis=2) < 500).mean() < 0.001


def test_a_failure_gives_its_cause_and_leaves_no_file(outcomes):
    picture, cause = outcomes["failed"]
    assert cause == f"edit|--in-place|{picture.with_name(NAME)}_panocrop_2.tif|"
    assert names(picture.parent) == [picture.name, f"{NAME}_panocrop.tif"]


def test_only_what_the_editor_saved_is_kept(outcomes):
    picture, cause = outcomes["unsaved"]
    assert cause == f"nothing was changed in {picture.name}"
    assert names(picture.parent) == [picture.name, f"{NAME}_panocrop.tif"]
    assert outcomes["saved, then stopped"][1] == f"{NAME}_panocrop_2.tif"
