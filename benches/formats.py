"""`panocrop run` on a large file of each common format, beside libvips merely copying that file.

Give it a photograph of 10 megapixels or more. Prints a Markdown table.
Processor time and peak memory are read on Linux only.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyvips
from scale import outline

from panocrop import files
from panocrop.arrays import Pixels, full_scale
from panocrop.files.display import as_rgb8

# The suffix, and libvips's options for the input and for its copy.
FORMATS = {
    "8-bit TIFF": (".tif", "[compression=lzw]", "[compression=deflate]"),
    "16-bit TIFF": (".tif", "[compression=lzw]", "[compression=deflate]"),
    "PNG": (".png", "[compression=3,filter=up]", "[compression=3,filter=up]"),
    "JPEG": (".jpg", "[Q=95]", "[Q=96,subsample_mode=off]"),
}

COPY = (
    "import pyvips, sys; "
    "pyvips.Image.new_from_file(sys.argv[1], access='sequential').write_to_file(sys.argv[2])"
)

# A child starts with its parent's peak as its own, so a small process in between measures it.
MEASURE = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
printed = subprocess.check_output(sys.argv[1:], text=True)
seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([seconds, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024, printed]))
"""


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_bytes: int
    printed: str


def cost(*words: object, runs: int) -> Cost:
    """That of the fastest of some runs of Python with these arguments."""
    command = [sys.executable, "-c", MEASURE, sys.executable, *map(str, words)]
    return min(Cost(*json.loads(subprocess.check_output(command))) for _ in range(runs))


def stitch(photo: Pixels, megapixels: float, name: str) -> pyvips.Image:
    """`photo` enlarged, inside a stitch's outline."""
    scale = (megapixels * 1e6 / photo[..., 0].size) ** 0.5
    deep = name == "16-bit TIFF"
    samples = photo * np.uint16(257) if deep else photo
    rgb = files.resized(samples, (round(photo.shape[0] * scale), round(photo.shape[1] * scale)))
    known = outline(rgb.shape, 0)[..., None]
    rgba = np.dstack([rgb, np.full(known.shape, full_scale(rgb), rgb.dtype)]) * known
    pixels = rgba[..., :3] if name == "JPEG" else rgba
    return pyvips.Image.new_from_array(pixels, interpretation="rgb16" if deep else "srgb")


def print_row(name: str, image: pyvips.Image, folder: Path, runs: int) -> None:
    suffix, storing, copying = FORMATS[name]
    source, copy, result = (folder / (stem + suffix) for stem in ("source", "copy", "result"))
    image.write_to_file(f"{source}{storing}")
    peer = cost("-c", COPY, source, f"{copy}{copying}", runs=runs)
    ours = cost(
        "-m", "panocrop", "run", source, "-o", result, "--json", "--quiet", "--overwrite", runs=runs
    )
    stages = json.loads(ours.printed)["seconds"]
    cells = (
        f"{ours.seconds:.1f} ({stages['read']:.1f}, {stages['write']:.1f})",
        f"{ours.seconds / peer.seconds:.2f}",
        f"{ours.processor_seconds / peer.processor_seconds:.2f}",
        f"{ours.processor_seconds / ours.seconds:.1f}",
        f"{result.stat().st_size / copy.stat().st_size:.2f}",
        f"{ours.peak_bytes / 1e9:.2f} GB",
    )
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--megapixels", type=float, default=50)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    photo = as_rgb8(files.read(arguments.photo).pixels)
    print(
        f"| {arguments.megapixels:g} megapixels | seconds (reading, writing) "
        "| time over the copy's | processor time over the copy's | cores busy "
        "| size over the copy's | peak memory |"
    )
    print("|---" * 7 + "|")
    for name in arguments.formats:
        with tempfile.TemporaryDirectory() as folder:
            print_row(name, stitch(photo, arguments.megapixels, name), Path(folder), arguments.runs)


if __name__ == "__main__":
    main()
