"""The crate and the package give the same bytes."""

import hashlib
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from panoramas import load, panorama, photograph, unchecked_model

import panocrop
from panocrop._core import Call
from panocrop.pipeline.gap import scene_of
from panocrop.values.options import settled

PROGRAM = ["cargo", "run", "--quiet", "--locked", "-p", "panocrop", "--example", "parity", "--"]
STORED = Path(__file__).parent / "stored" / "edits"

pytestmark = pytest.mark.skipif(not shutil.which("cargo"), reason="needs Rust")


def sphere():
    image = panorama()[:100, :200].copy()
    image[:12] = 0
    return image


PICTURES = {
    "alpha": panorama,
    "black": lambda: np.where(panorama()[..., 3:] > 250, panorama()[..., :3], 0),
    "whole": photograph,
    "sphere": sphere,
    "12-bit": lambda: (panorama() * (4095 / 255)).round().astype("<u2"),
    "linear": lambda: ((panorama() / 255) ** (2.2, 2.2, 2.2, 1) * (9, 9, 9, 1)).astype("<f4"),
}


def noisy_mask(size, polarity):
    """An object, marked in greys as a JPEG would leave it."""
    marked = np.zeros(size, bool)
    marked[50:66, 100:130] = True
    noise = np.random.default_rng(0).integers(0, 20, (*size, 3))
    return np.where((marked ^ (polarity == "known"))[..., None], 255 - noise, noise).astype("u1")


def by_the_crate(image, *masks, **case):
    height, width, channels = image.shape
    layout = {"width": width, "height": height, "channels": channels, "samples": image.dtype.name}
    return subprocess.run(
        [*PROGRAM, json.dumps(layout | case)],
        input=b"".join(array.tobytes() for array in (image, *masks)),
        cwd=Path(__file__).parents[1],
        stdout=subprocess.PIPE,
        check=True,
    ).stdout


@pytest.mark.parametrize(
    ("call", "name", "mask", "options"),
    [
        ("run", "alpha", None, {}),
        ("run", "alpha", None, {"shape": "ellipse"}),
        ("run", "whole", None, {"shape": "l"}),  # The best L is a rectangle, and still has alpha.
        ("run", "alpha", None, {"wrap": True}),
        ("run", "alpha", "missing", {}),
        ("run", "black", "missing", {}),
        ("run", "alpha", "known", {"shape": "l"}),
        ("run", "alpha", None, {"warp": 50, "min_quality": 0.9999}),
        ("run", "alpha", None, {"rotate": -3, "aspect": 2, "effort": "fast", "seed": 4}),
        ("run", "12-bit", None, {"rotate": 2, "warp": 30}),
        ("run", "linear", None, {}),
        ("fill", "alpha", "missing", {"grow": 2}),
        ("fill", "sphere", None, {"wrap": True}),
        ("fill", "12-bit", None, {}),
        ("run", "alpha", "missing", {"extend": [40, 5, 0, 5], "aspect": 1.5, "min_quality": 0.9}),
        ("fill", "whole", None, {"extend": "sphere", "wrap": True, "effort": "fast"}),
    ],
)
def test_the_crate_gives_the_bytes_of_the_package(call, name, mask, options):
    image = PICTURES[name]()
    masks = {mask: noisy_mask(image.shape[:2], mask)} if mask else {}
    if call == "run":
        result = panocrop.run(image, **masks, **options)
        assert (result.crop.mesh is not None) == ("warp" in options or "rotate" in options)
        effort = {name: options[name] for name in ("effort", "seed") if name in options}
        staged = panocrop.run(image, model=unchecked_model(), **masks, **options)
        assert np.array_equal(staged.analysis.fill(staged.crop, **effort), staged.image)
        ours = result.image.tobytes() + result.filled_mask.tobytes()
    else:
        ours = panocrop.fill(image, **masks, **options).tobytes()
    settings = options | {"subjects": True}  # The crate reads them as it does old edits.
    assert by_the_crate(image, *masks.values(), call=call, mask=mask, settings=settings) == ours


@pytest.mark.parametrize("deep", [False, True])
@pytest.mark.parametrize("name", ["cut", "turned", "warped"])
def test_the_crate_replays_edits_as_the_package_does(name, deep, tmp_path):
    image, edits = load(STORED / "picture.png"), panocrop.Edits.load(STORED / f"{name}.edits.json")
    if deep:
        image = image * np.uint16(16)
        fresh = panocrop.Edits.begin(scene_of(image, settled({}), Call()), settled({}))
        edits = edits.changed(picture=fresh.picture)
    panocrop.files.write(tmp_path / "in.tif", image)
    report = panocrop.run_file(tmp_path / "in.tif", edits=edits)
    ours = load(report.output).tobytes() + report.filled_mask.tobytes()
    assert by_the_crate(image, call="run", edits=edits.to_json()) == ours


@pytest.mark.parametrize("name", ["alpha", "12-bit", "linear"])
def test_edits_tell_their_picture_by_the_hash_of_its_bytes(name):
    image = PICTURES[name]()
    edits = panocrop.Edits.begin(scene_of(image, settled({}), Call()), settled({}))
    assert edits.picture["sha256"] == hashlib.sha256(image.tobytes()).hexdigest()
