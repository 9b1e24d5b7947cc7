"""Edits on arrays and as files: what each one changes, and what it leaves alone."""

import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from editing import GENEROUS, stroke
from panoramas import load, panorama, save
from panoramas import panocrop as command

import panocrop
from panocrop import Edits, InputError, OptionError, files
from panocrop._core import Call
from panocrop.editor.layouts import Replayer
from panocrop.files.metadata import gpano
from panocrop.files.metadata.gpano import Placement
from panocrop.pipeline.gap import scene_of
from panocrop.values.options import settled

PICTURE = panorama(4)
SIZE = HEIGHT, WIDTH = PICTURE.shape[:2]
IN_SKY_GAP = ((125, 8), (160, 30))  # Reaches from the gap into the known sky.
ON_ROCK = ((300, 150), (320, 160))
REMOVAL = stroke("remove", 10, *ON_ROCK)


def edits_of(picture=PICTURE, *strokes, edges=None, **given):
    options = settled(GENEROUS | given)
    edits = Edits.begin(scene_of(picture, options, Call()), options)
    return edits.changed(strokes=strokes, edges=edges or {})


def editor_of(picture):
    """A function from strokes, edges and settings to their result."""
    replayer = Replayer(scene_of(picture, settled({}), Call()), settled({}))
    return lambda *strokes, **more: replayer.layout(edits_of(picture, *strokes, **more)).result()


@pytest.fixture(scope="module")
def edited():
    return editor_of(PICTURE)


def painted(stroke):
    """The pixels within the stroke's radius of its line."""
    pixels = np.stack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)), axis=2)
    mask = np.zeros(SIZE, bool)
    for start, end in pairwise(np.array([stroke["points"][0], *stroke["points"]])):
        way = end - start
        along = ((pixels - start) @ way / max(way @ way, 1)).clip(0, 1)
        distance = np.linalg.norm(pixels - start - along[..., None] * way, axis=2)
        mask |= distance <= stroke["radius"] + 1e-9
    return mask


def kinds(result):
    return [note.kind for note in result.notes]


def changed(result, before):
    """Where two results of one crop differ, on the input."""
    assert tuple(result.crop) == tuple(before.crop)
    mask = np.zeros(SIZE, bool)
    mask[result.crop.slices] = (result.image != before.image).any(axis=2)
    return mask


@pytest.mark.parametrize(
    "settings",
    [
        {"min_quality": None},
        {"min_quality": 0.98, "aspect": 2.0, "seed": 3},
        {"min_quality": 0.99, "warp": 50, "rotate": 2},
    ],
)
def test_settings_alone_give_what_run_gives(edited, settings):
    result, run = edited(**settings), panocrop.run(PICTURE, **settings)
    assert result.crop == run.crop
    assert np.array_equal(result.image, run.image)


def test_moving_an_edge_changes_no_pixel_that_stays(edited):
    automatic = edited(min_quality=1)
    x, y, width, height = automatic.crop
    assert y + height < HEIGHT
    result = edited(edges={"left": x + 50, "bottom": HEIGHT}, min_quality=1)
    assert tuple(result.crop) == (x + 50, y, width - 50, HEIGHT - y)
    assert np.array_equal(result.image[:height], automatic.image[:, 50:])
    assert (result.image[..., 3] == 255).all()
    assert result.known_kept == result.known[result.crop.slices].sum() / result.known.sum()


def test_a_refill_changes_only_filled_pixels_under_it_and_differently_each_time(edited):
    mark = stroke("refill", 12, *IN_SKY_GAP)
    results = [edited(*[mark] * times) for times in range(3)]
    under, known = painted(mark), results[0].known
    assert (under & known).any()
    for before, after in pairwise(results):
        assert changed(after, before).any()
        assert not changed(after, before)[known | ~under].any()


def test_a_removal_changes_only_what_is_under_it_and_counts_as_filled():
    mark, marked = REMOVAL, PICTURE.copy()
    under = painted(mark)
    marked[under] = (255, 0, 255, 255)
    edited = editor_of(marked)
    before, after = edited(), edited(mark)
    assert np.array_equal(changed(after, before), under)
    assert np.array_equal(after.filled_mask, before.filled_mask | under[after.crop.slices])


def test_only_an_edge_that_moves_out_can_miss_the_threshold(edited):
    threshold = (1 + edited().mean_quality) / 2
    before = edited(min_quality=threshold)
    trimmed = edited(edges={"top": before.crop.y + before.crop.height - 20}, min_quality=threshold)
    assert trimmed.mean_quality < threshold
    assert (trimmed.meets_quality, "below_quality" in kinds(trimmed)) == (True, False)
    assert not edited(
        edges={"left": 0, "top": 0, "right": WIDTH, "bottom": HEIGHT}, min_quality=threshold
    ).meets_quality


