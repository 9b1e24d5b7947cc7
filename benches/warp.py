"""What a warp costs beside a plain run, and how well tilts are found. Prints Markdown tables."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from formats import RUN, cost
from scipy.ndimage import rotate

import panocrop
from panocrop import files
from panocrop.arrays import Pixels
from panocrop.files.display import as_rgb8

WARP = ("--warp", "50")
MOST_TILT, CLOSE = 6.0, 0.5  # In degrees.


def seconds(path: Path, *options: str) -> float:
    """The processor's, for one run that writes a TIFF."""
    with tempfile.TemporaryDirectory() as folder:
        return cost(*RUN, path, "-o", Path(folder, "result.tif"), *options).processor_seconds


def print_times(panoramas: list[Path]) -> None:
    ratios = [seconds(path, *WARP) / seconds(path) for path in panoramas]
    print("| Panoramas | time over a plain run, mean | worst |\n|---|---|---|")
    print(f"| {len(ratios)} | {np.mean(ratios):.2f} | {max(ratios):.2f} |")


def tilted(photo: Pixels, degrees: float) -> Pixels:
    """The largest part of `photo` in its own proportions that is whole after a turn."""
    size, angle = np.array(photo.shape[:2]), np.radians(abs(degrees))
    share = np.min(size / (size * np.cos(angle) + size[::-1] * np.sin(angle)))
    top, left = (size * (1 - share) / 2 + 2).astype(int)
    turned: Pixels = rotate(photo, degrees, reshape=False, order=1)[top:-top, left:-left]
    return turned


def print_tilts(photos: list[Path]) -> None:
    """Every photograph is taken to be level, so its own tilt counts as an error."""
    tilts = np.random.default_rng(0).uniform(-MOST_TILT, MOST_TILT, len(photos))
    found = []
    for path, tilt in zip(photos, tilts, strict=True):
        analysis = panocrop.analyze(tilted(as_rgb8(files.read(path).pixels), tilt), border="none")
        found.append(analysis.best_crop(straighten=True, min_quality=1).angle)
    errors = np.abs(tilts + np.array(found, float))
    counts = np.isnan(errors), errors <= CLOSE, errors <= 2 * CLOSE, errors > abs(tilts) + CLOSE
    print("| Photographs | left alone | within 0.5° | within 1° | made worse by over 0.5° |")
    print("|---" * 5 + "|")
    print(f"| {len(photos)} | {' | '.join(str(np.sum(count)) for count in counts)} |")


def main() -> None:
    tables = {"times": print_times, "tilts": print_tilts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("pictures", type=Path, nargs="+")
    arguments = parser.parse_args()
    tables[arguments.table](arguments.pictures)


if __name__ == "__main__":
    main()
