"""`panocrop run` on files of each common format and size, beside libvips merely copying them.

Give it a photograph of 10 megapixels or more. Prints a Markdown table. It runs on Linux only.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyvips
from scale import outline

from panocrop import files
from panocrop.arrays import Pixels, black_and_white, full_scale
from panocrop.files.display import as_rgb8

# The suffix, and libvips's options for the input and for its copy.
FORMATS = {
    "JPEG": (".jpg", "[Q=95]", "[Q=96,subsample_mode=off]"),
    "PNG": (".png", "[compression=3,filter=up]", "[compression=3,filter=up]"),
    "TIFF": (".tif", "[compression=lzw,bigtiff]", "[compression=deflate,bigtiff]"),
}


class Case(NamedTuple):
    format: str
    megapixels: float
    bits: int = 8
    flags: tuple[str, ...] = ("",)
    """Each makes a row."""
    runs: int = 2
    gigabytes: float = 0
    """For `ulimit -d`, if there is to be one."""


USUAL = (
    Case("JPEG", 1.6, runs=20),
    Case("JPEG", 51, runs=8),
    Case("PNG", 50, runs=3),
    Case("TIFF", 50),
    Case("TIFF", 50, bits=16, runs=1),
    Case("TIFF", 100, flags=("", "--warp 50", "--warp 50 --rotate 3"), runs=1),
)
HUGE = (
    Case("TIFF", 960, gigabytes=2),
    Case("TIFF", 960, flags=("--warp 50",), runs=1, gigabytes=2),
    Case("TIFF", 500, bits=16, runs=1, gigabytes=2),
)

RUN = "-m", "panocrop", "run", "--quiet"
COPY = (
    "import numpy, pyvips, sys; "
    "pyvips.Image.new_from_file(sys.argv[1], access='sequential').write_to_file(sys.argv[2])"
)

# A child starts with its parent's peak as its own, so a small process in between measures it.
MEASURE = """
import json, os, resource, subprocess, sys, time
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
if limit := int(sys.argv[1]):
    resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
start = time.perf_counter()
printed = subprocess.check_output(sys.argv[2:], text=True)
seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([seconds, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024, printed]))
"""


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_bytes: int
    printed: str


def cost(*words: object, runs: int = 1, gigabytes: float = 0) -> Cost:
    """That of the fastest of some runs of Python with these arguments."""
    limit = round(gigabytes * 1e9)
    command = [sys.executable, "-c", MEASURE, *map(str, [limit, sys.executable, *words])]
    return min(Cost(*json.loads(subprocess.check_output(command))) for _ in range(runs))


def stitch(photo: Pixels, case: Case) -> pyvips.Image:
    """`photo` resized, inside a stitch's outline. It is made as it is written."""
    scale = (case.megapixels * 1e6 / photo[..., 0].size) ** 0.5
    samples, space = (photo * np.uint16(257), "rgb16") if case.bits == 16 else (photo, "srgb")
    rgb = pyvips.Image.new_from_array(samples, interpretation=space).resize(scale, kernel="cubic")
    small = pyvips.Image.new_from_array(black_and_white(outline(photo.shape, 0)))
    known = small.resize(scale, kernel="linear") > 127
    pixels = rgb if case.format == "JPEG" else rgb.bandjoin(full_scale(samples))
    return known.ifthenelse(pixels, 0).copy(interpretation=space)


def print_rows(case: Case, photo: Pixels, folder: Path) -> None:
    suffix, storing, copying = FORMATS[case.format]
    source, copy, result = (folder / (stem + suffix) for stem in ("source", "copy", "result"))
    stitch(photo, case).write_to_file(f"{source}{storing}")
    measured = partial(cost, gigabytes=case.gigabytes)
    copier = "-c", COPY, source, f"{copy}{copying}"
    for flags in case.flags:
        command = *RUN, source, "-o", result, "--json", "--overwrite", *flags.split()
        # They take turns, so that a slow spell of the machine slows both.
        turns = [(measured(*copier), measured(*command)) for _ in range(case.runs)]
        peer, ours = map(min, zip(*turns, strict=True))
        stages = json.loads(ours.printed)["seconds"]
        name = (
            f"{case.megapixels:g} MP of {'16-bit ' * (case.bits == 16)}{case.format}",
            flags and f"`{flags}`",
            f"under `ulimit -d` of {case.gigabytes:g} GB" if case.gigabytes else "",
        )
        cells = (
            ", ".join(filter(None, name)),
            f"{ours.seconds:.1f} ({stages['read']:.1f}, {stages['write']:.1f})",
            f"{ours.seconds / peer.seconds:.2f}",
            f"{ours.processor_seconds / peer.processor_seconds:.2f}",
            f"{result.stat().st_size / copy.stat().st_size:.2f}",
            f"{ours.peak_bytes / 1e9:.2f} GB",
        )
        print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path)
    parser.add_argument(
        "--huge", action="store_true", help="the gigapixel rows instead; they need 15 GB in TMPDIR"
    )
    arguments = parser.parse_args()
    photo = as_rgb8(files.read(arguments.photo).pixels)
    print(
        "| File | Seconds (reading, writing) | Time over the copy's "
        "| Processor time over the copy's | Size over the copy's | Peak memory |"
    )
    print("|---" * 6 + "|")
    for case in HUGE if arguments.huge else USUAL:
        with tempfile.TemporaryDirectory() as folder:
            print_rows(case, photo, Path(folder))


if __name__ == "__main__":
    main()
