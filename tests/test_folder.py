"""The window on a folder, without its page: preparing, keeping edits and flags, and exporting."""

import gc
import json
import shutil
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest
from editing import ask, open_session, served, stroke, wait_until
from panoramas import load, names, panorama, save
from panoramas import panocrop as command

import panocrop
from panocrop import Edits, InputError, OptionError, OutputError, files
from panocrop.editor import dropping, presets, server
from panocrop.editor import window as windows
from panocrop.editor.folder import Folder
from panocrop.editor.history import Change
from panocrop.editor.presets import Preset
from panocrop.editor.session import Session
from panocrop.editor.window import Export, Look, Save, Window
from panocrop.errors import UnsureOfBorderError
from panocrop.files.metadata import xmp

pytestmark = pytest.mark.usefixtures("home")

REMOVAL = Change(stroke=stroke("remove", 6, (150, 70), (160, 80)))
TAGS = b"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description
xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" photoshop:City="Oviedo"
photoshop:Credit="Ana Ruiz"/></rdf:RDF></x:xmpmeta>"""


@pytest.fixture
def trip(tmp_path):
    (trip := tmp_path / "trip").mkdir()
    files.write(trip / "a.png", panorama(), files.Metadata(xmp=TAGS))
    save(trip / "b.png", panorama()[:, ::-1])
    return trip


@contextmanager
def opened(*paths, output=None, dialog=None, **given):
    """Yields a window whose background is at work."""
    with closing(Folder(paths, output, given)) as folder:
        window = Window(folder, ask=dialog)
        with served(window) as window.address:
            yield window


def prepared(window):
    wait_until(lambda: not any(entry.needs_still for entry in window.folder.entries))
    return window.news()["pictures"]


def exported(window, numbers, *names, if_taken="ask"):
    assert window.export(Export(if_taken, numbers, list(names))) == {}
    wait_until(lambda: window.news()["export"]["over"])
    return window.news()["export"]


def test_each_picture_is_prepared_with_an_automatic_warp_and_leaves_memory(trip):
    (trip / "broken.png").write_text("no picture")
    with opened(trip) as window:
        first, _, broken = prepared(window)
        assert command("run", trip / "broken.png").stderr.strip().endswith(broken["error"])
        expected = panocrop.run(panorama(), warp="auto")
        assert expected.crop.mesh is not None
        assert first["figures"]["kept"] == expected.known_kept
        entry = window.folder.entries[0]
        shown = files.read(window.still(entry, first["thumbnail"])).pixels
        assert np.abs(shown.astype(int) - expected.image[..., :3]).mean() < 6
        assert window.look(entry, Look())["view"]["still"] == first["still"]
    gc.collect()
    sessions = (one for one in gc.get_objects() if type(one) is Session)
    assert not any(session.entry in window.folder.entries for session in sessions)
    assert names(trip) == ["a.png", "b.png", "broken.png"]
    assert not window.folder.scratch.exists()


def test_edits_and_flags_are_there_on_reopening_and_run_uses_them(trip, tmp_path):
    with opened(trip) as window:
        before, (first, second) = prepared(window), window.folder.entries
        first.change(REMOVAL)
        first.set_flag("picked")
        second.set_flag("rejected")
        assert prepared(window)[0]["thumbnail"] != before[0]["thumbnail"]
        assert len(names(window.folder.scratch)) <= 6
        shown = Session(first).exact().layout.result().image
    with opened(trip) as window:
        assert [card["flag"] for card in prepared(window)] == ["picked", "rejected"]
        assert window.folder.entries[0].history.edits == first.history.edits
    with opened(trip, no_edits=True) as window:
        assert [card["flag"] for card in prepared(window)] == [None, None]
        assert window.folder.entries[0].history.edits.strokes == []

    done = command("run", trip, "-o", tmp_path / "out")
    assert "used the edits" in done.stderr
    assert "b.png: skipped, as it was rejected" in done.stderr
    assert names(tmp_path / "out") == ["a.png"]
    assert np.array_equal(load(tmp_path / "out" / "a.png"), shown)
    first.set_flag(None)
    again = command("run", trip, "-o", tmp_path / "out", "--json").stdout.splitlines()
    assert [(line["skipped"], "rejected" in line) for line in map(json.loads, again)] == [
        (True, False),
        (True, True),
    ]
    command("run", trip, "-o", tmp_path / "all", "--no-edits")
    assert names(tmp_path / "all") == ["a.png", "b.png"]


def test_a_flag_on_a_picture_that_was_never_read_is_saved_at_the_end(trip):
    with closing(Folder([trip], None, {})) as folder:
        folder.entries[1].set_flag("picked")
    assert Edits.load(trip / "b.panocrop.edits.json").flag == "picked"


@pytest.mark.parametrize("is_damaged", [True, False])
def test_edits_that_cannot_be_used_are_told_of_and_never_lost(trip, is_damaged):
    other, path = open_session(trip / "b.png"), trip / "a.panocrop.edits.json"
    other.set_flag("rejected")
    path.write_text(text := "mine" if is_damaged else other.sidecar.path.read_text("utf-8"))
    session = open_session(trip / "a.png")
    assert ([note.kind for note in session.notes], session.flag) == (["edits_unusable"], None)
    assert path.read_text("utf-8") == text
    session.change(REMOVAL)
    assert Edits.load(path) == session.history.edits
    assert (trip / "a.panocrop.edits.2.json").read_text("utf-8") == text


def test_two_formats_of_one_name_have_edits_and_exports_of_their_own(trip, tmp_path):
    inputs = trip / "a.png", save(trip / "a.tif", panorama()[::-1])
    for input, left in zip(inputs, (10, 20), strict=True):
        open_session(input).change(Change(edges={"left": left}))
    assert [panocrop.run_file(input).crop.x for input in inputs] == [10, 20]
    with opened(*inputs) as window:
        exported(window, [0, 1], "Web")
    assert names(trip / "panocrop-export" / "Web") == ["a.2.jpg", "a.jpg"]


def test_stored_strokes_are_not_taken_back_when_they_give_no_result(trip):
    first = open_session(trip / "a.png")
    first.change(Change(stroke=stroke("avoid", 1000, (0, 0))))
    with opened(trip / "a.png") as window:
        assert prepared(window)[0]["error"]
        assert first.sidecar.read() == first.history.edits
        assert ask(window.address, "pictures/0/undo", {})[0] == 204
        assert prepared(window)[0]["figures"]


def test_a_file_that_failed_can_be_tried_again(trip):
    with opened(trip / "late.png", trip / "a.png") as window:
        assert "no such file" in prepared(window)[0]["error"]
        save(trip / "late.png")
        assert ask(window.address, "pictures/0/retry", {})[0] == 204
        assert prepared(window)[0]["figures"]


@pytest.mark.parametrize("name", ["a.panocrop.edits.json", "other.json"])
def test_edits_that_are_named_go_on_beside_the_input_and_replace_no_others(trip, name):
    first = open_session(trip / "a.png")
    first.change(REMOVAL)
    (trip / "other.json").write_text(first.history.edits.to_json())
    second = open_session(trip / "a.png", edits=str(trip / name))
    second.change(Change(edges={"left": 9}))
    assert first.sidecar.read() == second.history.edits
    assert (trip / "a.panocrop.edits.2.json").exists() == (name == "other.json")


def test_the_answer_about_a_doubtful_border_is_kept(trip, monkeypatch):
    def scene_of(pixels, options, *more, **keywords):
        if options["border"] == "auto":
            raise UnsureOfBorderError("it may be sky", "black")
        return panocrop.pipeline.gap.scene_of(pixels, options, *more, **keywords)

    monkeypatch.setattr("panocrop.jobs.opening.scene_of", scene_of)
    with opened(trip) as window:
        assert [(card["error"], card["asksOfBorder"]) for card in prepared(window)] == [
            ("it may be sky", True)
        ] * 2
        for number, is_border in enumerate([True, False]):
            assert ask(window.address, f"pictures/{number}/border", is_border)[0] == 204
        assert all(card["figures"] for card in prepared(window))
    stored = (Edits.load(trip / f"{name}.panocrop.edits.json") for name in "ab")
    assert [edits.settings["border"] for edits in stored] == ["black", "none"]


def test_an_export_writes_what_run_would_for_each_preset_and_goes_on_past_a_failure(trip, tmp_path):
    presets.keep(Preset("Small ones", "webp", max_side=100, strip=True))
    (trip / "0.png").write_text("no picture")
    with opened(trip) as window:
        prepared(window)
        window.folder.entries[1].change(REMOVAL)
        report = exported(window, [0, 1], "Web", "Print", "Small ones")
    assert (report["written"], report["done"], len(report["problems"])) == (3, 6, 1)
    for preset in (*presets.BUILT_IN, *presets.own_presets()):
        (path,) = (trip / "panocrop-export" / preset.name).iterdir()
        expected = panocrop.run_file(trip / "a.png", tmp_path, **preset.options).output
        assert (path.name, path.read_bytes()) == (expected.name, expected.read_bytes())
        tags = files.read(path).metadata.xmp or xmp.EMPTY
        expected = {"Web": (False, True), "Print": (True, True)}.get(preset.name, (False, False))
        assert (b"Oviedo" in tags, b"Ana Ruiz" in tags) == expected


def test_an_export_replaces_nothing_unasked_and_never_an_input(trip, tmp_path):
    (web := tmp_path / "out" / "Web").mkdir(parents=True)
    (web / "a.jpg").write_text("mine")
    with opened(trip, output=str(web.parent)) as window:
        assert window.export(Export("ask", [0, 1], ["Web"])) == {"taken": ["Web/a.jpg"]}
        exported(window, [0], "Web", if_taken="number")
        assert (names(web), (web / "a.jpg").read_text("utf-8")) == (["a.2.jpg", "a.jpg"], "mine")
        exported(window, [0], "Web", if_taken="replace")
        assert (web / "a.jpg").read_bytes() == (web / "a.2.jpg").read_bytes()
        window.folder.add([web])
        with pytest.raises(OptionError, match="would replace the input"):
            window.export(Export("replace", [0], ["Web"]))


def test_exports_are_opened_only_if_their_folder_is_named(trip):
    with opened(trip) as window:
        exported(window, [0], "Web")
    for top, expected in (trip, ["a.png", "b.png"]), (trip / "panocrop-export", ["a.jpg"]):
        with closing(Folder([top], None, {}, recursive=True)) as folder:
            assert [entry.path.name for entry in folder.entries] == expected


def test_a_cancelled_export_leaves_only_whole_files(trip):
    with closing(Folder([trip], None, {})) as folder:
        window = Window(folder, on_outcome=lambda outcome: window.cancel_export())
        with served(window):
            report = exported(window, [0, 1], "Web", "Print")
    assert (report["cancelled"], report["written"], report["problems"]) == (True, 1, [])
    assert [path.name for path in (trip / "panocrop-export").glob("*/*")] == ["a.jpg"]


@pytest.mark.parametrize(
    "preset",
    [Preset("../up"), Preset("web"), Preset("A", "doc"), Preset("A", "png", save_quality=50)],
    ids=str,
)
def test_a_preset_that_cannot_serve_is_refused(preset):
    with pytest.raises(OptionError):
        presets.keep(preset)
    assert presets.own_presets() == []


def test_damaged_presets_are_named_and_left_as_they_are(home):
    (home / "presets.json").write_text("mine")
    with pytest.raises(InputError, match=r"presets\.json"):
        presets.keep(Preset("Mine"))
    assert (home / "presets.json").read_text("utf-8") == "mine"
    assert Window(Folder([], None, {})).presets()["builtIn"]


def test_a_dropped_file_is_copied_once_and_replaces_nothing(trip, home):
    large = (trip / "a.png").read_bytes().ljust(2 * server.MAX_REQUEST_BYTES)
    with opened() as window:

        def drop(name, content=large):
            status, answer = ask(window.address, f"drop?name={quote(name)}", content)
            return json.loads(answer)["pictures"] if status == 200 else status

        assert [drop("é.png"), drop("é.png", b"other"), drop("é.png")] == [[0], [1], [0]]
        for name in (
            "../a.png",
            "..\\a.png",
            str(trip / "a.png"),
            ".a.png",
            "a.exe",
            "",
            "a\0.png",
        ):
            assert drop(name, b"other") == 422
    assert (names(home), names(dropping.drop_folder())) == (["panocrop"], ["é.2.png", "é.png"])
    assert (dropping.drop_folder() / "é.png").read_bytes() == large


def test_what_is_chosen_in_a_dialog_is_opened_or_exported_to(trip, tmp_path):
    answers = {"pictures": [trip / "b.png"], "folder": [trip], "destination": [tmp_path / "out"]}
    with opened(dialog=answers.get) as window:
        assert [window.choose(question).get("pictures") for question in answers] == [
            [0],
            [1, 0],
            None,
        ]
        exported(window, [1], "Print")
    assert names(tmp_path / "out" / "Print") == ["a.tif"]


def test_in_place_each_save_replaces_the_input_and_starts_from_the_original(trip, tmp_path):
    input, original = trip / "a.png", Path(shutil.copy(trip / "a.png", tmp_path))
    with opened(trip, in_place=True) as window:
        first, second = window.folder.entries
        prepared(window)
        first.change(REMOVAL)
        assert (input.read_bytes(), first.unsaved) == (original.read_bytes(), True)
        for _ in range(2):
            assert window.save(first, Save())["saved"] == "a.png"
            again = panocrop.run_file(original, edits=first.history.edits, overwrite=True)
            assert (input.read_bytes(), first.unsaved) == (again.output.read_bytes(), False)
            window.exact(second)  # The first leaves memory.
            first.undo()
    assert names(trip) == ["a.png", "b.png"]


def test_in_place_a_save_that_fails_leaves_the_input(trip, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    session, before = open_session(trip / "a.png", in_place=True), (trip / "a.png").read_bytes()
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OutputError, match="No space"):
        session.save("ask")
    assert ((trip / "a.png").read_bytes(), names(trip)) == (before, ["a.png", "b.png"])


def test_the_window_is_closed_only_once_its_last_page_has_stayed_away(monkeypatch):
    window, now = Window(Folder([], None, {})), 0
    monkeypatch.setattr(windows, "monotonic", lambda: now)
    window.notice()
    now += 100
    assert not window.is_closed  # The browser is still starting.
    with window.watched():
        now += 100
    for _ in range(3):
        now += windows.RELOAD_SECONDS / 2
        assert not window.is_closed
        window.notice()
    with window.watched():
        with window.watched():
            pass
        now += 100
        assert not window.is_closed
    now += 2 * windows.RELOAD_SECONDS
    assert window.is_closed
