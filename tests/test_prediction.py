"""The shipped models, and the pipeline that they steer."""

import csv
import json
from itertools import groupby
from operator import itemgetter

import numpy as np
import pytest
from panoramas import load, panorama, unchecked_model
from scenery import LANDSCAPE, outline
from scipy.ndimage import distance_transform_edt

import panocrop
from panocrop.backends import get_backend
from panocrop.features import PAPER_FEATURES, features_at, restriction_regions
from panocrop.training.evaluation import auc
from panocrop.training.windows import missing_points, window, window_side

BACKENDS = ["patchmatch", "paper", "smooth"]


@pytest.mark.parametrize(
    ("backend", "floor"), [("patchmatch", 0.72), ("paper", 0.73), ("smooth", 0.82)]
)
def test_a_shipped_model_finds_the_fills_that_stray_from_the_truth(backend, floor):
    """It must do so better than the distance from the border does. No model has seen this picture.

    The floors are just under what the models reach. A fill may stray and still look right.
    """
    random, windows = np.random.default_rng(0), []
    for known in map(outline, range(16)):
        analysis = panocrop.analyze(LANDSCAPE, known=known, backend=backend)
        error = np.abs(analysis.fill(effort="fast").astype(int) - LANDSCAPE).mean(axis=2)
        maps = np.dstack([error, analysis.quality, -distance_transform_edt(~known)])
        areas = [window(x, y, window_side(known)) for x, y in missing_points(known, 60, random)]
        windows += [maps[area][~known[area]].mean(axis=0) for area in areas]
    error, quality, nearness = np.transpose(windows)
    good = error < np.quantile(error, 0.7)
    assert auc(good, quality) > max(floor, auc(good, nearness) + 0.05)


@pytest.mark.parametrize(
    ("backend", "floor"), [("patchmatch", 0.82), ("paper", 0.81), ("smooth", 0.88)]
)
def test_a_shipped_model_found_the_flaws_that_its_training_held_out(backend, floor):
    scores = json.loads(get_backend(backend).model.to_json())["scores"]
    assert scores["model"]["auc"] > max(floor, scores["distance_alone"]["auc"] + 0.1)


def test_the_default_model_finds_the_flaws_of_real_stitches(shared):
    good, predicted = [], []
    with (shared / "ratings/squares.tsv").open() as table:
        for name, squares in groupby(csv.DictReader(table, delimiter="\t"), itemgetter("file")):
            known = load((shared / "ratings" / name).with_suffix(".png"))[..., 0] > 0
            quality = panocrop.analyze(load(shared / "panoramas" / name), known=known).quality
            for square in squares:
                area = panocrop.Rect(*(int(square[key]) for key in ("x", "y", "width", "height")))
                good.append(int(square["first"]) + int(square["second"]) < 3)
                predicted.append(quality[area.slices][~known[area.slices]].mean())
    assert auc(np.array(good), np.array(predicted)) > 0.84


def test_the_paper_model_is_the_papers():
    model = get_backend("paper").model
    assert (model.features, len(model.features), model.veto) == (PAPER_FEATURES, 23, None)
    assert len(json.loads(model.to_json())["stumps"]) == 32


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_map_is_the_model_applied_to_the_features_that_training_sees(backend):
    image = panorama(2)
    analysis = panocrop.analyze(image, backend=backend)
    y, x = np.argwhere(~analysis.known)[::97].T
    model = analysis.model
    columns = features_at(image, analysis.known, np.c_[x, y], working_pixels=model.working_pixels)
    assert np.allclose(analysis.quality[y, x], model.predict(columns), atol=1e-6)
    assert (analysis.quality[analysis.known] == 1).all()


