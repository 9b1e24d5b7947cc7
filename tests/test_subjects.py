"""What the picture's own worth does to crops, ratios, shapes, warps and added canvas."""

import json
from dataclasses import replace

import numpy as np
import pytest
from editing import open_session
from panoramas import load, save
from panoramas import panocrop as command
from scipy.ndimage import gaussian_filter

import panocrop
from panocrop import Model, OptionError, _core
from panocrop.training.subjects import Box, learn
from panocrop.values.scene import Scene

HEIGHT, WIDTH = 300, 480
Y, X = np.indices((HEIGHT, WIDTH))
WHOLE = np.ones((HEIGHT, WIDTH), bool)
ARCH = np.minimum((X - 240) ** 2 / 200, 50) <= Y  # The sky is highest in the middle.
BRICK, RED = (120, 80, 60), (200, 20, 30)


def scene(*things, ground=180):
    """A blue sky over grass. Each thing is a colour and the slices that have it."""
    grain = gaussian_filter(np.random.default_rng(0).normal(0, 30, Y.shape), 1)[..., None]
    image = np.where((ground > Y)[..., None], (110, 160, 225), grain + np.array([90, 140, 50]))
    for colour, area in things:
        image[area] = colour
    return image.astype(np.uint8)


def tower(top, left=225):
    return BRICK, np.s_[top:180, left : left + 30]


def analysis(image, known=WHOLE, loss=0.0, **options):
    """With the same loss for all fill, so that the model's map plays no part."""
    found = panocrop.analyze(image, known=known, **options)
    quality = np.float32([[1 - loss]])
    return replace(found, coarse_quality=quality)


def test_a_strip_shows_the_skyline_and_not_the_wider_sky():
    found = analysis(scene(tower(130)), abs(X - 240) < 240 - Y / 12, loss=0.5)
    crop, alike = found.best_crop(aspect=4), found.best_crop(aspect=4, subjects=False)
    assert alike.y + alike.height < 130
    assert crop.y < 122
    assert crop.y + crop.height > 200


@pytest.mark.parametrize("shape", ["rectangle", "ellipse"])
@pytest.mark.parametrize("left", [110, 340])
def test_a_square_goes_to_the_tower(shape, left):
    crop = analysis(scene(tower(90, left))).best_crop(aspect=1, shape=shape)
    assert crop.x < left - 8
    assert crop.x + crop.width > left + 38


@pytest.mark.parametrize(
    ("name", "across"), [("hugin_scrub_hills", 0.58), ("hugin_mountain_trailhead", 0.34)]
)
def test_a_square_holds_the_house_and_not_the_clutter_near_the_camera(shared, name, across):
    image = load(shared / "panoramas" / f"{name}.webp")
    crop = panocrop.analyze(image).best_crop(aspect=1)
    assert crop.x < across * image.shape[1] < crop.x + crop.width