def test_nothing_is_copied_from_an_avoided_place():
    hole, source = stroke("remove", 8, (250, 150)), stroke("avoid", 60, (250, 150))
    marked = PICTURE.copy()
    marked[painted(source | {"radius": 40})] = (255, 0, 255, 255)
    edited = editor_of(marked)

    def fill_of(*strokes):
        result = edited(*strokes)
        return result.image[painted(hole)[result.crop.slices]]

    assert fill_of(hole).std(axis=0).max() < 1 < fill_of(source, hole).std(axis=0).max()


def test_marks_move_the_crop_and_outrank_a_moved_edge(edited):
    no_fill, keep = stroke("no_fill", 6, *IN_SKY_GAP), stroke("keep", 4, (200, HEIGHT - 6))
    barred = painted(no_fill) & ~edited().known
    assert barred[edited().crop.slices].any()
    result = edited(no_fill, edges={"top": 0, "right": 400})
    assert not barred[result.crop.slices].any()
    assert result.crop.x + result.crop.width == 400
    assert "edge_went_back" in kinds(result)

    under = painted(keep)
    assert under[edited(min_quality=1).crop.slices].sum() < under.sum()
    assert (
        under[edited(keep, edges={"bottom": 100}, min_quality=1).crop.slices].sum() == under.sum()
    )


def test_a_retouch_and_an_edge_work_on_a_turned_result(edited):
    mark, turned = REMOVAL, edited(rotate=5)
    result = edited(mark, edges={"left": 100, "top": 30}, rotate=5)
    under = turned.mapping.carry(painted(mark))[30:, 100:]
    differs = (result.image != turned.image[30:, 100:]).any(axis=2)
    assert differs[under].mean() > 0.9
    assert not differs[~under].any()
    y, x = np.mgrid[: under.shape[0] : 7, : under.shape[1] : 7]
    expected = turned.mapping.to_input(x + 100, y + 30)
    assert np.array(result.mapping.to_input(x, y)) == pytest.approx(np.array(expected), abs=0.02)
    known = np.count_nonzero(~result.filled_mask)
    assert result.known_kept == pytest.approx(known / result.known.sum(), abs=0.003)
    assert result.filled_share == pytest.approx(result.filled_mask.mean(), abs=0.003)


