"""The editor without its page: the session, the server and the command."""

import re
import signal
import subprocess
import sys
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from io import BytesIO
from threading import Event
from urllib.parse import urlsplit
from urllib.request import urlopen

import numpy as np
import pytest
from editing import ask, assert_replays, open_session, served, stroke
from panoramas import PROGRAM, environment, load, names, panorama, photograph, save
from panoramas import panocrop as command
from PIL import Image, ImageCms

from panocrop import Edits, OptionError, OutputError, PanocropError, files
from panocrop.editor import miniature, server
from panocrop.editor.history import Change

REMOVAL = Change(stroke=stroke("remove", 6, (150, 70), (160, 80)))


@pytest.fixture
def input(tmp_path):
    return save(tmp_path / "pano.png")


def test_a_drag_is_one_step_and_a_new_change_ends_redo(input):
    session = open_session(input)
    for left in (5, 10, 15):
        session.change(Change(edges={"left": left}, gesture="drag"))
    session.change(REMOVAL)
    session.undo()
    assert (session.history.edits.edges["left"], session.history.edits.strokes) == (15, [])
    session.undo()
    assert session.history.edits.edges == {}
    session.redo()
    session.change(Change(settings={"seed": 1}))
    assert (session.history.edits.edges["left"], session.history.can_redo) == (15, False)


def test_a_change_that_gives_no_result_is_taken_back(input):
    session = open_session(input)
    session.change(Change(stroke=stroke("avoid", 1000, (0, 0))))
    with pytest.raises(PanocropError):
        session.exact()
    assert session.history.edits.strokes == session.sidecar.read().strokes == []
    assert session.exact().to_json()["exact"]


def test_a_newer_change_cancels_older_work(input, monkeypatch):
    session, started, changed = open_session(input), Event(), Event()

    def slow_layout(replayer, edits, progress):
        started.set()
        changed.wait(20)
        progress("fill", 0.5)

    session.change(Change(settings={"seed": 1}))
    with ThreadPoolExecutor() as pool, monkeypatch.context() as patch:
        patch.setattr("panocrop.editor.layouts.Replayer.layout", slow_layout)
        older = pool.submit(session.exact)
        started.wait(20)
        session.change(Change(settings={"seed": 2}))
        changed.set()
        with pytest.raises(CancelledError):
            older.result()


def test_only_settings_and_marks_are_previewed_small_and_run_again(input, monkeypatch):
    monkeypatch.setattr(miniature, "PIXELS", 10_000)
    session = open_session(input)
    session.exact()
    session.change(Change(settings={"min_quality": 1}))
    small, exact = session.preview().to_json(), session.exact().to_json()
    assert (small["exact"], exact["exact"]) == (False, True)
    assert small["crop"] == pytest.approx(exact["crop"], abs=8)
    for change in (REMOVAL, Change(edges={"top": 40})):
        session.change(change)
        view = session.preview().to_json()
        assert (view["exact"], view["canvas"]["name"]) == (True, exact["canvas"]["name"])


@pytest.mark.parametrize("convert", [lambda p: p * np.uint16(257), lambda p: p / np.float32(255)])
def test_a_deep_picture_is_saved_at_its_depth_with_its_profile(tmp_path, convert):
    input, pixels = tmp_path / "pano.tif", convert(panorama())
    icc = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    files.write(input, pixels, files.Metadata(icc=icc))
    session = open_session(input)
    session.change(REMOVAL)
    name = session.exact().to_json()["canvas"]["patches"][-1]["name"]
    tile = Image.open(BytesIO(session.tile("result", name, 0, 0, 0)))
    report = session.save("ask")
    saved = files.read(report.output)
    assert (saved.pixels.dtype, saved.metadata.icc) == (pixels.dtype, icc)
    shown = convert(np.array(tile)[report.crop.slices])
    assert np.abs(shown.astype(float) - saved.pixels[..., :3]).max() <= convert(np.uint8(1))
    assert_replays(input, report.output)


def test_linear_light_is_shown_as_a_viewer_would(tmp_path):
    pixels = panorama()
    linear = np.float32([(pixels[..., band] / 255) ** 2.2 for band in range(4)]).transpose(1, 2, 0)
    session = open_session(save(tmp_path / "pano.tif", linear))
    shown = np.array(Image.open(BytesIO(session.tile("input", "", 0, 0, 0))))
    assert np.abs(shown.astype(int) - pixels)[session.scene.known].mean() < 3


