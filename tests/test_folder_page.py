"""The window on a folder in headless Chromium: the grid, the filmstrip, opening and exporting."""

import base64
from contextlib import ExitStack, closing
from threading import Event

import pytest
from editing import served, wait_until
from panoramas import load, names, panorama, save
from selenium.webdriver import Keys
from test_editor_page import MARKUP, Editor

from panocrop import Edits
from panocrop.editor import dropping, presets, views
from panocrop.editor import window as windows
from panocrop.editor.folder import Folder
from panocrop.editor.window import Window
from panocrop.jobs import preview

pytestmark = pytest.mark.usefixtures("home")

RISKS = {200: 0.0, 220: 0.9, 240: 0.2}
"""By the input's width."""

DROP = """
const files = new DataTransfer();
for (const [name, text] of arguments[0]) {
  files.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], name));
}
return !dispatchEvent(new DragEvent("drop", { dataTransfer: files, cancelable: true }));
"""


@pytest.fixture
def trip(tmp_path, monkeypatch):
    def figures_of(result):
        risk = RISKS[result.known.shape[1]]
        return preview.figures_of(result) | {"risk": risk, "doubted": risk > 0}

    monkeypatch.setattr(views, "figures_of", figures_of)
    (trip := tmp_path / "trip").mkdir()
    for name, width in zip(("a.png", MARKUP, "c.png"), RISKS, strict=True):
        save(trip / name, panorama()[:, :width])
    (trip / "broken.png").write_text("no picture")
    return trip


@pytest.fixture
def start(tab):
    """A function that opens a window on some paths, and waits until they are prepared."""
    with ExitStack() as stack:

        def start(*paths, on_outcome=lambda outcome: None, **given):
            window = Window(stack.enter_context(closing(Folder(paths, None, given))), on_outcome)
            tab.open(stack.enter_context(served(window)), width=1366)
            stack.callback(tab.browser.get, "about:blank")
            wait_until(lambda: not any(entry.needs_still for entry in window.folder.entries))
            tab.wait(lambda: "panocrop" in tab.browser.title and "prepare" not in counts(tab))
            tab.wait(lambda: len(tab.texts(".card")) == len(window.folder.entries))
            return window

        yield start


def counts(tab):
    return tab["#counts"].text


def settle(tab):
    Editor(tab, None, None).settle()


def test_the_riskiest_come_first_and_keys_step_pick_and_reject(tab, trip, start):
    start(trip)
    assert tab.texts(".card h2") == [MARKUP, "c.png", "a.png", "broken.png"]
    assert tab.texts(".verdict") == ["Likely flaw", "Worth a look", "Looks clean", "Failed"]
    tab.wait(lambda: tab[".card img"].get_property("naturalWidth") > 100)
    tab.press("p", Keys.RIGHT, Keys.ENTER, "x", Keys.RIGHT, "ppx", "u")
    settle(tab)
    assert (tab["#name"].text, counts(tab)) == (
        "a.png",
        "3 of 4 · 1 picked · 1 rejected · 1 failed",
    )

    tab.press("r")
    Editor(tab, None, None).drag((100, 70))
    tab.press(Keys.RIGHT)
    assert (
        tab["#failure-cause"].text.lower()
        == tab["[data-verdict=failed] .figures"].get_property("textContent").lower()
        != ""
    )
    tab.press(Keys.LEFT)
    settle(tab)
    tab.browser.refresh()
    settle(tab)
    assert (tab["#name"].text, tab["#undo"].is_enabled()) == ("a.png", True)
    stored = (
        Edits.load(trip / f"{name[:-4]}.panocrop.edits.json") for name in (MARKUP, "c.png", "a.png")
    )
    assert [(edits.flag, len(edits.strokes)) for edits in stored] == [
        ("picked", 0),
        ("rejected", 0),
        (None, 1),
    ]

    tab.press("g")
    tab["#order"].send_keys("B")
    assert tab.texts(".card h2")[1:] == ["a.png", "broken.png", "c.png"]