def test_training_finds_what_the_boxes_have_in_common(tmp_path):
    def picture(left):
        return scene((RED, np.s_[190:260, left : left + 70]))

    boxes = {
        save(tmp_path / f"{left}.png", picture(left)): [
            Box(rank, left * 100 // WIDTH, 63, (left + 70) * 100 // WIDTH, 87)
            for rank in ("main", "thing")
        ]
        for left in (20, 120, 220, 400)
    }
    unseen = Scene.masked(picture(300), WHOLE, threads=1)
    rows = _core.quality.subject_features_at(unseen, [(335, 225), (145, 225)], _core.Call(1))
    subject, thing = (rows @ probe["weights"] + probe["bias"] for probe in learn(boxes).values())
    assert subject[0] > subject[1] + 0.15
    assert thing[0] > 0.5 > 0.25 > thing[1]


def test_a_square_holds_the_whole_yacht(shared):
    image = load(shared / "panoramas/hugin_marina_skyline_dusk.tif")
    crop, width = panocrop.analyze(image).best_crop(aspect=1), image.shape[1]
    assert crop.x < 0.13 * width < 0.53 * width < crop.x + crop.width


def test_an_edge_does_not_slice_a_figure():
    empty = analysis(scene()).best_crop(aspect=1)
    left = empty.x - 8
    crop = analysis(scene((RED, np.s_[220:268, left : left + 16]))).best_crop(aspect=1)
    assert not left < crop.x < left + 16


def test_a_summit_is_worth_some_risk_but_never_more_than_the_threshold_allows():
    found = analysis(scene(tower(20)), ARCH, loss=0.0125)
    crop, alike = found.best_crop(), found.best_crop(subjects=False)
    assert alike.y > 20
    assert crop.y < 12
    assert crop.width == WIDTH
    assert crop.meets_quality
    strict = found.best_crop(min_quality=0.9995)
    assert crop.mean_quality < 0.9995 <= strict.mean_quality
    assert analysis(scene(tower(20)), ARCH, loss=0.5).best_crop().y > 20


def test_risk_is_taken_only_where_it_pays():
    cheap, dear = (analysis(scene(), ARCH, loss=loss) for loss in (0.0005, 0.04))
    assert cheap.best_crop().known_kept > 0.999
    free = Model.from_json(json.dumps(json.loads(dear.model.to_json()) | {"price": None}))
    assert replace(dear, model=free).best_crop().known_kept > 0.99
    assert dear.best_crop().filled_share < 0.005
    kept = [dear.best_crop(min_quality=quality).known_kept for quality in (0.995, 0.9, 0)]
    assert kept[0] + 0.03 < kept[1] <= kept[2] == 1


def test_a_threshold_of_one_is_still_the_largest_rectangle():
    crop = analysis(scene(tower(20)), ARCH).best_crop(min_quality=1)
    assert tuple(crop) == tuple(crop.conservative)


def test_the_paper_and_no_subjects_count_pixels_alike():
    image, known = scene(tower(90, 340)), abs(Y - 150) < 150 - X / 30
    alike = tuple(panocrop.best_crop(known, [[0.0]], aspect=1, min_quality=1))
    for backend, subjects in ("paper", True), ("patchmatch", False), ("patchmatch", True):
        found = analysis(image, known, backend=backend)
        crop = found.best_crop(aspect=1, min_quality=1, subjects=subjects)
        assert (tuple(crop) == alike) == (backend == "paper" or not subjects)


def test_importance_weighs_the_worth_and_the_subjects():
    found = analysis(scene(tower(90, 40), tower(90, 410)))
    assert found.best_crop(aspect=1, importance=[[2, 1]]).x < 40
    assert found.best_crop(aspect=1, importance=[[1, 2]]).x > 140
    with pytest.raises(OptionError, match="holds -2"):
        found.best_crop(importance=[[1, -2]])


def test_a_summit_takes_its_air_from_an_extension_and_no_more():
    found = analysis(scene(tower(6)), extend=30)
    assert -16 < found.best_crop().y < -4
    assert found.best_crop(subjects=False).y == 0
    assert analysis(scene(tower(6)), loss=0.5, extend=30).best_crop().y >= -2
    assert analysis(scene(tower(0)), extend=30).best_crop().y == 0


def test_a_warp_stretches_a_subject_less_and_leaves_it_more_air():
    known = 45 * np.sin(X * np.pi / 240) ** 2 < Y
    found = analysis(scene(tower(62, 105)), known, loss=0.006)

    def stretch_and_air(subjects):
        crop = found.best_crop(warp=50, subjects=subjects)
        rows, columns = np.indices(crop.size[::-1]) + 0.5
        x, y = panocrop.Mapping.of(crop).to_input(columns, rows)
        inside = (abs(x - 120) < 15) & (abs(y - 100) < 38)
        (xv, xu), (yv, yu) = np.gradient(x), np.gradient(y)
        return np.hypot(xu - yv, xv + yu)[inside].mean(), rows[inside].min()

    (stretch, air), (stretch_alike, air_alike) = stretch_and_air(True), stretch_and_air(False)
    assert stretch < stretch_alike / 2
    assert air >= air_alike


def test_the_flag_and_edits_carry_it(tmp_path):
    path = save(tmp_path / "a.png", scene(tower(90, 400)))
    words = "run", path, "--aspect", "1", "--json", "--overwrite"

    def left(*more):
        return json.loads(command(*words, *more).stdout)["crop"]["x"]

    assert left("--no-subjects") < 130 < left()
    edits, file = (
        open_session(path, aspect=1, min_quality=None).history.edits,
        tmp_path / "a.edits.json",
    )
    file.write_text(edits.to_json())
    assert left("--edits", file) == left()
    older = {name: value for name, value in edits.settings.items() if name != "subjects"}
    file.write_text(replace(edits, settings=older).to_json())
    assert left("--edits", file) == left("--no-subjects")
