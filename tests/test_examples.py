import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from panoramas import load, panorama, photograph, program, save

cv2 = pytest.importorskip("cv2")

EXAMPLES = Path(__file__).parents[1] / "examples"


class PixelJudge:
    """Stands in for the perceptual judge: it minds any difference from the truth."""

    name = "pixels"

    def tokens(self, rgb):
        return np.float32([])

    def token_errors(self, filled, truth, truth_tokens):
        difference = cv2.absdiff(filled, truth).mean(axis=2, dtype=np.float32)
        return cv2.resize(difference, (16, 12), interpolation=cv2.INTER_AREA) / 40


def test_the_plug_in_installs_trains_and_runs(tmp_path, monkeypatch):
    pytest.importorskip("sklearn")
    from panocrop.training.photographs import train

    site, model = tmp_path / "site", tmp_path / "telea.json"
    install = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps"]
    install += ["--no-build-isolation", "--target", site, EXAMPLES / "opencv_backend"]
    subprocess.run(install, check=True)
    assert "panocrop-opencv" in program("backends", path=site).stdout

    monkeypatch.syspath_prepend(site)
    for number, part in enumerate(np.array_split(photograph(3), 3, axis=1)):
        save(tmp_path / "photos" / f"{number}.png", part.copy())
    trained = train(tmp_path / "photos", backend="telea", judge=PixelJudge(), cases=3)
    model.write_text(trained.model.to_json())

    input = save(tmp_path / "a.png")
    words = ["--backend", "telea", "--model", model, "--min-quality", "0.97", "--json"]
    report = json.loads(program("run", input, *words, path=site, check=True).stdout)
    assert report["filled_share"] > 0
    assert report["mean_quality"] >= 0.97
    assert load(report["output"])[..., 3].min() == 255


def test_the_stitcher_example_finishes_a_picture(tmp_path):
    scene = panorama(2)[..., :3]
    shots = [scene[85:380, 20:470], scene[120:415, 270:720], scene[95:390, 520:970]]
    photos = [save(tmp_path / f"{number}.png", shot.copy()) for number, shot in enumerate(shots)]
    subprocess.run(
        [sys.executable, EXAMPLES / "stitch.py", *photos, tmp_path / "a.png"], check=True
    )
    picture = load(tmp_path / "a.png")
    red, _, blue = picture[:20, 400:500].mean(axis=(0, 1))
    assert picture.shape[1] > 850
    assert blue > red + 30
    assert np.mean(picture.max(axis=2) < 3) < 0.001
