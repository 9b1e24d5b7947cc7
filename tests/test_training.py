import json
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from scenery import LANDSCAPE, command, outline
from scipy.ndimage import binary_fill_holes
from scipy.special import expit

import panocrop
from panocrop import InputError, Model, files
from panocrop.features import FEATURES, PAPER_FEATURES
from panocrop.training import boosting
from panocrop.training.calibration import Sigmoid, platt
from panocrop.training.cases import list_cases
from panocrop.training.evaluation import Evaluation
from panocrop.training.examples import Examples
from panocrop.training.fitting import export, fit
from panocrop.training.outlines import stitch_outline, with_holes
from panocrop.training.photographs import train
from panocrop.training.recipes import BEST, PAPER
from panocrop.training.resample import area, resample
from panocrop.training.trials import Examiner
from panocrop.training.windows import missing_points
from panocrop.values.calls import Token

QUICK = replace(BEST, stumps=range(10, 41, 10))


class PixelJudge:
    """Minds any difference from the truth, needs no weights, and counts its calls."""

    name = "pixels"

    def __init__(self, *_):
        self.calls = []

    def tokens(self, rgb):
        self.calls.append("truth")
        return np.float32([6 / 255])

    def token_errors(self, filled, truth, truth_tokens):
        self.calls.append("fill")
        difference = np.abs(filled.astype(int) - truth).mean(axis=2)
        return resample(difference, (12, 16), area) * truth_tokens


@pytest.fixture
def photos(tmp_path):
    for n, part in enumerate(np.array_split(LANDSCAPE, 3, axis=1)):
        files.write(tmp_path / "photos" / f"{n}.png", np.ascontiguousarray(part[::2]))
    return tmp_path / "photos"


def quick_model(photos, **options):
    defaults = {"backend": "smooth", "recipe": QUICK, "cases": 2, "judge": PixelJudge()}
    return train(photos, **defaults | options).model


def named(rows):
    return dict(zip(FEATURES, np.float32(rows).T, strict=True))


def table(count=3000, signal=1.0):
    """The error rises with the distance and falls with the entropy of red; the rest is noise."""
    random = np.random.default_rng(0)
    columns = named(random.normal(size=(count, len(FEATURES))))
    cause = signal * (0.4 * columns["distance"] - 0.6 * columns["red_entropy"])
    errors = np.exp(cause + random.normal(-1.7, 0.4, count)).astype(np.float32)
    return Examples(columns, 700_000, np.arange(count) % 20, errors <= 0.3, errors)


def exported(total, examples):
    evaluation = Evaluation(examples, examples.good * 0.5, {})
    header = {"backend": "smooth", "min_quality": 0.99, "veto": None}
    return export(total, Sigmoid(2.0, -1.0), evaluation, header, {}).model


def on_the_thresholds(total, examples):
    """Rows with a value on, just under and just over each threshold."""
    rows = examples.rows[: 3 * len(total.stumps)].copy()
    for three, stump in zip(np.split(rows, len(total.stumps)), total.stumps, strict=True):
        nearest = np.float32(stump.threshold)
        towards = np.float32([-np.inf, nearest, np.inf])
        three[:, examples.features.index(stump.feature)] = np.nextafter(nearest, towards)
    return np.vstack([rows, examples.rows])


def test_rust_scores_equal_the_regressors():
    examples = table()
    regressor = boosting.fit_regressor(examples, 60, 0.2)
    total = boosting.from_regressor(regressor, FEATURES)
    model, rows = exported(total, examples), on_the_thresholds(total, examples)
    np.testing.assert_allclose(model.scores(named(rows)), regressor.predict(rows), atol=1e-12)
    np.testing.assert_allclose(model.predict(named(rows)), expit(2 * regressor.predict(rows) - 1))
    np.testing.assert_allclose(model.scores(examples.columns), total.scores(examples))


def test_a_model_takes_features_by_name_and_names_those_that_it_lacks():
    examples = table(200)
    model = exported(boosting.gentle_adaboost(examples, 5), examples)
    backwards = dict(reversed(examples.columns.items()))
    np.testing.assert_array_equal(model.predict(backwards), model.predict(examples.columns))
    del backwards["distance"]
    with pytest.raises(InputError, match=r"needs the values of distance$"):
        model.predict(backwards)