def test_a_turned_corner_beyond_the_frame_can_be_filled_again(edited):
    turned = edited(rotate=8)
    x, y = map(round, map(float, turned.mapping.to_input(turned.crop.size[0] // 8, 3)))
    assert y < -10
    result = edited(stroke("refill", 8, (x, y)), rotate=8)
    assert (result.image != turned.image).any()


@pytest.mark.parametrize("settings", [{}, {"rotate": 3}, {"warp": 50, "min_quality": 1}], ids=str)
def test_an_edge_goes_beyond_the_canvas_and_changes_no_pixel_that_stays(edited, settings):
    results = [edited(REMOVAL, edges={"top": top}, **settings) for top in (0, -10, -50)]
    for (inner, outer), rows in zip(pairwise(results), (10, 40), strict=True):
        assert np.array_equal(outer.image[rows:], inner.image)
    inner, _, outer = results
    assert (outer.image[..., 3] == 255).all()
    assert outer.filled_mask[0].all()
    if "warp" not in settings:  # The share is of the input's area, which a warp stretches.
        assert outer.filled_share == pytest.approx(outer.filled_mask.mean(), abs=0.005)
    assert outer.known_kept >= inner.known_kept - 0.001
    y, x = np.mgrid[: inner.image.shape[0] : 7, : inner.image.shape[1] : 7]
    expected = np.array(inner.mapping.to_input(x, y))
    assert np.array(outer.mapping.to_input(x, y + 50)) == pytest.approx(expected, abs=0.5)
    farthest = edited(edges={"top": -10_000}, **settings).image.shape[0]
    assert farthest == pytest.approx(1.5 * edited(**settings).image.shape[0], abs=1)


def test_beyond_a_turned_result_lies_the_photograph(edited):
    turned = edited(rotate=6, min_quality=1)
    wider = edited(edges={"left": -20, "bottom": turned.crop.size[1] + 20}, rotate=6, min_quality=1)
    assert wider.known_kept > turned.known_kept + 0.02
    rows, columns = np.nonzero(~wider.filled_mask)
    beyond = (rows >= turned.crop.size[1]) | (columns < 20)
    x, y = np.int32(wider.mapping.to_input(columns[beyond] + 0.5, rows[beyond] + 0.5))
    shown = wider.image[rows[beyond], columns[beyond]].astype(int)
    assert np.abs(shown - PICTURE[y, x]).mean() < 6


@pytest.mark.parametrize("settings", [{}, {"rotate": -4}, {"warp": 100, "min_quality": 1}], ids=str)
def test_edges_through_points_of_the_input_follow_them_and_keep_a_ratio(edited, settings):
    edges = {"left": (100, 130), "right": (400, 130), "top": (250, 80), "bottom": (250, 180)}
    result = edited(edges=edges, **settings)
    width, height = result.crop.size
    x, y = result.mapping.to_input([0, width, width / 2, width / 2], [height / 2] * 2 + [0, height])
    assert (*x[:2], *y[2:]) == pytest.approx((100, 400, 80, 180), abs=2)
    width, height = edited(edges=edges, aspect=3, **settings).crop.size
    assert width == pytest.approx(3 * height, abs=2)


def test_a_crop_beyond_the_frame_keeps_its_place_on_the_sphere_while_there_is_room(tmp_path):
    input, before = tmp_path / "pano.png", Placement(100, 30, WIDTH, HEIGHT, 2000, 1000)
    files.write(input, PICTURE, files.Metadata(xmp=gpano.written(None, before)))
    for top, after in [(-20, replace(before, top=10, height=HEIGHT + 20)), (-40, None)]:
        report = panocrop.run_file(input, edits=edits_of(edges={"top": top}), overwrite=True)
        assert gpano.read(files.read(report.output).metadata.xmp, *report.size) == after
        assert ("false_tags" in kinds(report)) == (after is None)


def test_a_selection_is_removed_as_one_and_takes_nothing_back_from_an_earlier_one(edited):
    first, second = stroke("select", 10, *ON_ROCK), stroke("select", 8, (200, 150))
    hole, remove = stroke("deselect", 4, (310, 155)), stroke("remove", 1)
    assert not changed(edited(first, hole, second), edited()).any()
    result = edited(first, hole, second, remove)
    under = (painted(first) & ~painted(hole)) | painted(second)
    assert np.array_equal(result.filled_mask, edited().filled_mask | under)
    assert changed(result, edited())[under].mean() > 0.9
    assert not changed(result, edited())[~under].any()
    later = edited(first, hole, second, remove, hole | {"radius": 30}, remove)
    assert np.array_equal(later.filled_mask, result.filled_mask)


def test_a_selection_is_filled_from_its_source_however_far_that_is():
    spot, source = stroke("select", 10, (120, 170)), stroke("source", 30, (430, 120))
    marked = PICTURE.copy()
    marked[painted(source) & (np.arange(WIDTH) % 4 < 2)] = (255, 0, 255, 255)
    edited, remove = editor_of(marked), stroke("remove", 1)

    def magenta(*strokes):
        red, green, *_ = edited(*strokes, remove).image[painted(spot)].astype(int).T
        return np.mean(red - green > 80)

    assert magenta(spot) == 0
    assert magenta(spot, source) > 0.2
    with pytest.raises(panocrop.PanocropError, match="too little to copy from"):
        edited(spot, source | {"radius": 1}, remove)


@pytest.fixture
def saved(tmp_path):
    """The picture's file, and that of some edits."""
    (tmp_path / "edits.json").write_text(
        edits_of(PICTURE, REMOVAL, edges={"left": 30}, seed=5).to_json()
    )
    return save(tmp_path / "pano.png", PICTURE), tmp_path / "edits.json"


def test_the_command_replays_edits_and_its_options_overrule_theirs(saved, edited, tmp_path):
    (input, edits), output = saved, tmp_path / "out.png"
    for words, seed in [((), 5), (("--seed", 6, "--threads", 1), 6)]:
        done = command("run", input, "-o", output, "--edits", edits, "--overwrite", *words)
        assert done.exit_code == 0, done.stderr
        expected = edited(REMOVAL, edges={"left": 30}, seed=seed)
        assert np.array_equal(load(output), expected.image)


def test_edits_of_another_picture_are_refused(saved, tmp_path):
    other = PICTURE.copy()
    other[100, 100, 0] ^= 1
    with pytest.raises(InputError, match="another picture"):
        panocrop.run_file(save(tmp_path / "other.png", other), edits=saved[1])
    assert not (tmp_path / "other.panocrop.png").exists()


def replay(saved, edits, *words):
    """The JSON of `run --edits`."""
    input, path = saved
    path.write_text(edits.to_json())
    done = command("run", input, "--edits", path, "--overwrite", "--json", *words)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"warp": 50, "min_quality": 1}, ("--warp", 0)),
        ({"rotate": 3}, ("--rotate", 0)),
        ({"straighten": True}, ("--rotate", 0)),
        ({"straighten": True}, ("--no-straighten",)),
    ],
)
def test_an_option_that_is_given_at_its_default_wins(saved, edited, settings, words):
    edits = edits_of(PICTURE, REMOVAL, edges={"left": 30}, **settings)
    report = replay(saved, edits, *words)
    expected = edited(REMOVAL, min_quality=edits.settings["min_quality"])
    assert np.array_equal(load(report["output"]), expected.image)
    assert {"kind": "edges_reset", "weight": "remark"} in report["note_kinds"]
    assert not any("not straightened" in note for note in report["notes"])


