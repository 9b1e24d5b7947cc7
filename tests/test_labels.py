import json

import numpy as np
import pytest
from scenery import LANDSCAPE, command, outline
from scipy.special import expit, logit

import panocrop
from panocrop import Model, ModelError
from panocrop.backends import get_backend
from panocrop.features import FEATURES, PAPER_FEATURES, features_at
from panocrop.training.evaluation import auc
from panocrop.training.labels import label_header, read_labels
from panocrop.training.personal import learn
from panocrop.training.windows import missing_points


@pytest.fixture(scope="module")
def shipped():
    return get_backend("patchmatch").model


@pytest.fixture(scope="module")
def masks():
    return [outline(n) for n in range(6)]


@pytest.fixture(scope="module")
def rows(masks, shipped):
    """The features of a hundred squares in each of six panoramas."""
    random, size = np.random.default_rng(0), shipped.working_pixels
    points = [missing_points(known, 100, random) for known in masks]
    pairs = zip(masks, points, strict=True)
    parts = [features_at(LANDSCAPE, *pair, working_pixels=size) for pair in pairs]
    return np.rec.fromarrays(
        [np.hstack([p[name] for p in parts]) for name in FEATURES], names=FEATURES
    )


@pytest.fixture
def save(tmp_path, shipped):
    def save(rows, good, name="labels.json", **changes):
        labels = [
            {"good": bool(verdict), "picture": f"{n // 50}", "x": n, "y": 0, "values": row.tolist()}
            for n, (row, verdict) in enumerate(zip(rows, good, strict=True))
        ]
        document = label_header("patchmatch", shipped.working_pixels)
        document |= {"features": rows.dtype.names, "labels": labels}
        (tmp_path / name).write_text(json.dumps(document | changes))
        return tmp_path / name

    return save


def predict(model, rows):
    return model.predict({name: rows[name] for name in rows.dtype.names})


def rater(model, rows, leniency):
    """Sees what the model sees, but minds it more or less, and is not always consistent."""
    chance = expit(logit(predict(model, rows)) + leniency)
    return np.random.default_rng(0).random(len(rows)) < chance


def dislikes_depth(rows):
    depth = rows["distance"]
    return depth < np.median(depth)


def test_a_strict_and_a_lenient_rater_move_the_crops_apart(shipped, rows, save, masks):
    strict, lenient = (
        learn([save(rows[:300], rater(shipped, rows[:300], leniency))]).model
        for leniency in (-2, 1.5)
    )
    kept = [
        np.mean(
            [
                panocrop.analyze(LANDSCAPE, known=known, model=model).best_crop().known_kept
                for known in masks[3:]
            ]
        )
        for model in (strict, shipped, lenient)
    ]
    assert kept[0] + 0.005 < kept[1] < kept[2] - 0.005


def test_a_rater_who_agrees_changes_little(shipped, rows, save):
    adapted = learn([save(rows, rater(shipped, rows, 0))]).model
    assert np.abs(predict(adapted, rows) - predict(shipped, rows)).mean() < 0.05
    assert (adapted.min_quality, adapted.veto) == (shipped.min_quality, shipped.veto)


def test_adapting_learns_a_taste_that_the_model_lacks(shipped, rows, save):
    good = ~dislikes_depth(rows)
    adapted = learn([save(rows[:300], good[:300])]).model
    before, after = (auc(good[300:], predict(m, rows[300:])) for m in (shipped, adapted))
    assert after > 0.9 > before


def test_enough_labels_train_a_model_from_nothing(rows, save, tmp_path):
    good, path = dislikes_depth(rows), tmp_path / "mine.json"
    call = ["train", "--from-scratch", "-o", path, "--labels"]
    assert "from scratch needs 500" in command(*call, save(rows[:99], good[:99])).stderr
    assert command(*call, save(rows[:500], good[:500])).exit_code == 0
    assert auc(good[500:], predict(Model.load(path), rows[500:])) > 0.95


def test_labels_that_lack_newer_features_train_on_those_that_they_have(shipped, rows, save):
    good, in_another_order = dislikes_depth(rows), sorted(PAPER_FEATURES)
    old = save(rows[:250][in_another_order], good[:250], "old.json")
    both = [old, save(rows[250:500], good[250:500])]
    adapted, new = learn(both).model, learn(both, from_scratch=True).model
    assert (adapted.features, new.features) == (shipped.features, PAPER_FEATURES)
    before, *after = (auc(good[500:], predict(m, rows[500:])) for m in (shipped, adapted, new))
    assert min(after) > max(before, 0.9)


def test_a_few_labels_of_one_picture_are_enough_to_adapt(shipped, rows, save):
    adapted = learn([save(rows[:3], [False, True, False])]).model
    assert predict(adapted, rows[:3]).mean() < predict(shipped, rows[:3]).mean()


def test_a_square_saved_twice_counts_once(shipped, rows, save):
    first, second = save(rows[:2], [True, True]), save(rows[:3], [False, True, True], "later.json")
    examples = read_labels([first, second], "patchmatch", shipped.working_pixels)
    assert examples.good.tolist() == [False, True, True]
    np.testing.assert_array_equal(examples.rows, rows[:3].tolist())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"backend": "smooth"}, "backend 'smooth', not 'patchmatch'"),
        ({"version": 2}, "version 2"),
        ({"format": "panocrop-model"}, "not a label file"),
        ({"working_pixels": 5}, "another working size"),
        ({"features": ["distance"]}, "not a whole label file"),
        ({"labels": []}, "0 squares are good and 0 bad"),
        ({"labels": [{"good": True, "values": [1]}]}, "not a whole label file"),
        ({"labels": 7}, "not a whole label file"),
    ],
)
def test_an_unfit_label_file_is_explained(rows, save, changes, message):
    with pytest.raises(ModelError, match=message):
        learn([save(rows[:2], [True, False], **changes)])


def test_labels_of_one_class_are_refused(rows, save, tmp_path):
    result = command("train", "--labels", save(rows[:9], [True] * 9), "-o", tmp_path / "mine.json")
    assert result.exit_code == 1
    assert "9 squares are good and 0 bad; label some of each kind" in result.stderr