def test_rust_scores_equal_the_trees_of_gentle_adaboost():
    examples = table(600)
    labels, scores, trees = 2.0 * examples.good - 1, np.zeros(len(examples)), []
    for _ in range(12):
        trees.append(boosting.fit_tree(examples.rows, labels, np.exp(-labels * scores)))
        scores += trees[-1].predict(examples.rows)
    total = boosting.gentle_adaboost(examples, len(trees))
    rows = on_the_thresholds(total, examples)
    expected = sum(tree.predict(rows) for tree in trees)
    np.testing.assert_allclose(exported(total, examples).scores(named(rows)), expected, atol=1e-9)


def test_a_fitted_model_is_calibrated_and_beats_the_distance():
    trained = fit(table(), replace(BEST, stumps=range(10, 201, 10)), backend="patchmatch")
    saved = json.loads(trained.model.to_json())
    scores = saved["scores"]
    assert scores["model"]["auc"] > 0.88 > 0.78 > scores["distance_alone"]["auc"] > 0.65
    assert scores["model"]["calibration_error"] < 0.03
    assert 10 < len(saved["stumps"]) < 200
    chosen = scores["auc_by_stumps"][str(len(saved["stumps"]))]
    assert chosen == pytest.approx(max(scores["auc_by_stumps"].values()), abs=0.001)


def test_the_papers_recipe_is_the_papers():
    model = fit(table(400), PAPER, backend="paper").model
    assert (model.features, model.veto) == (PAPER_FEATURES, None)
    assert len(json.loads(model.to_json())["stumps"]) == 32


def test_scores_are_not_won_by_recognising_a_photograph():
    examples, random = table(signal=0), np.random.default_rng(1)
    groups = np.arange(len(examples)) % 60
    errors = random.uniform(0.1, 0.5, 60).astype(np.float32)[groups]
    rows = random.normal(size=(60, len(FEATURES))).astype(np.float32)[groups]
    examples = replace(
        examples, columns=named(rows), groups=groups, errors=errors, good=errors < 0.3
    )
    trained = fit(examples, QUICK, backend="smooth")
    assert trained.evaluation.scores()["model"]["auc"] < 0.7
    assert (np.sum(examples.folds(0), axis=0) == 1).all()


def test_platt_finds_the_sigmoid_and_never_turns_it_round():
    random = np.random.default_rng(0)
    scores = random.normal(size=20_000)
    good = random.random(len(scores)) < expit(3 * scores + 1)
    assert platt(scores, good) == pytest.approx((3, 1), abs=0.15)
    assert platt(-scores, good)(scores) == pytest.approx(good.mean(), abs=0.01)


def test_one_class_is_refused():
    with pytest.raises(InputError, match="all 100 windows were judged good"):
        fit(replace(table(100), good=np.ones(100, bool)), QUICK, backend="smooth")


@pytest.mark.parametrize("seed", range(12))
def test_an_outline_spans_the_frame_and_misses_a_usual_share(seed):
    random = np.random.default_rng(seed)
    known = stitch_outline((150, 240), random)
    assert 0.069 < 1 - known.mean() < 0.301
    assert all(side.any() for side in (known[:4], known[-4:], known[:, :4], known[:, -4:]))
    holed = with_holes(known, random)
    assert 0.9 * known.sum() < holed.sum() < known.sum()


def test_holes_are_interior():
    holed = with_holes(np.ones((150, 240), bool), np.random.default_rng(0))
    assert binary_fill_holes(holed).all()
    assert not holed.all()


def test_points_are_spread_evenly_over_the_missing_pixels():
    known = np.ones((10, 10), bool)
    known[0, :9] = known[5, 5] = False
    x, y = missing_points(known, 3000, np.random.default_rng(0)).T
    assert not known[y, x].any()
    assert np.mean(y == 5) == pytest.approx(0.1, abs=0.02)


def test_more_cases_leave_the_first_ones_as_they_were(photos):
    few, many = (list_cases(photos, count=count, seed=3) for count in (2, 5))
    assert few == [case for case in many if case.number < 2]
    assert len({case.known((60, 90)).tobytes() for case in many}) == len(many)
    assert len({case.view.picture().tobytes() for case in many}) == 6


def test_own_outlines_are_used_beside_the_generated_ones(photos, tmp_path):
    own_outline = np.full((60, 90), 255, np.uint8)
    own_outline[:20] = 0
    files.write(tmp_path / "outlines" / "top.png", own_outline)
    cases = list_cases(photos, count=8, seed=0, outlines=tmp_path / "outlines")
    own = [np.array_equal(case.known((60, 90)), own_outline > 0) for case in cases]
    assert 0 < sum(own) < len(own)


