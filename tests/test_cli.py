import json
import os
import shlex
import subprocess
import sys

import numpy as np
import pytest
from panoramas import PROGRAM, load, names, panocrop, panorama, photograph, program, save

import panocrop as library
from panocrop.__main__ import expanded
from panocrop.backends import get_backend


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "a.png")
    return tmp_path


def test_run_writes_what_the_library_makes_and_reports_it():
    done = panocrop("run", "a.png", "--json")
    report, expected = json.loads(done.stdout), library.run(panorama())
    assert done.exit_code == 0
    assert (report["input"], report["output"]) == ("a.png", "a.panocrop.png")
    assert tuple(report["crop"].values()) == tuple(expected.crop)
    assert report["known_kept"] == expected.known_kept
    assert set(report["seconds"]) == {"read", "regions", "predict", "crop", "fill", "write"}
    assert np.array_equal(load("a.panocrop.png"), expected.image)
    assert done.stderr.startswith("a.png -> a.panocrop.png: ")
    assert done.stderr.count("\n") == 1


def test_the_options_reach_the_library():
    words = "--aspect 3:2 --shape polygon --sides 5 --keep 60,40,9,9 --keep 90,50,20,20 --grow 2"
    words += " --min-quality 0.9 --backend paper --effort fast --seed 7 --threads 1 -o b.png -q"
    done = panocrop("run", "a.png", *words.split())
    expected = library.run(
        panorama(),
        aspect=1.5,
        shape="polygon",
        sides=5,
        keep=[(60, 40, 9, 9), (90, 50, 20, 20)],
        grow=2,
        min_quality=0.9,
        backend="paper",
        effort="fast",
        seed=7,
    )
    assert (done.exit_code, done.output) == (0, "")
    assert np.array_equal(load("b.png"), expected.image)


def test_fill_removes_what_a_mask_marks(folder):
    photo = photograph()
    hole = np.zeros(photo.shape[:2], bool)
    hole[20:40, 300:330] = True
    save(folder / "photo.png", np.where(hole[..., None], np.uint8([255, 0, 255]), photo))
    save(folder / "hole.png", hole * np.uint8(255))
    assert panocrop("fill", "photo.png", "--missing", "hole.png", "-o", "out/").exit_code == 0
    assert np.array_equal(load("out/photo.png"), library.fill(photo, missing=hole))


def test_predict_writes_the_quality_map():
    assert panocrop("predict", "a.png", "-o", "map.png").exit_code == 0
    grey = load("map.png")[..., 0]
    expected = library.analyze(panorama()).quality
    np.testing.assert_allclose(grey / np.iinfo(grey.dtype).max, expected, atol=0.002)


def test_an_existing_output_is_replaced_only_on_request(folder):
    (folder / "b.png").write_text("precious")
    refused = panocrop("run", "a.png", "-o", "b.png")
    assert (refused.exit_code, (folder / "b.png").read_text("utf-8")) == (1, "precious")
    assert "--overwrite" in refused.stderr
    assert panocrop("run", "a.png", "-o", "b.png", "--overwrite").exit_code == 0
    assert load("b.png").shape[2] == 4


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        ("run absent.png", 1, "absent.png"),
        ("run a.png --max-pixels 100", 1, "--max-pixels"),
        ("run a.png --model a.png", 1, "broken model"),
        ("fill a.png --missing absent.png", 1, "absent.png"),
        ("run ''", 2, "empty"),
        ("run a.png --keep 1,2,3", 2, "X,Y,W,H"),
        ("run a.png --keep 900,2,3,4", 2, "900"),
        ("run a.png --aspect 0", 2, "aspect"),
        ("run a.png --min-quality 2", 2, "quality"),
        ("run a.png --min-quality nan", 2, "quality"),
        ("run a.png --threads 0", 2, "threads"),
        ("run a.png --seed -1", 2, "seed"),
        ("run a.png --backend magic", 2, "patchmatch, paper, smooth"),
        ("run a.png --known a.png --missing a.png", 2, "one of them"),
        ("run a.png --report a.png --overwrite", 2, ".html"),
        ("run a.png b.png -o c.png", 2, "folder"),
        ("run a.png b.png --aspect wide", 2, "aspect"),
        ("fill a.png b.png --backend magic", 2, "magic"),
    ],
)
def test_a_failure_is_one_line_and_an_exit_code(folder, words, code, cause):
    done = panocrop(*shlex.split(words))
    (line,) = done.stderr.splitlines()
    assert (done.exit_code, done.stdout, names(folder)) == (code, "", ["a.png"])
    assert line.startswith("error: ")
    assert cause in line


@pytest.mark.parametrize("words", ["run", "run a.png --shape star", "run a.png --what", "paint"])
def test_a_call_that_does_not_parse_exits_2(words):
    assert panocrop(*words.split()).exit_code == 2


