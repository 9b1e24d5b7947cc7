"""Each feature of `run` through each way of calling it, on a small and a large JPEG.

Give it a photograph of 6 megapixels or more. Prints a Markdown table of times over that of libvips
copying the file in a new process. It runs on Linux only.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import timeit
from pathlib import Path
from typing import Any

from formats import COPY, FORMATS, RUN, Case, cost, stitch

import panocrop
from panocrop import files
from panocrop.arrays import Pixels
from panocrop.files.display import as_rgb8

SIZES = Case("JPEG", 2, runs=3), Case("JPEG", 30, runs=1)
BATCH = 4
FEATURES: tuple[dict[str, Any], ...] = (
    {},
    {"aspect": 1},
    {"warp": 25},
    {"warp": 50},
    {"warp": 100},
    {"rotate": 3},
    {"warp": 50, "rotate": 3},
    {"straighten": True},
    {"effort": "fast"},
    {"effort": "best"},
    {"shape": "ellipse"},
    {"shape": "polygon"},
    {"extend": 30},
    {"faces": True},
)
NOT_IN_JSON = {"shape", "extend", "faces"}
"""The crate takes these otherwise, or lacks them."""

CRATE = "cargo", "bench", "--locked", "--quiet", "-p", "panocrop-benches", "--bench", "run", "--"


def flags(options: dict[str, Any]) -> list[str]:
    return [f"--{name}" + f"={value}" * (value is not True) for name, value in options.items()]


def column(case: Case, photo: Pixels, folder: Path) -> list[str]:
    """For each feature, the times of the crate, arrays, the command, and one file of a batch."""
    suffix, storing, copying = FORMATS[case.format]
    source, raw, batch = folder / f"source{suffix}", folder / "raw", folder / "batch"
    stitch(photo, case).write_to_file(f"{source}{storing}")
    pixels = files.read(source).pixels
    pixels.tofile(raw)
    batch.mkdir()
    for number in range(BATCH):
        shutil.copy(source, batch / f"{number}{suffix}")
    peer = cost("-c", COPY, source, f"{folder / 'copy'}{suffix}{copying}", runs=5).seconds

    def in_crate(options: dict[str, Any]) -> float:
        words = [*CRATE, *map(str, (raw, *pixels.shape[1::-1])), json.dumps(options)]
        return min(float(subprocess.check_output(words)) for _ in range(case.runs))

    def cell(options: dict[str, Any]) -> str:
        words = "-o", f"{folder}/results/", "--overwrite", *flags(options)
        times = (
            None if NOT_IN_JSON & options.keys() else in_crate(options),
            min(timeit.repeat(lambda: panocrop.run(pixels, **options), number=1, repeat=case.runs)),
            cost(*RUN, source, *words, runs=case.runs).seconds,
            cost(*RUN, batch, *words).seconds / BATCH,
        )
        return " | ".join(f"{seconds / peer:.1f}" if seconds else "" for seconds in times)

    print(f"Copying {case.megapixels:g} MP takes {peer:.2f} s.", flush=True)
    return [cell(options) for options in FEATURES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path)
    photo, columns = as_rgb8(files.read(parser.parse_args().photo).pixels), []
    for case in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            columns.append(column(case, photo, Path(folder)))
    heads = (f"{case.megapixels:g} MP: crate | Arrays | Command | Batch" for case in SIZES)
    print(f"\n| Option | {' | '.join(heads)} |\n{'|---' * (1 + 4 * len(SIZES))}|")
    for options, *cells in zip(FEATURES, *columns, strict=True):
        name = f"`{' '.join(flags(options)).replace('=', ' ')}`" if options else "None"
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
