"""The editor's page in headless Chromium, worked with real drags, strokes and keys."""

import base64
import sys
from contextlib import ExitStack
from io import BytesIO

import numpy as np
import pytest
from editing import OnePicture, assert_replays, open_session, served
from panoramas import load, panorama, photograph, save
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from panocrop import Rect, files
from panocrop.editor import miniature
from panocrop.editor.history import Change
from panocrop.files.metadata import gpano
from panocrop.files.metadata.gpano import Placement

MARKUP = "<img src=x onerror=alert(1)> &amp; é.png"
if sys.platform == "win32":  # It forbids the rest in a name.
    MARKUP = "$data 'é &amp;.png"
DOUBT_COLOUR = (0xFF, 0x66, 0x78)
TRIPOD = (255, 0, 255)


class Editor:
    """The page of one session. Places are given in the pixels of the picture that is shown."""

    def __init__(self, tab, session, input):
        self.tab, self.session, self.input = tab, session, input

    @property
    def edits(self):
        return self.session.history.edits

    @property
    def crop(self):
        return self.session.exact().layout.area

    def script(self, expression):
        """The value of `expression`, which may use the exports of stage.js."""
        script = (
            f"return import('./stage.js').then(({{ stage, viewport, surface }}) => {expression})"
        )
        return self.tab.browser.execute_script(script)

    def settle(self):
        """Waits until the page says that it shows what would be saved."""
        status = "import('./session.js').then(({ session }) => session.settled)"
        self.tab.wait(lambda: self.script(status) and self.tab["#status"].text == "Exact")

    def on_page(self, point):
        x, y = self.script(f"viewport.toScreen({list(point)})")
        return x, y + self.tab["#canvas"].rect["y"]

    def drag(self, *points, release=True):
        actions = ActionChains(self.tab.browser, duration=0)
        pointer = actions.w3c_actions.pointer_action
        for index, (x, y) in enumerate(map(self.on_page, points)):
            pointer.move_to_location(round(x), round(y))
            if index == 0:
                pointer.pointer_down()
        actions.perform()
        if release:
            self.release()

    def release(self):
        ActionChains(self.tab.browser).release().perform()
        self.settle()

    def control(self, key):
        chain = ActionChains(self.tab.browser)
        chain.key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def save(self):
        self.control("s")
        self.tab.wait(lambda: self.tab["#message"].text.startswith("Saved"))
        return self.session.output

    def screen(self):
        """The canvas, once all that was asked for is drawn."""
        self.script("new Promise(requestAnimationFrame)")
        self.settle()
        data = base64.b64decode(self.script("surface.toDataURL()").partition(",")[2])
        return np.array(Image.open(BytesIO(data)))[..., :3]

    def assert_shows_at_full_size(self, saved):
        self.tab.press("c0")
        self.tab["#actual"].click()
        screen, area = self.screen(), Rect(*self.session.exact().to_json()["crop"])
        x, y = map(round, self.script(f"viewport.toScreen([{area.x}, {area.y}])"))
        assert np.array_equal(screen[y : y + area.height, x : x + area.width], saved[..., :3])

    def asks_before_leaving(self):
        return not self.script("dispatchEvent(new Event('beforeunload', { cancelable: true }))")


@pytest.fixture
def editor(tab, tmp_path, monkeypatch, request):
    """Two tiles wide, and large enough for its miniature to be used."""
    monkeypatch.setattr(miniature, "PIXELS", 40_000)
    input = save(tmp_path / MARKUP, panorama(3))
    options = getattr(request, "param", {})
    editor = Editor(tab, open_session(input, tmp_path / "out.png", **options), input)
    with ExitStack() as stack:
        tab.open(stack.enter_context(served(editor.session.window)))
        editor.settle()
        yield editor
        tab.browser.get("about:blank")


