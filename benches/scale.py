"""How sharpness and the time of a fill behave on large pictures. Prints two Markdown tables.

Give it photographs of 10 megapixels or more.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from fillers import FILLERS, timed
from measures import Fill

import panocrop
from panocrop import files
from panocrop.arrays import Mask, Pixels
from panocrop.files.display import as_rgb8, resized_mask
from panocrop.training.outlines import stitch_outline


def outline(shape: tuple[int, ...], seed: int) -> Mask:
    small = stitch_outline((1000, 1000 * shape[1] // shape[0]), np.random.default_rng(seed))
    return resized_mask(small, (shape[0], shape[1]))


def print_sharpness(paths: list[Path], fillers: list[str]) -> None:
    print(f"| Photograph | megapixels | {' | '.join(f'blurred, {name}' for name in fillers)} |")
    print("|---" * (2 + len(fillers)) + "|")
    for seed, path in enumerate(paths):
        truth = as_rgb8(files.read(path).pixels)
        known = outline(truth.shape, seed)
        fills = (FILLERS[name](truth * known[..., None], known) for name in fillers)
        blurred = (f"{Fill(truth, known, filled).blurred():.1%}" for filled in fills)
        print(f"| {path.stem} | {known.size / 1e6:.0f} | {' | '.join(blurred)} |")


def print_gaps(photo: Pixels) -> None:
    height, width = photo.shape[:2]
    y, x = np.ogrid[:height, :width]
    spacing = round((height * width / 4000) ** 0.5)
    gaps = {
        "a stitch's outline": ~outline(photo.shape, 0),
        "thin strips": (abs(y / height - 0.5) > 0.49) | (abs(x / width - 0.5) > 0.49),
        "deep corners": abs(x / width - 0.5) + abs(y / height - 0.5) > 0.65,
        "60% of the frame": np.hypot(x / width - 0.5, y / height - 0.5) > 0.357,
        "4,000 small holes": (x % spacing < 10) & (y % spacing < 10),
        "one small hole": np.hypot(x - width / 2, y - height / 2) < 40,
    }
    print(f"\n| Gap in {height * width / 1e6:.0f} megapixels | missing | seconds |\n|---|---|---|")
    for name, missing in gaps.items():
        seconds = min(timed(partial(panocrop.fill, photo, missing=missing))[1] for _ in range(2))
        print(f"| {name} | {missing.mean():.2%} | {seconds:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+")
    parser.add_argument("--fillers", nargs="+", choices=FILLERS, default=["normal", "paper"])
    arguments = parser.parse_args()
    print_sharpness(arguments.photos, arguments.fillers)
    print_gaps(as_rgb8(files.read(arguments.photos[0]).pixels))


if __name__ == "__main__":
    main()
