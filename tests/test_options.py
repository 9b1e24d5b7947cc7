"""An option is declared once, and every way of calling panocrop shows and follows that."""

import inspect
import pickle
import pydoc
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main
from panoramas import environment, panorama, save
from panoramas import panocrop as command

import panocrop
from panocrop.cli.app import app
from panocrop.values.options import OPTIONS

RUN = (
    "known missing border grow no_fill avoid faces wrap min_quality aspect shape sides keep "
    "extend horizon importance crop subjects warp rotate straighten backend model effort seed "
    "threads"
)
FILL = "known missing border grow extend horizon avoid faces wrap backend effort seed threads"
PREDICT = "known missing border grow extend horizon avoid faces wrap backend model threads"
WRITE = (
    "gpano horizon format save_quality max_side srgb strip strip_location filled_mask overwrite "
    "max_pixels in_place tiled"
)
CROP = "min_quality aspect shape sides keep importance"

KEYWORDS = {
    panocrop.run: RUN,
    panocrop.fill: FILL,
    panocrop.analyze: f"{PREDICT} no_fill",
    panocrop.best_crop: f"{CROP} veto wrap threads",
    panocrop.Analysis.best_crop: f"{CROP} crop subjects warp rotate straighten",
    panocrop.Analysis.fill: "effort seed",
    panocrop.run_file: f"{RUN} {WRITE} edits no_edits preview",
    panocrop.run_files: f"{RUN} {WRITE} edits no_edits preview",
    panocrop.fill_file: f"{FILL} {WRITE}",
    panocrop.fill_files: f"{FILL} {WRITE}",
    panocrop.predict_file: f"{PREDICT} overwrite max_pixels",
}


@pytest.mark.parametrize("call", KEYWORDS, ids=lambda call: call.__qualname__)
def test_help_shows_every_keyword_with_its_default_and_its_meaning(call):
    parameters, shown = inspect.signature(call).parameters, pydoc.render_doc(call)
    for name in KEYWORDS[call].split():
        assert parameters[name].default == OPTIONS[name].default
        assert f"{name}: {OPTIONS[name].help}" in shown


@pytest.mark.parametrize("name", ["run", "fill", "predict"])
def test_a_command_has_the_options_of_its_call(name):
    flags = {flag.name for flag in typer.main.get_command(app).get_command(None, name).params}
    keywords = inspect.signature(getattr(panocrop, f"{name}_file")).parameters.keys()
    assert flags & OPTIONS.keys() == (keywords & OPTIONS.keys()) - {"importance", "preview"}


def test_a_command_s_help_shows_the_defaults():
    shown = " ".join(command("run", "--help").stdout.split())
    for default in ("auto", "patchmatch", "normal", "6", "the model's"):
        assert f"[default: {default}]" in shown


def test_a_keyword_that_a_call_lacks_is_refused():
    with pytest.raises(TypeError, match=r"fill\(\) got an unexpected keyword argument 'warp'"):
        panocrop.fill(panorama(), warp=50)


def test_mypy_checks_the_keywords(tmp_path):
    pytest.importorskip("mypy")
    program = tmp_path / "program.py"
    program.write_text(
        "import panocrop\n"
        "panocrop.run_file('a', warp=50, effort='fast', keep=[(1, 2, 3, 4)], overwrite=True)\n"
        "panocrop.run_file('a', warp='much')\n"
        "panocrop.fill([], warp=50)\n"
    )
    words = [sys.executable, "-m", "mypy", "python", program]
    done = subprocess.run(words, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    errors = [line.split(":")[-3] for line in done.stdout.splitlines() if ": error:" in line]
    assert errors == ["3", "4"], done.stdout


def test_notes_are_text_with_a_kind_and_a_weight():
    (note,) = pickle.loads(pickle.dumps(panocrop.run(panorama()[40:100, 20:200]).notes))
    assert (note.kind, note.weight) == ("no_border", "remark")
    assert note.startswith("nothing was missing")


COUNTS_THREADS = """
import os, sys, threading, numpy as np, panocrop
image = panocrop.files.read(sys.argv[1]).pixels
mask = np.where(image[..., 3] == 255, 255, 0).astype("u1")
most = 0
def count():
    global most
    while True:
        most = max(most, len(os.listdir("/proc/self/task")))
threading.Thread(target=count, daemon=True).start()
result = panocrop.run(image, known=mask, rotate=2, effort="fast", threads=1)
result.filled_mask, result.mapping.carry(mask > 0)
panocrop.run_file(sys.argv[1], avoid=~mask, rotate=2, effort="fast", preview=True, threads=1)
print(most)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="counts the entries of /proc/self/task")
def test_masks_are_read_and_carried_on_the_threads_that_were_asked_for(tmp_path):
    """A pool of the default size would have 300 threads here."""
    words = [sys.executable, "-c", COUNTS_THREADS, save(tmp_path / "a.png")]
    variables = environment() | {"RAYON_NUM_THREADS": "300", "VIPS_CONCURRENCY": "1"}
    variables |= {"OPENBLAS_NUM_THREADS": "1"}
    assert int(subprocess.check_output(words, env=variables)) < 50