def test_from_opening_to_a_saved_file_that_is_what_was_shown_and_what_replays(editor, tab):
    assert tab["#name"].text == MARKUP
    for key, line in {
        "a": [(300, 200), (340, 220)],
        "k": [(300, 300)],
        "n": [(20, 340), (40, 344)],
        "r": [(490, 200), (520, 210), (530, 230)],
        "f": [(170, 20), (210, 25)],
    }.items():
        tab.press(key)
        editor.drag(*line)
        assert editor.edits.strokes[-1]["points"] == pytest.approx(np.array(line), abs=2)
    brushes = [stroke["brush"] for stroke in editor.edits.strokes]
    assert brushes == ["avoid", "keep", "no_fill", "remove", "refill"]

    tab.press("c")
    editor.settle()
    before, kept = editor.crop, tab["#kept"].text
    right = before.x + before.width
    editor.drag((right, 100), (right - 30, 100), (right - 60, 110), release=False)
    tab.wait(lambda: tab["#kept"].text != kept)
    editor.release()
    assert tuple(editor.crop) == pytest.approx(
        (*tuple(before)[:2], before.width - 60, before.height), abs=1
    )

    shown = editor.edits
    assert (editor.session.sidecar.read(), editor.asks_before_leaving()) == (shown, False)
    tab.browser.refresh()
    editor.settle()
    for key, edges in [("z", {}), ("y", shown.edges)]:
        editor.control(key)
        editor.settle()
        assert (editor.edits.edges, editor.edits.strokes) == (edges, shown.strokes)

    output = editor.save()
    report = assert_replays(editor.input, output)
    assert tab["#kept"].text == f"{report.crop.known_kept:.1%}"
    editor.assert_shows_at_full_size(load(output))


def test_a_ratio_holds_while_an_edge_is_dragged_and_the_threshold_moves_the_crop(editor, tab):
    Select(tab["#ratios"]).select_by_visible_text("3:2")
    editor.settle()
    before = editor.crop
    editor.drag((before.x + 50, before.y), (before.x + 50, before.y + 80))
    after = editor.crop
    assert after.y + after.height == before.y + before.height
    assert after.height == pytest.approx(before.height - 80, abs=1)
    assert after.width == pytest.approx(1.5 * after.height, abs=1)

    slider = tab["#threshold"]
    chain = ActionChains(tab.browser, duration=0).click_and_hold(slider)
    chain.move_by_offset(-30, 0).move_by_offset(-slider.rect["width"] / 2, 0).release().perform()
    editor.settle()
    assert (editor.edits.settings["min_quality"], editor.crop) == (1, after)
    assert tab["#threshold-value"].text == "Fill nothing"
    tab["#message button"].click()  # It offers to reset the edges.
    editor.settle()
    assert tab["#filled"].text == "0.0%"
    editor.control("z")
    tab["#undo"].click()
    editor.settle()
    assert editor.crop == after


def test_an_undo_after_a_reload_shows_settings_that_the_controls_lack(editor, tab):
    editor.session.change(Change({"min_quality": 0.9123, "aspect": 1.7, "rotate": 12}))
    editor.session.change(Change({"min_quality": 0, "aspect": None, "rotate": 0}))
    tab.browser.refresh()
    editor.settle()
    editor.control("z")
    editor.settle()
    assert tab["#threshold-value"].text == "Keep much more"
    assert tab["#ratio"].get_property("value") == "17:10"
    assert tab["#rotate"].get_property("value") == "12"


@pytest.mark.parametrize("key", "fn")
def test_a_brush_for_fill_says_that_it_left_a_stain_and_offers_to_remove_it(editor, tab, key):
    tab.press(key)
    for point, is_idle in [((190, 2), False), ((400, 200), True), ((500, 200), True)]:
        editor.drag(point)
        assert tab["#message"].text.startswith("Nothing changed") == is_idle
    tab["#message button"].click()
    editor.settle()
    assert [stroke["brush"] for stroke in editor.edits.strokes[2:]] == ["remove"]
    assert editor.session.exact().layout.result().filled_mask[200 - editor.crop.y, 500]


def test_a_key_shows_each_layer_and_the_picture_pans_and_zooms(editor, tab):
    gap, rock = (
        [round(at) for at in editor.script(f"viewport.toScreen({point})")]
        for point in ([190, 15], [400, 200])
    )
    colours = []
    for _ in range(4):
        screen = editor.screen()
        colours.append([tuple(screen[y, x]) for x, y in (gap, rock)])
        tab.press("l")
    assert [len(set(seen)) for seen in zip(*colours, strict=True)] == [4, 1]

    tab["#actual"].click()
    place = editor.on_page((300, 100))
    editor.drag((300, 100), (340, 130))
    assert editor.on_page((260, 70)) == pytest.approx(place, abs=1)
    tab.press("++")
    tab.wait(lambda: tab["#magnification"].text == "200%")