@pytest.mark.parametrize("settings", [{}, {"aspect": 2.5, "rotate": 2, "warp": 30}])
def test_a_crop_a_ratio_and_a_kept_area_are_met_beside_edits(saved, settings):
    edits = edits_of(PICTURE, REMOVAL, edges={"left": 200, "bottom": 170}, **settings)
    report = replay(saved, edits, "--crop", "20,40,400,150")
    assert list(report["crop"].values()) == [20, 40, 400, 150]
    under = painted(REMOVAL)[40:190, 20:420]
    assert (load(report["output"]) != PICTURE[40:190, 20:420])[under].any(axis=1).mean() > 0.9

    height, width = load(replay(saved, edits, "--aspect", "1:1")["output"]).shape[:2]
    assert height == width

    report = replay(saved, edits, "--keep", "60,100,20,20")
    assert report["crop"]["x"] <= 60
    assert {"kind": "edge_went_back", "weight": "warning"} in report["note_kinds"]


def test_edges_outlast_options_that_do_not_frame(saved):
    edits = edits_of(PICTURE, edges={"left": 30}, aspect=None)
    report = replay(saved, edits, "--seed", 9, "--warp", 0, "--keep", "60,100,20,20")
    assert (report["crop"]["x"], report["notes"]) == (30, [])


def test_a_mask_that_edits_were_made_with_is_asked_for_and_another_is_noted(saved):
    mask, other = np.zeros((2, *SIZE), bool)
    mask[100:120, 100:120] = other[100:120, 101:121] = True
    edits = edits_of(avoid=mask)
    with pytest.raises(OptionError, match="made with --avoid"):
        panocrop.run_file(saved[0], edits=edits)

    def notes(**masks):
        report = panocrop.run_file(saved[0], edits=edits, overwrite=True, **masks)
        return [note for note in report.notes if note.kind == "other_file"]

    assert notes(avoid=save(saved[0].with_name("mask.png"), mask * np.uint8(255))) == []
    assert ["--avoid" in note for note in notes(avoid=other)] == [True]
    assert ["--no-fill" in note for note in notes(avoid=mask, no_fill=other)] == [True]


def test_edits_of_another_release_are_replayed_with_a_note(saved):
    report = panocrop.run_file(saved[0], edits=replace(edits_of(), release="0.0.1"))
    assert any("panocrop 0.0.1" in note for note in report.notes)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"format": "panocrop-model"}, "did not write it"),
        ({"version": 2}, "update panocrop"),
        ({"edges": {"left": 1.5}}, "an edge is a whole number"),
        ({"settings": {"min_quality": 7}}, "min_quality"),
        ({"settings": {"model": "/a/file"}}, "unknown field `model`"),
        ({"strokes": [{"brush": "keep", "radius": 0, "points": [[1, 1]]}]}, "radius"),
        ({"strokes": [{"brush": "keep", "radius": 1, "points": [[1, 1]]}] * 1001}, "at most 1000"),
    ],
)
def test_broken_edits_are_refused_by_name_and_cause(saved, fields, cause):
    path = saved[1]
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | fields))
    with pytest.raises(InputError, match=f"edits.json: .*{cause}"):
        Edits.load(path)


def test_format_1_keeps_its_meaning(tmp_path):
    (tmp_path / "edits.json").write_text("""{
        "format": "panocrop-edits", "version": 1, "release": "0.1.0", "needs": ["avoid"],
        "picture": {"width": 4, "height": 3, "sha256": "ab"},
        "settings": {
            "border": "black", "grow": 2, "faces": false, "wrap": null, "min_quality": 0.99,
            "aspect": 2.0, "warp": 50, "rotate": 1.5, "straighten": false, "effort": "best",
            "seed": 7, "backend": "paper"
        },
        "edges": {"left": 1},
        "strokes": [{"brush": "refill", "radius": 2, "points": [[1, -2]], "edges": {"top": 1}}]
    }""")
    edits = Edits.load(tmp_path / "edits.json")
    assert json.loads(edits.to_json()) == json.loads((tmp_path / "edits.json").read_text("utf-8"))
    _, options = edits.overruled_by({})
    assert [options[name] for name in ("grow", "rotate", "seed", "backend")] == [2, 1.5, 7, "paper"]


def test_edits_survive_a_text_editor(saved):
    path = saved[1]
    edits = Edits.load(path)
    path.write_text(
        json.dumps(json.loads(path.read_text("utf-8")), indent=2), "utf-8-sig", newline="\r\n"
    )
    assert Edits.load(path) == edits
