"""The check of the finished fill, and the doubts that remain."""

import json

import numpy as np
import pytest
from panoramas import panocrop as command
from panoramas import panorama, save

import panocrop
from panocrop import InputError, Model, ModelError, OptionError, Rect

SKY = (120, 160, 220)
BLOT = Rect(600, 10, 40, 40)


class Painter:
    """Fills with sky, and leaves a red blot."""

    name, model = "painter", None

    def __init__(self, blot=BLOT):
        self.blot = blot

    def fill(self, image, known, **_):
        filled = np.full_like(image, SKY)
        filled[self.blot.slices] = (255, 0, 0)
        return np.where(known[..., None], image, filled)


def model(*, bias=8.0, checks=True, feature="fill_peak_invention", backend="painter"):
    """It expects the same everywhere, and its check minds whatever the fill invents."""
    stump = {"feature": feature, "threshold": 50, "below": 0, "above": -10}
    check = {"features": [feature], "prediction_weight": 1, "bias": 0, "stumps": [stump]}
    document = {"format": "panocrop-model", "version": 1, "backend": backend}
    document |= {"working_pixels": 700_000, "min_quality": 0.999, "veto": 30, "features": []}
    document |= {"bias": bias, "stumps": [], "calibration": {"slope": 1, "intercept": 0}}
    return Model.from_json(json.dumps(document | ({"check": check} if checks else {})))


@pytest.fixture
def scene():
    """Sky, with a gap that deepens from the top left corner to 100 rows at the right."""
    y, x = np.indices((400, 900))
    return {"image": np.full((400, 900, 3), SKY, np.uint8), "known": y >= x / 9}


def overlap(a, b):
    return (
        a.x < b.x + b.width
        and b.x < a.x + a.width
        and a.y < b.y + b.height
        and b.y < a.y + a.height
    )


def test_a_fill_that_is_as_good_as_predicted_keeps_its_crop(scene):
    result = panocrop.run(**scene, backend=Painter(Rect(0, 0, 0, 0)), model=model())
    assert (result.known_kept, result.doubts, result.notes) == (1, (), ())
    assert 0 < result.risk < 0.02


@pytest.mark.parametrize("options", [{}, {"aspect": 2.5}, {"shape": "ellipse"}])
def test_an_edge_moves_in_past_a_blot(scene, options):
    options = scene | options | {"backend": Painter()}
    unchecked, checked = (panocrop.run(**options, model=model(checks=c)) for c in (False, True))
    assert (unchecked.image[..., 0] == 255).any()
    shown = checked.image[checked.image[..., -1] > 0]
    assert (shown[:, :3] == SKY).all()
    assert (checked.image[..., 0] < 255).all()
    assert checked.image.shape[:2] == (checked.crop.height, checked.crop.width)
    assert 0.8 * unchecked.known_kept < checked.known_kept < unchecked.known_kept
    assert checked.meets_quality


def test_the_result_is_cut_from_the_fill_that_was_looked_at():
    image, wary = panorama(4), model(feature="fill_peak_sharpest", backend="patchmatch")
    document = json.loads(wary.to_json())
    document["check"]["stumps"][0]["threshold"] = 15
    result = panocrop.run(image, model=Model.from_json(json.dumps(document)), effort="fast")
    assert result.known_kept < result.analysis.best_crop().known_kept
    assert result.checked.best_crop() == result.crop
    assert result.filled_share > 0
    assert np.array_equal(result.image, result.analysis.fill(effort="fast")[result.crop.slices])


def test_a_fill_that_is_better_than_predicted_widens_the_crop(scene):
    document = json.loads(model(bias=0.0).to_json())
    document["check"]["bias"] = 9
    relieved = Model.from_json(json.dumps(document))
    result = panocrop.run(**scene, backend=Painter(Rect(0, 0, 0, 0)), model=relieved)
    assert result.analysis.best_crop().known_kept < 0.95
    assert result.known_kept == 1


@pytest.mark.parametrize("options", [{"warp": 50}, {"rotate": 1}])
def test_a_warp_or_a_turn_avoids_a_blot(scene, options):
    options = scene | options | {"backend": Painter()}
    unchecked, checked = (panocrop.run(**options, model=model(checks=c)) for c in (False, True))
    assert (unchecked.image[..., 0] > 200).any()
    assert (checked.image[..., 0] < 130).all()