def test_a_prepared_picture_is_shown_before_it_is_read_again(tab, trip, start, monkeypatch):
    window, may_read = start(trip), Event()
    read = window.folder._open
    monkeypatch.setattr(window.folder, "_open", lambda *what: may_read.wait(60) and read(*what))
    try:
        tab.press(Keys.ENTER, Keys.RIGHT)
        tab.wait(lambda: tab["#status"].text == "Preview")
        figures = window.news()["pictures"][-1]["figures"]
        assert (tab["#name"].text, tab["#kept"].text) == ("c.png", f"{figures['kept']:.1%}")
        middle = "[...surface.getContext('2d').getImageData(...viewport.middle, 1, 1).data]"
        assert Editor(tab, None, None).script(middle)[3] == 255
    finally:
        may_read.set()
    settle(tab)


def test_the_picks_are_exported_to_several_presets_and_an_export_can_be_cancelled(tab, trip, start):
    may_go_on = Event()
    start(trip, on_outcome=lambda outcome: may_go_on.wait(60))
    tab.press("p", Keys.RIGHT, "p")

    def export():
        tab["#export"].click()
        tab.wait(tab["#export-start"].is_displayed)

    try:
        export()
        tab["#export-start"].click()
        tab.wait(lambda: tab["#export-status"].text == MARKUP)
        assert tab["#export"].text == "Exporting 0 of 2"
        wait_until((trip / "panocrop-export" / "Web" / f"{MARKUP[:-4]}.jpg").exists)
        tab["#export-cancel"].click()
        tab.wait(lambda: tab["#export-status"].text == "Cancelling…")
    finally:
        may_go_on.set()
    tab.wait(lambda: tab["#export-status"].text == "Cancelled after 1 file")
    tab["#export-close"].click()

    export()
    tab["summary"].click()
    tab["[name=name]"].send_keys("Phone", Keys.TAB, Keys.TAB, "120", Keys.ENTER)
    tab.wait(lambda: "Phone" in tab["#presets"].text)
    tab["#export-start"].click()
    tab.wait(lambda: tab["#taken-names"].text == f"Web/{MARKUP[:-4]}.jpg")
    tab["#taken [value=replace]"].click()
    tab.wait(lambda: tab["#export-status"].text == "Exported 4 files")
    for preset in ("Phone", "Web"):
        assert names(trip / "panocrop-export" / preset) == [f"{MARKUP[:-4]}.jpg", "c.jpg"]
    assert load(trip / "panocrop-export" / "Phone" / "c.jpg").shape[1] == 120
    assert [preset.name for preset in presets.own_presets()] == ["Phone"]


def test_an_empty_window_offers_to_open_and_takes_dropped_files(tab, trip, start):
    start()
    tab.wait(tab["#welcome [data-open=folder]"].is_displayed)
    tab["#files"].send_keys(str(trip / "a.png"))
    settle(tab)
    assert tab["#name"].text == "a.png"
    content = base64.b64encode((trip / "c.png").read_bytes()).decode()
    assert tab.browser.execute_script(DROP, [("c.png", content), ("notes.txt", "")])
    tab.wait(lambda: tab["#name"].text == "c.png")
    assert str(dropping.drop_folder()) in tab["#message"].text
    assert names(dropping.drop_folder()) == ["a.png", "c.png"]
    settle(tab)


def test_in_place_the_page_asks_before_work_is_lost_and_only_closing_ends_it(
    tab, trip, start, monkeypatch
):
    window, editor = start(trip / "a.png", in_place=True), Editor(tab, None, None)
    settle(tab)
    assert not tab["#export"].is_displayed()
    tab.press("r")
    editor.drag((100, 70))
    assert editor.asks_before_leaving()
    tab["#save"].click()
    tab.wait(lambda: tab["#message"].text.startswith("Saved a.png"))
    assert not editor.asks_before_leaving()
    assert (load(trip / "a.png")[..., 3] == 255).all()

    tab.browser.refresh()
    settle(tab)
    monkeypatch.setattr(windows, "RELOAD_SECONDS", 0)
    assert not window.is_closed
    tab.browser.get("about:blank")
    wait_until(lambda: window.is_closed)
