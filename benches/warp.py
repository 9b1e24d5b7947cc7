"""What a warp costs beside a plain run, and how well tilts are found. Prints Markdown tables.

Peak memory is read on Linux only.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from scale import MEASURE, RUN, stitched
from scipy.ndimage import rotate

import panocrop
from panocrop import files
from panocrop.arrays import Pixels
from panocrop.files.display import as_rgb8

WARP = ("--warp", "50")
MOST_TILT, CLOSE = 6.0, 0.5  # In degrees.


def cost(path: Path, *options: str) -> tuple[float, int]:
    """The processor's seconds and the peak bytes of one run, which writes a TIFF."""
    with tempfile.TemporaryDirectory() as folder:
        command = [*RUN, str(path), "--output", str(Path(folder, "result.tif")), *options]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        peak = int(subprocess.check_output([sys.executable, "-c", MEASURE, *command]))
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, peak


def print_times(panoramas: list[Path]) -> None:
    ratios = [cost(path, *WARP)[0] / cost(path)[0] for path in panoramas]
    print("| Panoramas | time over a plain run, mean | worst |\n|---|---|---|")
    print(f"| {len(ratios)} | {np.mean(ratios):.2f} | {max(ratios):.2f} |")


def print_large(photos: list[Path]) -> None:
    print("| 100 megapixels | time over a plain run | peak memory |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "panorama.tif")
        files.write(path, stitched(as_rgb8(files.read(photos[0]).pixels), 100))
        costs = {words: cost(path, *words) for words in ((), WARP, (*WARP, "--rotate", "2"))}
    for words, (seconds, peak) in costs.items():
        print(f"| run {' '.join(words)} | {seconds / costs[()][0]:.2f} | {peak / 1e9:.2f} GB |")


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
    tables = {"times": print_times, "large": print_large, "tilts": print_tilts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("pictures", type=Path, nargs="+")
    arguments = parser.parse_args()
    tables[arguments.table](arguments.pictures)


if __name__ == "__main__":
    main()