def test_a_model_of_another_backend_is_refused(folder):
    (folder / "smooth.json").write_text(get_backend("smooth").model.to_json())
    refused = panocrop("run", "a.png", "--model", "smooth.json")
    assert refused.exit_code == 1
    assert "'smooth', not 'patchmatch'" in refused.stderr
    assert panocrop("run", "a.png", "--model", "smooth.json", "--backend", "smooth").exit_code == 0


def test_a_batch_has_a_line_for_each_input_and_a_summary(folder):
    (folder / "b.png").write_text("not a picture")
    save(folder / "c.png")
    panocrop("run", "c.png", "-o", "out/")
    done = panocrop("run", ".", "-o", "out", "--json")
    made, failed, skipped = map(json.loads, done.stdout.splitlines())
    assert done.exit_code == 1
    assert (made["input"], failed["input"], skipped["input"]) == ("a.png", "b.png", "c.png")
    assert "crop" in made
    assert skipped["skipped"]
    assert f"error: {failed['error']}\n" in done.stderr
    assert done.stderr.splitlines()[-1].startswith("1 done, 1 skipped, 1 failed")


def test_a_batch_of_results_alone_says_why_it_does_nothing(folder):
    (folder / "a.png").rename("a.panocrop.png")
    assert "*.panocrop.*" in panocrop("run", ".").stderr


def test_the_report_offers_a_command_that_redoes_the_run(folder, monkeypatch):
    monkeypatch.setattr("panocrop.pages.report.report_page", lambda *parts: json.dumps(parts[1]))
    (folder / "a.png").rename("-a.png")
    words = "--aspect 2 --keep 60,40,9,9 --no-wrap --min-quality 0.9 -o b.png --report r.html"
    assert panocrop("run", *words.split(), "--", "-a.png").exit_code == 0
    first, (name, *command) = load("b.png"), json.loads((folder / "r.html").read_text("utf-8"))
    assert name == "panocrop"
    assert {"--min-quality", "--report"}.isdisjoint(command)
    assert {"--no-wrap", "60,40,9,9"} < set(command)
    assert panocrop(*command, "--min-quality", "0.9").exit_code == 0
    assert np.array_equal(load("b.png"), first)


def test_the_report_of_a_batch_shows_every_picture(folder):
    save(folder / "second.png")
    assert panocrop("run", ".", "--report", "r.html").exit_code == 0
    assert all(name in (folder / "r.html").read_text("utf-8") for name in ("a.png", "second.png"))


def test_the_demo_says_where_its_result_is_and_can_run_again(folder):
    panocrop("demo")
    done = panocrop("demo")
    picture = folder / "panocrop-demo" / "panocrop-sample.panocrop.png"
    assert done.exit_code == 0
    assert str(picture) in done.stderr
    assert load(picture)[..., 3].min() == 255
    assert (picture.parent / "panocrop-sample.html").exists()


def test_version():
    assert program("--version").stdout == f"panocrop {library.__version__}\n"


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "panocrop", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    heavy = {"cv2", "dask", "distributed", "matplotlib", "pyvips", "rich", "scipy", "sklearn"}
    assert imported & (heavy | {"numpy"}) == {"numpy"}
    assert all(name in done.stdout for name in ("run", "fill", "train", "label", "demo"))


def on_a_terminal(*words):
    """What the program writes to a terminal that is its standard error, and to its output."""
    ours, theirs = pytest.importorskip("pty").openpty()
    terminal = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(
        [*PROGRAM, *words], stdout=subprocess.PIPE, stderr=theirs, env=terminal
    ) as process:
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 1 << 16):
                shown += chunk
        except OSError:  # Linux's way to end a terminal.
            pass
        os.close(ours)
        return shown.decode(), process.stdout.read().decode()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_bar_and_file_names_as_plain_text(folder):
    save(folder / "[bold]:smile:\x1b[2J\n.png")
    shown, printed = on_a_terminal("run", ".", "--json")
    assert "2 of 2 files" in shown
    assert r"[bold]:smile:\x1b[2J\n.png -> " in shown
    assert [json.loads(line)["input"][0] for line in printed.splitlines()] == ["[", "a"]
    assert on_a_terminal("run", "a.png", "--overwrite", "--quiet") == ("", "")


def test_on_windows_only_stars_and_question_marks_make_a_pattern(folder):
    for name in "pano [1].png", "pano 1.png", "pano [2].png":
        (folder / name).touch()
    words = ["run", "pano [1].png", "pano [?].png", "*.absent"]
    assert expanded(words) == ["run", "pano [1].png", "pano [1].png", "pano [2].png", "*.absent"]
