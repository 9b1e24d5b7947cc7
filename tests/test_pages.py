"""Both pages, made by their commands and used in headless Chromium."""

import json
import shlex
import sys
from urllib.request import urlopen

import numpy as np
import pytest
from scenery import LANDSCAPE, command, outline
from selenium.webdriver import Keys

import panocrop
from panocrop import Model, files
from panocrop.features import features_at
from panocrop.jobs.preview import make_preview
from panocrop.pages.label import choose_points
from panocrop.pages.report import report_page
from panocrop.training.windows import window, window_side

MARKUP = "<!--<script><img src=x onerror=alert(1)> $data 'é\" &amp;.png"
if sys.platform == "win32":  # It forbids the rest in a name.
    MARKUP = "$data 'é &amp;.png"


def succeed(*arguments):
    result = command(*arguments)
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("panoramas")
    for seed, name in enumerate([MARKUP, "b.png", "c.png"]):
        files.write(folder / name, np.dstack([LANDSCAPE, outline(seed) * np.uint8(255)]))
    return folder


@pytest.fixture(scope="module")
def report(folder, tmp_path_factory):
    page = tmp_path_factory.mktemp("report") / "page.html"
    output = page.with_name("out.png")
    succeed("run", folder / MARKUP, "-o", output, "--aspect", "3:1", "--report", page)
    return page


@pytest.fixture(scope="module")
def questions(folder, tmp_path_factory):
    page = tmp_path_factory.mktemp("label") / "page.html"
    succeed("label", folder, "-o", page, "--squares", 9)
    return page


def test_the_slider_moves_the_crop_and_its_command_gives_that_crop(tab, report):
    tab.open(report)
    assert tab["#verdict"].text == "this run"
    drawn = set()
    for keys in ([Keys.HOME], [Keys.END], [Keys.LEFT] * 4):
        tab["#threshold"].send_keys(*keys)
        again = json.loads(succeed(*shlex.split(tab["#command"].text)[1:], "--json").stdout)
        box = tab.browser.execute_script("return arguments[0].getBBox()", tab["#chosen"])
        assert {side: box[side] for side in again["crop"]} == again["crop"]
        assert tab["#kept"].text == f"{again['known_kept']:.1%}"
        drawn.add(tab["#chosen"].get_attribute("d"))
    assert len(drawn) > 1


def test_each_stop_of_the_slider_has_a_name_of_its_own(tab, report):
    tab.open(report)
    names = []
    for key in (Keys.HOME, *[Keys.RIGHT] * int(tab["#threshold"].get_property("max"))):
        tab["#threshold"].send_keys(key)
        names.append(tab["#threshold-value"].text)
    safer, bolder = ["Fill nothing", "Much safer", "Safer"], ["Keep more", "Keep much more"]
    assert names == [*safer, "Usual", *bolder, "Keep all"]


def test_the_wipe_and_the_layers_answer_the_keyboard(tab, report):
    tab.open(report)
    tab["#wipe"].send_keys(Keys.END, Keys.LEFT)
    assert tab["#before"].get_attribute("width") == "99%"
    for layer, shown in [("heat", True), ("conservative", True), ("region", False)]:
        assert tab[f"#{layer}"].is_displayed() == shown
        tab[f"#show-{layer}"].send_keys(Keys.SPACE)
        assert tab[f"#{layer}"].is_displayed() != shown
    regions = set()
    for key in (Keys.HOME, Keys.END):
        tab["#gap"].send_keys(key)
        regions.add(tab["#sources"].get_attribute("d"))
    assert len(regions - {""}) == 2


def test_a_name_full_of_markup_stays_text(tab, report, questions):
    tab.open(report)
    assert tab["#name"].text == MARKUP
    tab.open(questions)
    names = set()
    for _ in range(9):
        names.add(tab["#name"].text)
        tab.press("g")
    assert names == {MARKUP, "b.png", "c.png"}


def test_a_batch_is_a_contact_sheet_with_the_riskiest_first(tab, folder, tmp_path):
    page = tmp_path / "sheet.html"
    done = succeed("run", folder, "-o", tmp_path, "--report", page, "--json", "--min-quality", 0)
    lines = map(json.loads, done.stdout.splitlines())
    ranked = sorted(lines, key=lambda line: -line["risk"])
    assert len({line["risk"] for line in ranked}) == 3
    tab.open(page)
    names = tab.texts("#cards h2")
    assert [str(folder / name) for name in names] == [line["input"] for line in ranked]
    tab["#cards a"].send_keys(Keys.ENTER)
    tab.wait(lambda: tab["#name"].text == names[0])
    assert len(tab.texts("#close-ups li")) == len(ranked[0]["doubts"])
    shown = tab["#close-ups svg"]
    x, y, width, height = map(int, shown.get_dom_attribute("viewBox").split())
    assert (shown.rect["width"], shown.rect["height"]) == (width, height)
    pixels = files.read(urlopen(tab["#close-ups image"].get_dom_attribute("href"))).pixels
    saved = files.read(ranked[0]["output"]).pixels[y : y + height, x : x + width, :3]
    assert np.abs(pixels.astype(int) - saved).mean() < 4
    tab["#back"].click()
    tab.wait(tab["#cards"].is_displayed)


def test_a_report_says_that_it_shows_what_was_cropped_away(tab, report):
    tab.open(report)
    assert "shows what was cropped away" in tab["body"].text


def test_the_pages_fit_a_phone(tab, report, questions):
    for page in (report, questions):
        tab.open(page, width=360)
        assert tab["html"].get_property("scrollWidth") <= 360