def test_a_window_is_rated_by_its_missing_pixels_alone(photos):
    (trial,) = Examiner("smooth", PixelJudge()).trials(list_cases(photos, count=1, seed=0)[:1])
    examples = replace(trial, error=np.where(trial.known, 0.0, 0.31)).examples(700_000)
    assert examples.errors == pytest.approx(0.31)
    assert not examples.good.any()


def test_the_seed_alone_decides_the_model(photos, tmp_path):
    model = quick_model(photos, threads=1)
    assert model == quick_model(photos, threads=3, cache=tmp_path / "cache")
    assert model != quick_model(photos, seed=1)
    assert str(tmp_path) not in model.to_json()


def test_the_cache_spares_the_judge_all_it_has_seen(photos, tmp_path):
    def calls(**options):
        judge = PixelJudge()
        quick_model(photos, judge=judge, cache=tmp_path / "cache", **options)
        return judge.calls.count("truth"), judge.calls.count("fill")

    assert calls(cases=3) == (6, 9)
    assert calls(cases=4) == (0, 3)
    assert calls(backend="patchmatch") == (0, 6)
    for path in (tmp_path / "cache").iterdir():
        path.write_bytes(path.read_bytes()[:50])
    assert calls() == (6, 6)


def test_a_failure_on_one_thread_stops_the_others(photos, monkeypatch):
    first, second = list_cases(photos, count=2, seed=0)[:2]
    judging, cancelled = Event(), Event()

    class Watched(Token):
        def cancel(self):
            super().cancel()
            cancelled.set()

    class Stuck(PixelJudge):
        def tokens(self, rgb):
            if np.array_equal(rgb, first.view.picture()):
                judging.wait(20)
                raise KeyboardInterrupt
            judging.set()
            cancelled.wait(20)
            return super().tokens(rgb)

    monkeypatch.setattr("panocrop.training.trials.Token", Watched)
    judge = Stuck()
    with pytest.raises(KeyboardInterrupt):
        Examiner("smooth", judge).map(id, [first, second], threads=2)
    assert judge.calls == ["truth"]


def test_a_bad_photograph_stops_the_run_before_any_judging(photos):
    files.write(photos / "z.png", np.zeros((80, 80, 4), np.uint8))
    judge = PixelJudge()
    with pytest.raises(InputError, match=r"z\.png has transparent parts"):
        quick_model(photos, judge=judge)
    assert not judge.calls


def test_the_command_writes_a_model_that_crops(photos, tmp_path, monkeypatch):
    monkeypatch.setattr("panocrop.training.photographs.Judge", PixelJudge)
    path, plots = tmp_path / "model.json", tmp_path / "plots.png"
    call = ["train", photos, "-o", path, "--backend", "smooth", "--cases", 2, "--plots", plots]
    result = command(*call, "--min-quality", 0.98, "--veto", 0)
    assert result.exit_code == 0, result.output
    assert "distance alone" in result.stdout
    assert files.read(plots).pixels.std() > 10
    model = Model.load(path)
    assert (model.backend, model.min_quality, model.veto) == ("smooth", 0.98, None)
    known = outline(0)
    assert panocrop.run(LANDSCAPE, known=known, backend="smooth", model=model).filled_share > 0
    assert "--overwrite" in command(*call).stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ([], 2, "either a folder"),
        (["absent"], 1, "give a folder of pictures"),
        (["."], 1, "holds no pictures"),
        (["photos", "--backend", "nothing"], 2, "no backend 'nothing'"),
        (["photos", "--min-quality", "2"], 2, "quality"),
        (["photos", "--plots", "a.txt"], 2, ".png"),
        (["photos", "--from-scratch"], 2, "go with --labels"),
        (["photos", "--judge", "photos"], 1, "judge's weights"),
    ],
)
def test_a_wrong_call_gets_one_line(photos, monkeypatch, arguments, code, message):
    monkeypatch.chdir(photos.parent)
    result = command("train", "-o", "model.json", *arguments)
    assert (result.exit_code, result.stderr.count("\n")) == (code, 1)
    assert message in result.stderr
    assert list(photos.parent.iterdir()) == [photos]