def test_open_sky_is_predicted_to_fill_better_than_things_that_the_border_cuts():
    random = np.random.default_rng(0)
    image = np.full((400, 900, 3), (120, 160, 220), np.uint8)
    y, x = np.indices(image.shape[:2])
    for middle in range(540, 860, 45):
        image[np.hypot(x - middle, y - random.integers(70, 110)) < 28] = random.integers(
            256, size=3
        )
    known = np.ones(image.shape[:2], bool)
    known[:80] = False
    loss = 1 - panocrop.analyze(image, known=known).quality
    assert loss[:80, 50:300].mean() < 0.01 < 0.1 < loss[:80, 560:820].mean()


def test_regions_are_known_tiles_and_belong_to_the_tiles_of_the_gap():
    image = panorama(4)
    known = np.ones(image.shape[:2], bool)
    known[:, :48] = False
    columns, rows, regions = restriction_regions(image, known, working_pixels=700_000)
    assert {tile % columns for tile in regions} >= {0, 1, 2}
    assert len(regions) <= 4 * rows
    assert all(len(tiles) >= 32 and (tiles % columns).min() >= 3 for tiles in regions.values())


def test_without_a_check_the_stages_one_by_one_give_what_run_gives():
    image, model = panorama(4), unchecked_model()
    result = panocrop.run(image, aspect=3, model=model)
    analysis = panocrop.analyze(image, model=model)
    crop = analysis.best_crop(aspect=3)
    assert crop == result.crop
    assert np.array_equal(analysis.fill(crop), result.image)


def test_the_figures_of_a_run_are_those_of_its_quality():
    result = panocrop.run(panorama(4), aspect=3)
    analysis, crop = result.analysis, result.crop
    assert result.quality[crop.slices].mean(dtype=float) == pytest.approx(crop.mean_quality)
    assert result.quality[crop.slices].mean(dtype=float) >= analysis.model.min_quality - 1e-6


def test_threshold_one_fills_nothing_and_the_default_keeps_more():
    image = panorama(4)
    strict = panocrop.run(image, min_quality=1)
    assert np.array_equal(strict.image, image[strict.conservative.slices])
    assert panocrop.run(image).known_kept > strict.known_kept + 0.05


def test_the_same_picture_at_twice_the_size_gets_nearly_the_same_crop():
    image = panorama(1)
    small = panocrop.analyze(image).best_crop()
    large = panocrop.analyze(image.repeat(2, axis=0).repeat(2, axis=1)).best_crop()
    for side, whole in ("x", 1), ("width", 1), ("y", 0), ("height", 0):
        assert abs(getattr(large, side) / 2 - getattr(small, side)) < 0.04 * image.shape[whole]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "cannot read"),
        (b"", "not JSON"),
        (b"\x89PNG\r\n", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"{}", "its format"),
        (b'{"format": "panocrop-model", "version": 99}', "version 99"),
        (b'{"format": "panocrop-model", "version": 1}', "missing field"),
    ],
)
def test_a_broken_model_file_is_named_with_its_fault(tmp_path, content, words):
    path = tmp_path / "mine.json"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(panocrop.ModelError, match=f"mine.json.*{words}"):
        panocrop.run(panorama(), model=path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_model_file_opens_however_an_editor_saved_it(tmp_path, encoding):
    model = get_backend("paper").model
    (tmp_path / "model.json").write_text(model.to_json(), encoding, newline="\r\n")
    assert panocrop.Model.load(tmp_path / "model.json") == model


def test_a_model_of_another_backend_is_refused():
    with pytest.raises(panocrop.ModelError, match="'paper', not 'patchmatch'"):
        panocrop.run(panorama(), model=get_backend("paper").model)


def test_every_stitched_panorama_comes_out_whole_and_keeps_its_known_pixels(shared):
    paths = sorted((shared / "panoramas").glob("hugin_*"))
    assert paths
    for path in paths:
        image = load(path)
        result = panocrop.run(image, effort="fast")
        inside, kept = result.crop.slices, result.known[result.crop.slices]
        assert (result.image[..., 3] == np.iinfo(image.dtype).max).all(), path.name
        assert np.array_equal(result.image[kept], image[inside][kept]), path.name
        assert kept.sum() >= result.conservative.width * result.conservative.height, path.name
