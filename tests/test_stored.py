"""What users stored with a release keeps its meaning. See stored/README.md."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from panoramas import load, panorama
from scipy.ndimage import binary_dilation

import panocrop
from panocrop import Model
from panocrop.features import FEATURES, features_at, fill_features_at
from panocrop.training.evaluation import auc
from panocrop.training.personal import learn

STORED = Path(__file__).parent / "stored"
MODEL, LABELS = STORED / "model.json", STORED / "labels.json"
CRATE = Path(__file__).parents[1] / "rust/panocrop/src"

# The modules whose constants shape the features whose names match. They overlap.
SHAPED_BY = {
    ".": "working_image/original.rs",
    "^(?!fill_|network_)": "quality/features.rs",
    "^(red|green|blue|orientation|contour|line|edge|region)_": "quality/segments.rs regions/*",
    "^(orientation|contour|line|edge)_": "math/edges.rs",
    "^(near_|far_|strip_|facing)": "quality/border.rs",
    "^(near|far|draft|wide_draft)_": "quality/means.rs",
    "^(rim|band|picture)_": "quality/rim.rs quality/detail.rs",
    "^(draft|wide_draft)_": "quality/drafts.rs",
    "^drafted_": "quality/draft_detail.rs",
    "^(drafted|fill)_": "quality/finished.rs quality/detail.rs math/diffuse.rs",
    "^network_": "quality/network/*",
    "draft": "fill/*.rs regions/* math/diffuse.rs",
}


def sample(shrink):
    """The sample's colours and mask. The mask is given, so finding the gap plays no part."""
    pixels = panorama(shrink)
    return np.ascontiguousarray(pixels[..., :3]), pixels[..., 3] == 255


@pytest.fixture(scope="module")
def labels():
    """The values of each stored feature in the squares, and the verdicts."""
    document = json.loads(LABELS.read_text("utf-8"))
    rows = np.float32([label["values"] for label in document["labels"]])
    columns = dict(zip(document["features"], rows.T, strict=True))
    return columns, np.array([label["good"] for label in document["labels"]])


def measure(shrink, points):
    """Every feature by name. The picture's middle stands in for a fill, as fillers change."""
    image, known = sample(shrink)
    filled = np.where(known[..., None], image, np.roll(image, len(image) // 2, axis=0)[:, ::-1])
    before = features_at(image, known, points, working_pixels=700_000)
    after = fill_features_at(filled, known, points, frame=known.shape[::-1], working_pixels=700_000)
    return before | after


def frozen_in(path, mark):
    return re.findall(rf"const (\w+):.*{mark}", path.read_text("utf-8"))


def suspects(moved):
    """The frozen constants that shape all of these features, and so can have moved them all."""
    each = [
        {
            path
            for pattern, modules in SHAPED_BY.items()
            if re.search(pattern, name)
            for module in modules.split()
            for path in CRATE.glob(module)
        }
        for name in moved
    ]
    lines = []
    for path in sorted(set.intersection(*each)):
        wholly = "quality" in path.parts or path.name == "draft.rs"
        if names := frozen_in(path, "" if wholly else "// Frozen"):
            lines.append(f"{path.relative_to(CRATE).as_posix()}: {', '.join(names)}")
    return lines


@pytest.mark.parametrize("name", ["large", "small"])
def test_every_feature_keeps_its_meaning(name):
    golden = json.loads((STORED / "features.json").read_text("utf-8"))[name]
    measured = measure(golden["shrink"], golden["points"])
    assert measured.keys() == golden["values"].keys(), "add a new feature's values to the file"
    moved = [
        name
        for name, then in golden["values"].items()
        if not np.allclose(measured[name], then, 1e-4, 1e-5)
    ]
    assert not moved, (
        f"{', '.join(moved)} moved. Look at the code and constants that they share:\n"
        + "\n".join(suspects(moved))
    )


def test_the_features_that_moved_point_to_their_constants():
    assert "math/edges.rs: ORIENTATIONS, WEAK, STRONG" in suspects(["line_mean"])
    assert "fill/usage.rs: CELL" in suspects(["draft_cost", "drafted_line"])
    assert not any("fill/" in line for line in suspects(["drafted_line", "fill_line"]))
    reached = {line.partition(":")[0] for name in FEATURES for line in suspects([name])}
    marked = (path for path in CRATE.rglob("*.rs") if frozen_in(path, "// Frozen"))
    assert {path.relative_to(CRATE).as_posix() for path in marked} <= reached


def test_a_stored_model_opens_whole():
    assert json.loads(Model.load(MODEL).to_json()) == json.loads(MODEL.read_text("utf-8"))


def test_a_stored_model_predicts_the_same_map():
    image, known = sample(4)
    quality = panocrop.analyze(image, known=known, model=MODEL).quality
    np.testing.assert_allclose(quality, np.load(STORED / "quality.npz")["quality"], atol=1e-5)


def test_stored_labels_adapt_a_stored_model_as_they_did(labels):
    columns, _ = labels
    then, now = Model.load(STORED / "adapted.json"), learn([LABELS], model=MODEL).model
    assert (now.features, now.min_quality, now.veto) == (then.features, then.min_quality, then.veto)
    np.testing.assert_allclose(now.predict(columns), then.predict(columns), atol=1e-4)


def test_stored_labels_adapt_the_shipped_model(labels):
    image, known = sample(4)
    points = [(label["x"], label["y"]) for label in json.loads(LABELS.read_text("utf-8"))["labels"]]
    columns = features_at(image, known, points, working_pixels=700_000)
    model, good = learn([LABELS]).model, labels[1]
    quality = model.predict(columns)
    assert auc(good, quality) > 0.8
    assert quality.mean() == pytest.approx(good.mean(), abs=0.15)


def replayed(name, tmp_path):
    edits = STORED / "edits" / f"{name}.edits.json"
    text = edits.read_text("utf-8")
    stored = json.loads(text.replace(', "edges": {}', ""))  # That is the default.
    assert json.loads(panocrop.Edits.load(edits).to_json()) == stored
    return panocrop.run_file(edits.with_name("picture.png"), tmp_path / "out.png", edits=edits)


@pytest.mark.parametrize("name", ["cut", "turned"])
def test_stored_edits_show_the_same_picture_and_make_up_the_same_pixels(name, tmp_path):
    report, then = replayed(name, tmp_path), load(STORED / "edits" / f"{name}.png")
    assert np.array_equal(report.filled_mask, then[..., 3] == 0)
    # Resampling mixes fill, which changes between releases, into the pixels beside it. That fill
    # may lie just beyond the result.
    apart = ~binary_dilation(report.filled_mask, np.ones((9, 9)), border_value=name == "turned")
    assert np.array_equal(load(report.output)[apart], then[apart])


def test_stored_edits_of_a_warp_still_warp_remove_and_trim(tmp_path):
    report = replayed("warped", tmp_path)
    picture = load(STORED / "edits" / "picture.png")
    whole = panocrop.run(picture, warp=50, min_quality=1, subjects=False)
    same = (load(report.output) == whole.image[5:, 15:]).all(axis=2)
    assert same[~binary_dilation(report.filled_mask)].all()
    assert 80 < np.count_nonzero(~same) < 150  # A disc with a radius of 6.