@pytest.mark.parametrize(
    "options", [{"min_quality": 0}, {"crop": (200, 5, 700, 300)}, {"keep": [(0, 0, 900, 400)]}]
)
def test_a_blot_that_must_stay_is_doubted_in_the_results_pixels(scene, options):
    result = panocrop.run(**scene, backend=Painter(), model=model(), **options)
    y, x = np.argwhere(result.image[..., 0] == 255).mean(axis=0).astype(int)
    assert result.doubts[0].quality < 0.5 < result.risk <= 1
    assert any(overlap(doubt, Rect(x, y, 1, 1)) for doubt in result.doubts)
    assert all(overlap(doubt, Rect(x - 50, y - 50, 100, 100)) for doubt in result.doubts)
    assert "likely to look wrong at {},{},{},{} ".format(*result.doubts[0]) in result.notes[-1]
    assert result.analysis.doubts(result.image, result.crop) == result.doubts


def test_without_a_check_doubts_come_from_the_prediction(scene):
    unsure = model(bias=1.0, checks=False)
    result = panocrop.run(**scene, backend=Painter(), model=unsure, min_quality=0)
    assert [doubt.quality for doubt in result.doubts] == [pytest.approx(0.7311, abs=1e-3)] * 8
    assert not result.notes


def test_a_picture_that_is_not_the_crop_is_refused(scene):
    analysis = panocrop.analyze(**scene, backend=Painter(), model=model())
    with pytest.raises(OptionError, match="900x400 is not the area"):
        analysis.doubts(scene["image"], (0, 0, 10, 10))
    with pytest.raises(InputError, match="uint16"):
        analysis.doubts(scene["image"].astype(np.uint16))


def test_a_check_takes_only_features_of_a_finished_fill():
    with pytest.raises(ModelError, match='no feature "distance"'):
        model(feature="distance")


def test_the_command_reports_doubts_worst_first(tmp_path):
    path = save(tmp_path / "pano.png")
    printed = command("run", path, "--backend", "smooth", "--min-quality", 0, "--json")
    report = json.loads(printed.stdout)
    qualities = [doubt["quality"] for doubt in report["doubts"]]
    assert qualities == sorted(qualities)
    assert list(report["doubts"][0]) == ["x", "y", "width", "height", "quality"]
    assert "likely to look wrong" in report["notes"][0]
    assert f"({report['risk']:.0%} risk of a flaw)" in printed.stderr


def test_the_closing_message_says_where_to_look_only_if_that_is_needed(tmp_path):
    path = save(tmp_path / "pano.png")
    words = "run", path, "--backend", "smooth", "--overwrite"
    assert "needs a look" not in command(*words, "--min-quality", 1).stderr
    assert "needs a look at the top" in command(*words, "--crop", "0,0,250,60").stderr
    boxes = (0, 0, 10, 10), (40, 20, 20, 20), (90, 25, 10, 10), (45, 50, 10, 10)
    places = [panocrop.Doubt(*box, 0.5).where((100, 60)) for box in boxes]
    assert places == ["top left", "centre", "right", "bottom"]


def test_doubts_follow_a_result_that_is_scaled_down(tmp_path):
    path, options = save(tmp_path / "pano.png"), {"backend": "smooth", "min_quality": 0}
    whole = panocrop.run_file(path, tmp_path / "whole.png", **options)
    half = panocrop.run_file(path, tmp_path / "half.png", max_side=whole.crop.width // 2, **options)
    assert tuple(half.doubts[0]) == pytest.approx(np.divide(tuple(whole.doubts[0]), 2), abs=2)
    assert "at {},{},{},{} ".format(*half.doubts[0]) in half.notes[0]


def test_a_hole_of_little_weight_does_not_split_the_picture(scene):
    known = np.ones_like(scene["known"])
    known[150:250, 400:472] = False  # 2% of the picture, at a quality of 0.88.
    document = json.loads(model(bias=2.0, checks=False).to_json()) | {"min_quality": 0.9995}

    def crop(weight, **options):
        weighted = Model.from_json(json.dumps(document | {"hole_weight": weight}))
        analysis = panocrop.analyze(scene["image"], known=known, backend=Painter(), model=weighted)
        return analysis.best_crop(**options)

    assert crop(None).known_kept < 0.6
    assert crop(0.1).known_kept == 1
    assert 1 - crop(0.1).mean_quality == pytest.approx(0.1 * 0.02 * 0.1192, rel=1e-3)
    assert crop(0.1, min_quality=1).filled_share == 0


def test_the_corners_that_a_turn_fills_are_doubted():
    whole = panorama(2)[85:410, 20:975]
    result = panocrop.run(whole, rotate=8, min_quality=0)
    assert result.missing_share == 0 < result.filled_share
    assert "no_border" not in [note.kind for note in result.notes]
    for doubts in result.doubts, result.analysis.doubts(result.image, result.crop):
        assert doubts
        assert all(result.filled_mask[doubt.slices].any() for doubt in doubts)
