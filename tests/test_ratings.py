"""From photographs to sheets, and from their scores to a model with a check."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from panoramas import panorama, save
from scenery import LANDSCAPE
from scipy.special import expit
from typer.testing import CliRunner

from panocrop import Model, Rect, files
from panocrop.cli.ratings import app
from panocrop.features import FEATURES, FILL_FEATURES
from panocrop.training.examples import Examples
from panocrop.training.rated import stitches
from panocrop.training.rated.learning import POINTS, Rated, learn
from panocrop.training.rated.sheets import GUTTER, TILE
from panocrop.training.rated.stitches import Folders, Stitch
from panocrop.training.rated.table import REAL, Square, read_table, scored, shuffled, write_table
from panocrop.training.seams import with_seams
from panocrop.values.options import settled


def step(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def photos(tmp_path):
    """A reddish, a greenish and a bluish photograph."""
    for n in range(3):
        tinted = LANDSCAPE[::2, ::2] // 4
        tinted[..., n] += 128
        files.write(tmp_path / "photos" / f"{n}.png", tinted)
    return tmp_path / "photos"


def test_a_stitch_stays_what_the_shipped_ratings_take_it_for(tmp_path):
    files.write(tmp_path / "grey.png", np.full((600, 900, 3), 99, np.uint8))
    stitches = [Stitch.of(tmp_path / "grey.png", number) for number in (0, 1)]
    made = [(s.known.shape, int(s.known.sum()), s.crop) for s in stitches]
    assert made == [
        ((515, 773), 358498, Rect(x=11, y=15, width=761, height=454)),
        ((469, 633), 266351, Rect(x=0, y=0, width=633, height=469)),
    ]


def test_the_steps_lead_from_photographs_to_a_model(photos, tmp_path):
    table, sheets, ratings = tmp_path / "table.tsv", tmp_path / "sheets", tmp_path / "ratings.tsv"
    assert step("plan", photos, table, "--share", 3).exit_code == 0
    assert step("sheets", photos, table, sheets).exit_code == 0
    squares = read_table(table)

    # This rater sees only the sheets, and minds the squares that are red.
    size = TILE + GUTTER
    pages = np.array([files.read(path).pixels for path in sorted(sheets.iterdir())])
    colours = pages.reshape(-1, size, 5, size, 3).mean(axis=(1, 3)).reshape(-1, 3)[: len(squares)]
    ratings.write_text("".join(f"{n}\t2\n" for n in np.flatnonzero(colours.argmax(axis=1) == 0)))
    assert step("collect", table, ratings).exit_code == 0
    assert {(s.photograph, s.score) for s in read_table(table)} == {
        ("0.png", 2),
        ("1.png", 0),
        ("2.png", 0),
    }

    write_table(table, [s._replace(score=2 * (s.y < 50)) for s in squares], overwrite=True)
    model, plots = tmp_path / "model.json", tmp_path / "plots.png"
    assert step("train", photos, table, model, plots).exit_code == 0
    assert json.loads(Model.load(model).to_json())["scores"]["model"]["auc"] > 0.7

    files.write(photos / "0.png", LANDSCAPE, overwrite=True)
    assert "do not fit" in step("train", photos, table, model, plots).stderr


def test_a_real_panorama_is_rated_whole_and_cropped_beside_the_photographs(photos, tmp_path):
    table, real = tmp_path / "table.tsv", save(tmp_path / "real" / "pano.png", panorama(4))
    assert step("plan", photos, table, real, "--share", 0).exit_code == 0
    squares, gap = read_table(table), panorama(4)[..., 3] == 0
    assert {square[:2] for square in squares} == {("pano.png", REAL), ("pano.png", REAL - 1)}
    whole, cropped = (
        sum(gap[square.area.slices].sum() for square in squares if square.case == case)
        for case in (REAL, REAL - 1)
    )
    assert whole > 0.95 * gap.sum() > cropped
    assert "folder of panoramas" in step("sheets", photos, table, tmp_path / "sheets").stderr
    step("sheets", photos, table, tmp_path / "sheets", "--panoramas", real.parent)
    assert len(list((tmp_path / "sheets").iterdir())) == -(-len(squares) // 20)


def test_scores_are_never_paired_with_another_fill(photos, tmp_path, monkeypatch):
    table, model = tmp_path / "table.tsv", tmp_path / "model.json"
    squares = Stitch.of(photos / "0.png", 0).squares()
    write_table(table, [s._replace(score=2 * (s.y < 50)) for s in squares], overwrite=False)
    monkeypatch.setattr(stitches, "settled", lambda _: settled({"seed": 1}))
    for words in ("train", model, tmp_path / "plots.png"), ("sheets", tmp_path / "sheets"):
        result = step(words[0], photos, table, *words[1:])
        assert result.exit_code == 1
        assert "plan and rate a new table" in " ".join(result.stderr.split())
    assert not model.exists()


def test_the_shipped_ratings_are_of_the_shipped_filler(shared):
    squares = read_table(Path(__file__).parents[1] / "rust/panocrop/models/patchmatch-ratings.tsv")
    folders = Folders(shared / "photos/train", shared / "panoramas")
    for square in *squares[:: len(squares) // 3], squares[-1]:
        stitch = Stitch.of(folders.of(square), square.case)
        assert stitch.fill_hash == square.fill, "the filler has changed: rate and train again"


def test_passes_are_averaged_and_a_stray_line_is_named(tmp_path):
    squares = [Square("a.jpg", 0, "0123abcd", x, 0, 9, 9) for x in range(3)]
    first, second = tmp_path / "first", tmp_path / "second"
    first.write_text("0 2\n\n2\t1\tblur\n")
    second.write_text("0 1\n")
    scores = [square.score for square in scored(squares, [first, second])]
    assert [scores[row] for row in shuffled(3)] == [1.5, 0, 0.5]
    second.write_text("3 1\n")
    with pytest.raises(ValueError, match="'3 1' is not a number below 3"):
        scored(squares, [second])


def test_the_prediction_learns_what_it_can_see_and_the_check_the_rest():
    random, count = np.random.default_rng(0), 9 * len(FILL_FEATURES)
    before, after = (
        dict(zip(names, random.normal(size=(count, len(names))).T, strict=True))
        for names in (FEATURES, FILL_FEATURES)
    )
    odds = 2.5 * before["green_deviation"] + 2.5 * after["fill_ending"] - 2
    flawed = random.random(count) < expit(odds)
    before, after = ({n: np.float32(c[n]).repeat(POINTS) for n in c} for c in (before, after))
    scores = np.float32(2 * flawed).repeat(POINTS)
    groups = np.arange(len(scores)) // (10 * POINTS)
    examples = Examples(before, 700_000, groups, scores == 0, scores)
    model = learn(Rated(examples, replace(examples, columns=after))).model
    saved = json.loads(model.to_json())
    assert saved["check_scores"]["auc"] > saved["scores"]["model"]["auc"] + 0.08 > 0.8
    quality = model.predict(before)
    assert quality.mean() == pytest.approx(1 - flawed.mean(), abs=0.03)


def test_a_stitch_with_seams_has_steps_of_light_and_keeps_its_scene():
    grey = np.full((300, 480, 3), 120, np.uint8)
    steps = []
    for seed in range(6):
        picture, known = with_seams(grey, np.random.default_rng(seed))
        assert 0.65 < known.mean() < 0.95
        assert 50 < picture[known].min() < picture[known].max() < 220
        steps.append(abs(np.diff(picture[150, :, 1].astype(int)))[100:380].max())
    assert min(steps) < 8 < max(steps)  # Some are blended, and some pasted.