@pytest.mark.parametrize(
    ("pixels", "scene"),
    [
        (panorama()[..., 2:], {}),
        (photograph(4), {}),
        (panorama()[..., :3] * (panorama()[..., 3:] // 255), {"border": "black"}),
        (panorama(), {"wrap": True}),
        (panorama()[:125], {"wrap": True}),
    ],
    ids=["grey", "no gap", "black border", "circle", "sphere"],
)
def test_any_picture_is_retouched_at_its_side_and_replays(tmp_path, monkeypatch, pixels, scene):
    monkeypatch.setattr(miniature, "PIXELS", 10_000)
    input = save(tmp_path / "pano.png", pixels)
    session = open_session(input, **scene)
    before = session.exact().layout.result().image
    session.change(Change(stroke=stroke("remove", 8, (0, 70), (20, 70))))
    assert not np.array_equal(load(session.save("ask").output), before)
    assert_replays(input, session.output)
    session.change(Change(settings={"seed": 1}))
    name = session.preview().to_json()["canvas"]["name"]
    for layer in ("result", "input", "filled", "quality"):
        assert Image.open(BytesIO(session.tile(layer, name, 1, 0, 0))).mode[:3] == "RGB"


def test_a_dim_picture_is_shown_brighter(tmp_path):
    twelve_bits = panorama() * np.uint16([16, 16, 16, 257])
    session = open_session(save(tmp_path / "pano.tif", twelve_bits))
    assert np.array(Image.open(BytesIO(session.tile("input", "", 1, 0, 0))))[..., :3].mean() > 80


@pytest.mark.parametrize("name", ["out.png", "out.edits.json"])
def test_saving_replaces_nothing_unasked(input, tmp_path, name):
    (tmp_path / name).write_text("mine")
    session = open_session(input, tmp_path / "out.png")
    with pytest.raises(OutputError, match="exists"):
        session.save("ask")
    assert names(tmp_path) == [name, "pano.png"]
    assert_replays(input, session.save("number").output)
    assert (tmp_path / "out.2.edits.json").exists()
    assert (tmp_path / name).read_text("utf-8") == "mine"
    assert_replays(input, session.save("replace").output)


def test_the_input_is_never_the_output(input):
    with pytest.raises(OptionError, match="another name"):
        open_session(input, input, overwrite=True)


def test_reopened_edits_are_as_saved_and_their_strokes_can_be_undone(input, tmp_path):
    first = open_session(input)
    for change in (Change(settings={"aspect": 2}), REMOVAL):
        first.change(change)
    expected = load(first.save("ask").output)
    second = open_session(input, edits=Edits.load(tmp_path / "pano.panocrop.edits.json"))
    assert np.array_equal(second.exact().layout.result().image, expected)
    assert not second.unsaved
    second.undo()
    assert (second.history.edits.strokes, second.history.edits.settings["aspect"]) == ([], 2)


def test_the_server_answers_only_its_own_page(input):
    session, change = open_session(input), {"edges": {"left": 9}}
    with served(session.window) as address:
        host = urlsplit(address).netloc
        assert host.startswith("127.0.0.1:")
        for path in ("/", "/pictures/0/change", "/wrong/pictures/0/change", "/%C3%A9/drop"):
            assert ask(address, path, change)[0] == 403
        for path in ("news", "pictures/0/tiles/input/input/0/0/0"):
            assert ask(address, path, Host="example.com")[0] == 403
        for origin in ("http://example.com", "null", "http://127.0.0.1:1"):
            assert ask(address, "pictures/0/change", change, Origin=origin)[0] == 403
        assert not session.history.can_undo
        assert ask(address, "pictures/0/change", change, Origin=f"http://{host}")[0] == 204
        assert session.history.can_undo


def test_the_server_takes_no_path_and_no_large_or_wrong_request(input, tmp_path):
    session = open_session(input)
    with served(session.window) as address:
        for path, body, status in [
            ("pictures/0/save", {"output": str(tmp_path / "elsewhere.png")}, 400),
            ("export", {"pictures": [0], "presets": ["Web"], "destination": str(tmp_path)}, 400),
            ("export", {"pictures": [-1], "presets": ["Web"]}, 422),
            ("export", {"pictures": [0], "presets": ["../Web"]}, 422),
            ("choose", str(input), 400),
            ("pictures/0/change", {"settings": {"missing": str(input)}}, 400),
            ("../server.py", ..., 404),
            ("shared/../page.py", ..., 404),
            ("pictures/0/stills/pano.png", ..., 204),
            ("pictures/1/state", ..., 422),
            ("pictures/0/change", {"gesture": "x" * server.MAX_REQUEST_BYTES}, 413),
            ("pictures/0/change", {"settings": {"min_quality": 2}}, 422),
            ("pictures/0/change", {"stroke": stroke("keep", 0, (1, 1))}, 422),
            ("pictures/0/change", {"edges": {"middle": 1}}, 422),
            ("pictures/0/flag", "starred", 400),
            ("pictures/0/tiles/input/input/99/1/0", ..., 422),
        ]:
            assert ask(address, path, body)[0] == status, path
    assert (session.history.can_undo, names(tmp_path)) == (False, ["pano.png"])


@pytest.mark.parametrize(
    "setting", [{"grow": 5}, {"wrap": True}, {"border": "none"}, {"faces": True}]
)
def test_the_server_changes_no_setting_that_made_the_scene(input, setting):
    session = open_session(input)
    with served(session.window) as address:
        assert ask(address, "pictures/0/change", {"settings": setting})[0] == 400
        assert ask(address, "pictures/0/change", {"settings": {"seed": 2}})[0] == 204
        assert ask(address, "pictures/0/save", {})[0] == 200
    assert_replays(input, session.output)


def test_a_busy_port_is_named(input):
    with server.listen() as listener:
        done = command("edit", input, "--port", listener.getsockname()[1])
    assert (done.exit_code, "cannot listen on port" in done.stderr) == (2, True)
    assert "another program has it" in done.stderr


@contextmanager
def program(*words, scratch):
    """Yields the running command and its address. Its temporary files go to `scratch`."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    scratch.mkdir()
    variables = environment() | {"TMPDIR": str(scratch)}
    with subprocess.Popen([*PROGRAM, *words, "--no-browser"], env=variables, **pipes) as running:
        try:
            yield running, running.stdout.readline().strip()
        finally:
            running.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("is_writable", [True, False])
def test_ctrl_c_ends_the_command_and_loses_no_edits(input, tmp_path, is_writable):
    path, scratch = tmp_path / "pano.panocrop.edits.json", tmp_path / "scratch"
    if not is_writable:
        path.mkdir()
    with program(input, "--min-quality", "0.99", scratch=scratch) as (running, address):
        status, _ = ask(address, "pictures/0/change", {"edges": {"left": 9}})
        running.send_signal(signal.SIGINT)
        messages = running.communicate(timeout=20)[1]
    assert (status, running.returncode, "Traceback" in messages) == (204, 0, False)
    edits = Edits.load(path if is_writable else re.search("--edits (.*)", messages)[1])
    assert (edits.edges["left"], edits.settings["min_quality"]) == (9, 0.99)
    assert len(names(scratch)) == (not is_writable)


def test_in_place_the_command_ends_once_its_page_is_closed(input, tmp_path):
    with program("edit", "--in-place", input, scratch=tmp_path / "scratch") as (running, address):
        with urlopen(f"{address}news") as news:
            assert news.readline().startswith(b"retry")
            assert ask(address, "pictures/0/look", {})[0] == 200
            assert ask(address, "pictures/0/save", {})[0] == 200
        assert running.wait(60) == 0
    assert (load(input)[..., 3] == 255).all()
    assert (names(tmp_path), names(tmp_path / "scratch")) == (["pano.png", "scratch"], [])


def test_a_lone_file_that_cannot_be_opened_fails_and_so_does_a_mistyped_command(tmp_path):
    done = command(tmp_path / "absent.tif")
    assert (done.exit_code, "no such file" in done.stderr) == (1, True)
    assert "No such command" in command("rnu").stderr
    assert "one picture" in command(tmp_path, "-o", tmp_path / "out.png").stderr