def test_saving_asks_before_it_replaces(editor, tab):
    editor.session.output.write_text("mine")
    for choice, is_kept in [("", True), ("replace", False)]:
        tab["#save"].click()
        tab.wait(lambda: tab["#taken-names"].text == "out.png")
        tab[f"#taken [value='{choice}']"].click()
        tab.wait(lambda: tab["#message"].is_displayed() != is_kept)  # noqa: B023
        assert (editor.session.output.read_bytes() == b"mine") == is_kept


@pytest.mark.parametrize("editor", [{"backend": "smooth"}], indirect=True)
def test_a_key_steps_through_the_doubts(editor, tab):
    doubts = editor.session.exact().layout.result().doubts
    assert len(doubts) > 1
    assert (editor.screen() == DOUBT_COLOUR).all(axis=2).any()
    for number, doubt in enumerate(doubts[:2], 1):
        tab.press("d")
        assert tab["#doubt"].text.startswith(f"{number} of {len(doubts)} places")
        middle = doubt.x + doubt.width / 2, doubt.y + doubt.height / 2
        assert editor.script("viewport.fromScreen(viewport.middle)") == pytest.approx(middle, abs=1)


def test_a_warped_and_turned_result_is_painted_where_it_is_shown_and_replays(editor, tab):
    tab["#rotate"].send_keys(Keys.PAGE_UP)
    tab["#threshold"].send_keys(Keys.HOME)
    editor.settle()
    ActionChains(tab.browser, duration=0).click(tab["#warp"]).perform()
    editor.settle()
    assert (editor.edits.settings["rotate"], editor.edits.settings["warp"]) == (2, 50)
    before = editor.session.exact().layout.result().image

    tab.press("r")
    editor.drag((400, 150))
    after = editor.session.exact().layout.result().image
    rows, columns = np.nonzero((before != after).any(axis=2))
    assert (columns.mean(), rows.mean()) == pytest.approx((400, 150), abs=2)

    tab.press("c")
    editor.screen()
    editor.drag((0, 100), (40, 100))
    output = editor.save()
    assert np.array_equal(load(output), after[:, editor.crop.x :])
    assert editor.crop.x == pytest.approx(40, abs=1)
    assert_replays(editor.input, output)
    editor.assert_shows_at_full_size(load(output))


def test_a_stroke_on_added_canvas_lies_beyond_the_input(tab, tmp_path):
    input = save(tmp_path / "a.png", panorama(4))
    editor = Editor(tab, open_session(input, extend=(30, 0, 0, 10), effort="fast"), input)
    frame = editor.session.scene.frame
    with served(editor.session.window) as address:
        tab.open(address)
        editor.settle()
        tab.press("k")
        editor.drag((200, 40))
        ((x, y),) = editor.edits.strokes[0]["points"]
        assert (x, y) == pytest.approx((200 + frame.x, 40 + frame.y), abs=2)
        assert editor.session.exact().layout.crop.y < y < 0
        editor.assert_shows_at_full_size(load(editor.save()))
        tab.browser.get("about:blank")


def test_an_edge_goes_beyond_the_frame_and_outlasts_the_sliders(editor, tab):
    tab.press("-")
    editor.screen()
    editor.drag((200, 0), (200, -25))
    editor.screen()
    editor.drag((0, 200), (60, 200))

    x, y, width, height = editor.crop
    middles = editor.session.exact().layout.mapping.to_input(
        [x + width / 2, x], [y, y + height / 2]
    )
    top, left = np.transpose(middles)
    assert (top[1], left[0]) == pytest.approx((-25, 60), abs=2)
    for slider, key in [("threshold", Keys.HOME), ("warp", Keys.END), ("rotate", Keys.PAGE_UP)]:
        tab[f"#{slider}"].send_keys(key)
        editor.settle()
        mapping = editor.session.exact().layout.result().mapping
        across, down = map(np.arange, mapping.size)
        for middle, edge in (top, mapping.to_input(across, 0)), (left, mapping.to_input(0, down)):
            assert np.linalg.norm(np.transpose(edge) - middle, axis=1).min() < 2
    output = editor.save()
    assert_replays(editor.input, output)
    editor.assert_shows_at_full_size(load(output))


