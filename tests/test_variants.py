"""Real files: one picture saved in 61 ways, and panoramas as people published them."""

import csv

import numpy as np
import pytest
from stitches import within

from panocrop import InputError, files, run_file
from panocrop._core import Call
from panocrop.pipeline.gap import scene_of
from panocrop.values.options import settled

REFUSALS = {
    "cmyk.jpg": "CMYK",
    "bad_empty.png": "empty",
    "bad_text.png": "not an image",
    "bad_truncated.jpg": "damaged",
    "bad_truncated.png": "damaged",
    "bad_truncated.tif": "damaged",
    "bad_transparent.png": "no known pixels",
    "bad_oversized.png": "200000x200000",
}

TINTED = ("lossy.webp", "alpha.avif", "alpha.heic")
"""Lossy coding left a line of another colour along their alpha, which goes with the gap."""


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def known_of(pixels, **options):
    return scene_of(pixels, settled(options), Call()).known


@pytest.mark.parametrize("name", REFUSALS)
def test_the_variants_that_cannot_be_used_are_refused(shared, tmp_path, name):
    with pytest.raises(InputError, match=REFUSALS[name]):
        run_file(shared / "variants" / name, tmp_path)
    assert not any(tmp_path.iterdir())


def test_every_other_variant_has_its_right_outcome(shared, tmp_path):
    folder = shared / "variants"
    clean = files.read(folder / "clean.png").pixels
    truth = clean[..., 3] == 255
    inside = ~within(~truth, 12)
    for row in table(folder / "expected.tsv"):
        name, outcome = row["file"], row["outcome"]
        if name in REFUSALS:
            continue
        before = files.read(folder / name)
        pixels = before.pixels
        if name.startswith("mask"):
            assert np.array_equal(known_of(clean[..., :3].copy(), known=pixels), truth), name
            continue
        known = known_of(pixels)
        if name in TINTED:
            assert known[~within(~truth, 2)].all(), name
        elif outcome.startswith("same mask") and "soft edge" not in row["differs"]:
            assert np.array_equal(known, truth), name
        if "pixels as clean" in outcome:
            assert np.array_equal(pixels[truth], clean[truth]), name
        if "quarter size" not in outcome:
            assert not (known & ~truth).any(), name
            assert known[inside].mean() > 0.995, name

        result = run_file(folder / name, tmp_path, backend="smooth", overwrite=True)
        after, area = files.read(result.output), result.crop.slices
        assert after.pixels.dtype == pixels.dtype, name
        error = np.abs(after.pixels[..., :3] - 1.0 * pixels[area][..., :3])[known[area]]
        assert error.mean() <= (1.5 if result.output.suffix == ".jpg" else 0), name
        if name.startswith("meta"):
            assert after.metadata.icc == before.metadata.icc, name
            assert "Zoë".encode() in after.metadata.exif, name
            assert b"LeftPixels>%d<" % (1350 + result.crop.x) in after.metadata.xmp, name


def test_the_borders_of_published_panoramas_are_found(shared):
    for row in table(shared / "panoramas" / "manifest.tsv"):
        if row["how_missing_is_marked"] != "alpha":
            known = known_of(files.read(shared / "panoramas" / row["file"]).pixels)
            excess = 100 * (1 - known.mean()) - float(row["missing_percent"])
            assert -0.5 < excess < 2.5, row["file"]
