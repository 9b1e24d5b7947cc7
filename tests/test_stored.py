"""What users stored with release 0.1.0 keeps its meaning. See stored/README.md."""

import json
from pathlib import Path

import numpy as np
import pytest
from panoramas import panorama

import panocrop
from panocrop import Model
from panocrop.features import FEATURES, FILL_FEATURES, features_at, fill_features_at
from panocrop.training.evaluation import auc
from panocrop.training.personal import learn

STORED = Path(__file__).parent / "stored"
MODEL, LABELS = STORED / "model.json", STORED / "labels.json"


def sample(shrink):
    """The sample's colours and mask. The mask is given, so finding the gap plays no part."""
    pixels = panorama(shrink)
    return np.ascontiguousarray(pixels[..., :3]), pixels[..., 3] == 255


def columns(rows, names):
    return rows[:, [FEATURES.index(name) for name in names]]


@pytest.fixture(scope="module")
def labels():
    """The names of the stored features, their values in each square, and the verdicts."""
    document = json.loads(LABELS.read_text())
    rows = np.float32([label["values"] for label in document["labels"]])
    return document["features"], rows, np.array([label["good"] for label in document["labels"]])


def measure(shrink, points):
    """Every feature by name. The picture's middle stands in for a fill, as fillers change."""
    image, known = sample(shrink)
    filled = np.where(known[..., None], image, np.roll(image, len(image) // 2, axis=0)[:, ::-1])
    before = features_at(image, known, points, working_pixels=700_000)
    after = fill_features_at(filled, known, points, frame=known.shape[::-1], working_pixels=700_000)
    return dict(zip(FEATURES + FILL_FEATURES, np.hstack([before, after]).T, strict=True))


@pytest.mark.parametrize("name", ["large", "small"])
def test_every_feature_keeps_its_meaning(name):
    golden = json.loads((STORED / "features.json").read_text())[name]
    measured = measure(golden["shrink"], golden["points"])
    assert measured.keys() == golden["values"].keys(), "add a new feature's values to the file"
    for feature, values in golden["values"].items():
        np.testing.assert_allclose(measured[feature], values, 1e-4, 1e-5, err_msg=feature)


def test_a_stored_model_opens_whole():
    assert json.loads(Model.load(MODEL).to_json()) == json.loads(MODEL.read_text())


def test_a_stored_model_predicts_the_same_map():
    image, known = sample(4)
    quality = panocrop.analyze(image, known=known, model=MODEL).quality
    np.testing.assert_allclose(quality, np.load(STORED / "quality.npz")["quality"], atol=1e-5)


def test_stored_labels_adapt_a_stored_model_as_they_did(labels):
    names, rows, _ = labels
    then, now = Model.load(STORED / "adapted.json"), learn([LABELS], model=MODEL).model
    assert (now.features, now.min_quality, now.veto) == (then.features, then.min_quality, then.veto)
    rows = rows[:, [names.index(name) for name in now.features]]
    np.testing.assert_allclose(now.predict(rows), then.predict(rows), atol=1e-4)


def test_stored_labels_adapt_the_shipped_model(labels):
    image, known = sample(4)
    points = [(label["x"], label["y"]) for label in json.loads(LABELS.read_text())["labels"]]
    rows = features_at(image, known, points, working_pixels=700_000)
    model, good = learn([LABELS]).model, labels[2]
    quality = model.predict(columns(rows, model.features))
    assert auc(good, quality) > 0.8
    assert quality.mean() == pytest.approx(good.mean(), abs=0.15)