def test_a_line_levels_the_picture_and_a_held_key_hides_the_grid(editor, tab):
    plain = editor.screen()
    tab.press("t")
    x, y = map(round, editor.script("viewport.toScreen([100, 100])"))
    inside = np.s_[y : y + 100, x : x + 100]
    assert not np.array_equal(editor.screen()[inside], plain[inside])
    ActionChains(tab.browser).key_down("h").perform()
    bare = editor.screen()
    assert np.array_equal(bare[inside], plain[inside])
    assert not (bare == DOUBT_COLOUR).all(axis=2).any()
    assert not tab["#layers"].is_displayed()
    ActionChains(tab.browser).key_up("h").perform()

    editor.drag((100, 150), (500, 171))  # It falls to the right by 3 degrees.
    assert editor.edits.settings["rotate"] == pytest.approx(3, abs=0.2)
    mapping = editor.session.exact().layout.mapping
    (left, right), (high, low) = mapping.to_input([100, 500], 150)
    assert (low - high) / (right - left) == pytest.approx(21 / 400, abs=0.004)
    editor.drag((300, 50), (305, 336))  # An upright that leans by 1.
    assert editor.edits.settings["rotate"] == pytest.approx(2, abs=0.4)


def test_any_ratio_can_be_typed(editor, tab):
    for text, ratio in [("7x5", 1.4), ("2,35", 2.35), ("sky", 2.35), (" ", None)]:
        tab["#ratio"].click()
        tab.press(text, Keys.ENTER)
        editor.settle()
        assert editor.edits.settings["aspect"] == ratio
        assert tab["#message"].is_displayed() == (text == "sky")
    assert editor.script("stage.tool") == "crop"  # No letter was taken for a shortcut.
    assert ["422" in line["message"] for line in tab.browser.get_log("browser")] == [True]


def test_a_selection_is_built_up_and_subtracted_from_and_then_removed(editor, tab):
    before = editor.session.exact().layout.result()
    tab.press("s")
    editor.drag((100, 250))
    tab["#deselect"].click()
    editor.settle()
    for mode, line in [
        ("select", [(300, 200), (400, 200)]),
        ("deselect", [(350, 170), (350, 230)]),
        ("source", [(450, 280), (560, 280), (560, 260), (450, 260)]),
        ("select", [(200, 200)]),
    ]:
        tab[f"[data-selecting={mode}]"].click()
        editor.drag(*line)
    assert np.array_equal(editor.session.exact().layout.result().image, before.image)
    tab.press(Keys.ENTER)
    editor.settle()
    removed = assert_replays(editor.input, editor.save()).filled_mask & ~before.filled_mask
    assert removed[200, [200, 250, 300, 350, 400]].tolist() == [True, False, True, False, True]
    assert not removed[240:].any()
    assert not tab["#remove-selection"].is_enabled()


def test_a_sphere_s_tripod_goes_in_one_stroke_and_its_tags_stay(tab, tmp_path):
    pixels, whole = files.resized(photograph(2), (300, 600)), Placement(0, 0, 600, 300, 600, 300)
    pixels[-12:] = pixels[-20:, 290:310] = TRIPOD  # And a leg that points ahead.
    input = tmp_path / "sphere.png"
    files.write(input, pixels, files.Metadata(xmp=gpano.written(None, whole)))
    editor = Editor(tab, OnePicture(input, None, {"border": "none"}), input)
    with served(editor.session.window) as address:
        tab.open(address)
        editor.settle()
        assert not tab["#warp"].is_enabled()

        def tripod_at(*points):
            screen = editor.screen()
            places = (editor.script(f"viewport.toScreen({list(point)})") for point in points)
            return [tuple(screen[round(y), round(x)]) == TRIPOD for x, y in places]

        tab.press("vv")
        assert tripod_at((150, 150)) == [False]
        tab["[data-pole=down]"].click()
        assert tripod_at((150, 150), (150, 134), (150, 166)) == [True, True, False]
        tab.press("r]]]")
        editor.drag((150, 150))
        assert tripod_at((150, 150), (150, 134)) == [False, False]
        saved = files.read(editor.save())
        tab.browser.get("about:blank")
    assert not (saved.pixels == TRIPOD).all(axis=2).any()
    assert np.array_equal(saved.pixels[:260], pixels[:260])
    assert gpano.read(saved.metadata.xmp, 600, 300) == whole
    assert_replays(input, editor.session.output)
