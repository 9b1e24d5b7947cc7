"""Edits on arrays and as files: what each one changes, and what it leaves alone."""

import json
from itertools import pairwise

import numpy as np
import pytest
from editing import GENEROUS
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from panoramas import load, panorama, save
from panoramas import panocrop as command

import panocrop
from panocrop import Edits, InputError, OptionError, Rect
from panocrop.edits import Edges, Replayer, Stroke
from panocrop.edits.strokes import painted
from panocrop.pipeline.recipes import Options
from panocrop.values.calls import new_call
from panocrop.values.options import SceneOptions
from panocrop.values.scene import Scene

PICTURE = panorama(4)
SIZE = HEIGHT, WIDTH = PICTURE.shape[:2]
FRAME = Rect(0, 0, WIDTH, HEIGHT)
NONE = Edits.begin(PICTURE, GENEROUS)
IN_SKY_GAP = ((125, 8), (160, 30))  # Reaches from the gap into the known sky.
ON_ROCK = ((300, 150), (320, 160))


def replayer_of(picture, **options):
    return Replayer(Scene.of(picture, SceneOptions(**options), new_call()), Options())


@pytest.fixture(scope="module")
def edited():
    replayer = replayer_of(PICTURE)

    def edited(*strokes, edges=None, **settings):
        edits = replace(
            NONE,
            strokes=strokes,
            edges=edges or Edges(),
            settings=replace(NONE.settings, **settings),
        )
        return replayer.layout(edits, new_call()).result()

    return edited


def changed(result, before):
    """Where two results of one crop differ, on the input."""
    assert tuple(result.crop) == tuple(before.crop)
    mask = np.zeros(SIZE, bool)
    mask[result.crop.slices] = (result.image != before.image).any(axis=2)
    return mask


points = st.tuples(st.integers(-20, 60), st.integers(-20, 50))


@given(st.lists(points, min_size=1, max_size=4), st.integers(1, 15))
def test_a_stroke_covers_what_is_within_its_radius(line, radius):
    pixels = np.stack(np.meshgrid(np.arange(40), np.arange(30)), axis=2)
    expected = np.zeros((30, 40), bool)
    for start, end in pairwise(np.array([line[0], *line])):
        way = end - start
        along = ((pixels - start) @ way / max(way @ way, 1)).clip(0, 1)
        expected |= np.linalg.norm(pixels - start - along[..., None] * way, axis=2) <= radius + 1e-9
    assert np.array_equal(
        painted([Stroke("keep", radius, tuple(line))], Rect(0, 0, 40, 30)), expected
    )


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
    result = edited(edges=Edges(left=x + 50, bottom=HEIGHT), min_quality=1)
    assert tuple(result.crop) == (x + 50, y, width - 50, HEIGHT - y)
    assert np.array_equal(result.image[:height], automatic.image[:, 50:])
    assert (result.image[..., 3] == 255).all()
    assert result.known_kept == result.known[result.crop.slices].sum() / result.known.sum()


def test_a_refill_changes_only_filled_pixels_under_it_and_differently_each_time(edited):
    stroke = Stroke("refill", 12, IN_SKY_GAP)
    results = [edited(*[stroke] * times) for times in range(3)]
    under, known = painted([stroke], FRAME), results[0].known
    assert (under & known).any()
    for before, after in pairwise(results):
        assert changed(after, before).any()
        assert not changed(after, before)[known | ~under].any()


def test_a_removal_changes_only_what_is_under_it_and_counts_as_filled():
    stroke, marked = Stroke("remove", 10, ON_ROCK), PICTURE.copy()
    under = painted([stroke], FRAME)
    marked[under] = (255, 0, 255, 255)
    replayer = replayer_of(marked)
    before, after = (
        replayer.layout(replace(NONE, strokes=strokes), new_call()).result()
        for strokes in ((), (stroke,))
    )
    assert np.array_equal(changed(after, before), under)
    assert np.array_equal(after.filled_mask, before.filled_mask | under[after.crop.slices])


def test_only_an_edge_that_moves_out_can_miss_the_threshold(edited):
    threshold = (1 + edited().mean_quality) / 2
    before = edited(min_quality=threshold)
    trimmed = edited(
        edges=Edges(top=before.crop.y + before.crop.height - 20), min_quality=threshold
    )
    assert trimmed.mean_quality < threshold
    assert (trimmed.meets_quality, any("asked for" in n for n in trimmed.notes)) == (True, False)
    assert not edited(edges=Edges(0, 0, WIDTH, HEIGHT), min_quality=threshold).meets_quality


def test_nothing_is_copied_from_an_avoided_place():
    hole, source = Stroke("remove", 8, ((250, 150),)), Stroke("avoid", 60, ((250, 150),))
    marked = PICTURE.copy()
    marked[painted([replace(source, radius=40)], FRAME)] = (255, 0, 255, 255)
    replayer = replayer_of(marked)

    def fill_of(*strokes):
        canvas = replayer.layout(replace(NONE, strokes=strokes), new_call()).canvas
        return canvas.pixels(canvas.frame)[painted([hole], FRAME)]

    assert fill_of(hole).std(axis=0).max() < 1 < fill_of(source, hole).std(axis=0).max()