def test_labels_survive_undo_and_reload_and_train_a_model(tab, questions, tmp_path, monkeypatch):
    tab.open(questions)
    tab.press("g", Keys.LEFT, "g", "u", "b")
    tab.browser.refresh()
    assert tab["#tally"].text == "3 of 9 labelled · 1 good · 2 bad"
    tab["#good"].click()
    tab.press(*"gggggbb")
    assert tab["#finished"].is_displayed()
    tab.press("s")
    saved = tmp_path / "panocrop-labels.json"
    tab.wait(saved.exists)

    document = json.loads(saved.read_text("utf-8"))
    assert [label["good"] for label in document["labels"]] == [True, False, False] + [True] * 6
    label = next(label for label in document["labels"] if label["picture"] == "b.png")
    point, size = [(label["x"], label["y"])], document["working_pixels"]
    measured = features_at(LANDSCAPE, outline(1), point, working_pixels=size)
    assert dict(zip(document["features"], label["values"], strict=True)) == {
        name: value for name, (value,) in measured.items()
    }

    monkeypatch.chdir(tmp_path)
    succeed(*shlex.split(tab["#command"].text)[1:])
    assert Model.load("mine.json").backend == "patchmatch"


def test_squares_are_mostly_filled_and_apart():
    known = outline(3)
    points, side = choose_points(known, 100, np.random.default_rng(0)), window_side(known)
    assert 10 < len(points) < 100
    assert all(known[window(x, y, side)].mean() <= 0.5 for x, y in points)
    apart = np.abs(points[:, None] - points).max(axis=2) >= side / 2
    assert (apart | np.eye(len(points), dtype=bool)).all()


def test_label_reports_a_bad_file_and_a_picture_without_gaps(folder, tmp_path):
    page, whole, broken = (tmp_path / name for name in ("page.html", "whole.png", "broken.png"))
    files.write(whole, LANDSCAPE)
    broken.write_text("no picture")
    assert "no gap is wide enough" in command("label", whole, "-o", page).stderr
    result = command("label", broken, folder / "b.png", "-o", page)
    assert (result.exit_code, page.exists()) == (1, True)
    assert str(broken) in result.stderr


def test_the_worst_report_of_a_large_picture_stays_small():
    noise = np.random.default_rng(0).integers(0, 256, (1000, 1500, 3), np.uint8)
    known = np.add.outer(np.arange(1000), np.arange(1500)) > 700
    preview = make_preview(panocrop.run(noise, known=known, effort="fast"), "noise")
    assert len(report_page([preview], ["panocrop"])) < 3_000_000


@pytest.mark.parametrize(
    ("image", "options"),
    [
        (LANDSCAPE[..., 0] * np.uint16(257), {"known": outline(0), "shape": "ellipse"}),
        (np.where(outline(0)[..., None], LANDSCAPE / np.float32(255), np.nan), {"aspect": 2}),
        (LANDSCAPE, {"backend": "smooth"}),
    ],
)
def test_any_run_has_a_preview(image, options):
    result = panocrop.run(image, **options)
    preview = make_preview(result, "name")
    (own,) = (crop for crop in preview.detail["crops"] if crop["threshold"] == result.min_quality)
    assert own["kept"] == preview.summary["figures"]["kept"] == result.known_kept
    assert report_page([preview], ["panocrop"]).count("data:image/webp") == 5 + len(result.doubts)


@pytest.mark.parametrize("words", [(), ("--rotate", 5), ("--warp", 100, "--min-quality", 1)])
def test_the_result_is_shown_as_it_was_written_and_a_failure_with_its_cause(
    tab, folder, tmp_path, words
):
    page, broken = tmp_path / "page.html", tmp_path / MARKUP
    broken.write_text("no picture")
    inputs = folder / "b.png", broken
    assert command("run", *inputs, "-o", tmp_path / "out", "--report", page, *words).exit_code == 1
    written = files.read(tmp_path / "out" / "b.png").pixels[..., :3]

    def assert_is_written(url):
        shown = files.read(urlopen(url)).pixels
        assert shown.shape[1] / shown.shape[0] == pytest.approx(
            written.shape[1] / written.shape[0], rel=0.01
        )
        assert np.abs(shown.astype(int) - files.resized(written, shown.shape[:2])).mean() < 6

    tab.open(page)
    assert (tab["#count"].text, tab.texts("#cards h2")) == (
        "1 picture, 1 failed",
        [MARKUP, "b.png"],
    )
    assert (
        command("run", broken).stderr.strip().endswith(tab["[data-verdict=failed] .figures"].text)
    )
    assert_is_written(tab["#cards img"].get_dom_attribute("src"))
    tab["#cards a"].click()
    tab.wait(tab["#result"].is_displayed)
    assert_is_written(tab["[data-layer=result]"].get_dom_attribute("href"))


def test_the_report_of_an_extended_picture_is_drawn_in_the_input_s_pixels(tab, folder, tmp_path):
    page, given = tmp_path / "page.html", ["--extend", "20,0,0,10", "--keep", "-5,-9,40,40"]
    words = "run", folder / "b.png", "-o", tmp_path / "out.png", "--report", page, "--json"
    told = json.loads(succeed(*words, *given).stdout)
    tab.open(page)
    for key, drawn in ("crop", ".chosen"), ("frame", "[data-layer=input]"), ("frame", "#heat"):
        element = tab[f"#prediction {drawn}"]
        box = tab.browser.execute_script("return arguments[0].getBBox()", element)
        assert {side: box[side] for side in told[key]} == told[key]
    assert tab["#prediction"].get_dom_attribute("viewBox").split() == [
        *map(str, told["frame"].values())
    ]
    assert "--extend 20,0,0,10" in tab["#command"].text