def test_marks_move_the_crop_and_outrank_a_moved_edge(edited):
    no_fill, keep = Stroke("no_fill", 6, IN_SKY_GAP), Stroke("keep", 4, ((200, HEIGHT - 6),))
    barred = painted([no_fill], FRAME) & ~edited().known
    assert barred[edited().crop.slices].any()
    result = edited(no_fill, edges=Edges(top=0, right=400))
    assert not barred[result.crop.slices].any()
    assert result.crop.x + result.crop.width == 400
    assert any("went back" in note for note in result.notes)

    under = painted([keep], FRAME)
    assert under[edited(min_quality=1).crop.slices].sum() < under.sum()
    assert (
        under[edited(keep, edges=Edges(bottom=100), min_quality=1).crop.slices].sum() == under.sum()
    )


def test_a_retouch_and_an_edge_work_on_a_turned_result(edited):
    stroke, turned = Stroke("remove", 10, ON_ROCK), edited(rotate=5)
    result = edited(stroke, edges=Edges(left=100, top=30), rotate=5)
    under = turned.mapping.carry(painted([stroke], FRAME))[30:, 100:]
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
    result = edited(Stroke("refill", 8, ((x, y),)), rotate=8)
    assert (result.image != turned.image).any()


def test_a_retouch_does_not_continue_fill_that_is_outside_the_crop():
    stroke = Stroke("refill", 12, IN_SKY_GAP, Edges(left=130))
    canvas = replayer_of(PICTURE).layout(NONE, new_call()).canvas
    asked = []

    def fill(scene, area):
        asked.append(scene.known)
        return scene.pixels[area.slices]

    canvas.retouched(stroke, fill)
    assert np.array_equal(asked[0][:, :130], canvas.scene.known[:, :130])
    assert asked[0][:, 200:].all()


def test_a_sampled_part_of_a_retouched_canvas_is_that_part_of_the_whole():
    strokes = (Stroke("remove", 9, ON_ROCK), Stroke("refill", 12, IN_SKY_GAP))
    canvas = replayer_of(PICTURE).layout(replace(NONE, strokes=strokes), new_call()).canvas
    for area, step in [(canvas.frame, 4), (Rect(131, 10, 180, 147), 3), (Rect(0, 0, 50, 50), 1)]:
        for part in canvas.pixels, canvas.filled:
            assert np.array_equal(part(area, step), part(canvas.frame)[area.slices][::step, ::step])


@pytest.fixture
def saved(tmp_path):
    """The picture's file, and that of some edits."""
    strokes = (Stroke("remove", 10, ON_ROCK),)
    edits = replace(
        NONE, settings=replace(NONE.settings, seed=5), edges=Edges(left=30), strokes=strokes
    )
    (tmp_path / "edits.json").write_text(edits.to_json())
    return save(tmp_path / "pano.png", PICTURE), tmp_path / "edits.json"


def test_the_command_replays_edits_and_its_options_overrule_theirs(saved, edited, tmp_path):
    (input, edits), output = saved, tmp_path / "out.png"
    for words, seed in [((), 5), (("--seed", 6, "--threads", 1), 6)]:
        done = command("run", input, "-o", output, "--edits", edits, "--overwrite", *words)
        assert done.exit_code == 0, done.stderr
        expected = edited(Stroke("remove", 10, ON_ROCK), edges=Edges(left=30), seed=seed)
        assert np.array_equal(load(output), expected.image)


def test_edits_of_another_picture_are_refused(saved, tmp_path):
    other = PICTURE.copy()
    other[100, 100, 0] ^= 1
    with pytest.raises(InputError, match="another picture"):
        panocrop.run_file(save(tmp_path / "other.png", other), edits=saved[1])
    assert not (tmp_path / "other.panocrop.png").exists()


def test_a_mask_that_edits_were_made_with_is_asked_for(saved):
    mask = np.zeros(SIZE, bool)
    edits = Edits.begin(PICTURE, Options(scene=SceneOptions(avoid=mask)))
    with pytest.raises(OptionError, match="made with --avoid"):
        panocrop.run_file(saved[0], edits=edits)
    assert panocrop.run_file(saved[0], edits=edits, avoid=mask).output.exists()


def test_edits_of_another_release_are_replayed_with_a_note(saved):
    report = panocrop.run_file(saved[0], edits=replace(NONE, release="0.0.1"))
    assert any("panocrop 0.0.1" in note for note in report.notes)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"format": "panocrop-model"}, "did not write it"),
        ({"version": 2}, "update panocrop"),
        ({"settings": {"min_quality": 7}}, "min_quality"),
        ({"settings": {"model": "/a/file"}}, "unknown field `model`"),
        ({"strokes": [{"brush": "keep", "radius": 0, "points": [[1, 1]]}]}, "radius"),
        ({"strokes": [{"brush": "keep", "radius": 1, "points": [[1, 1]]}] * 1001}, "at most 1000"),
    ],
)
def test_broken_edits_are_refused_by_name_and_cause(saved, fields, cause):
    path = saved[1]
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))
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
    assert json.loads(edits.to_json()) == json.loads((tmp_path / "edits.json").read_text())
    options = edits.settings.applied(Options())
    assert (options.scene.grow, options.crop.rotate, options.fill.seed) == (2, 1.5, 7)
    assert options.backend == "paper"


def test_edits_survive_a_text_editor(saved):
    path = saved[1]
    edits = Edits.load(path)
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), "utf-8-sig", newline="\r\n")
    assert Edits.load(path) == edits
