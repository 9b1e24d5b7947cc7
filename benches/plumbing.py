"""Each hand-written part of the files' plumbing, beside the library call that might replace it.

Give it a large photograph. Prints a Markdown table. It needs Linux, and the `formats` extra.
"""

import argparse
import base64
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import imagecodecs
import OpenImageIO
import tifffile

from panocrop import OutputError, files
from panocrop.arrays import Pixels
from panocrop.files import gateway, reading
from panocrop.files.codecs import libvips, openimageio
from panocrop.files.metadata import Text, carrying

RUNS, PATIENCE_SECONDS = 3, 10


def timed(work: Callable[[], object], written: Path | None = None) -> str:
    def once() -> tuple[float, float]:
        clock, processor = time.perf_counter(), time.process_time()
        work()
        return time.perf_counter() - clock, time.process_time() - processor

    seconds, processor = min(once() for _ in range(RUNS))
    size = f", {written.stat().st_size / 1e6:.1f} MB" if written else ""
    return f"{seconds:.3f} s ({processor:.3f} of processor){size}"


def png(photo: Pixels, folder: Path) -> tuple[str, str]:
    path, image = folder / "a.png", libvips.as_image(photo)
    ours = timed(lambda: files.write(path, photo, overwrite=True), path)
    return ours, timed(lambda: image.pngsave(path, compression=3, filter="up"), path)


def jpeg(photo: Pixels, folder: Path) -> tuple[str, str]:
    path, image = folder / "a.jpg", libvips.as_image(photo)
    ours = timed(lambda: files.write(path, photo, overwrite=True), path)
    return ours, timed(lambda: image.jpegsave(path, Q=96, subsample_mode="off"), path)


def tiff(photo: Pixels, folder: Path) -> tuple[str, str]:
    path = folder / "a.tif"
    options: dict[str, Any] = {"compressionargs": {"level": 2}, "predictor": True}
    ours = timed(lambda: files.write(path, photo, overwrite=True), path)
    return ours, timed(lambda: tifffile.imwrite(path, photo, compression="zlib", **options), path)


def jpeg_xl_header(photo: Pixels, folder: Path) -> tuple[str, str]:
    files.write(path := folder / "a.jxl", photo)
    ours = timed(lambda: reading.inspect(path))
    return ours, timed(lambda: OpenImageIO.ImageInput.open(str(path)))


def after_fork(photo: Pixels, folder: Path) -> tuple[str, str]:
    def child(afresh: bool) -> None:
        gateway._inherited_threads = afresh
        files.resized(photo, (100, 100))

    def outcome(afresh: bool) -> str:
        files.resized(photo, (200, 200))
        process = multiprocessing.get_context("fork").Process(target=child, args=[afresh])
        start = time.perf_counter()
        process.start()
        process.join(PATIENCE_SECONDS)
        seconds, hangs = time.perf_counter() - start, process.is_alive()
        process.kill()
        return "hangs" if hangs else f"{seconds:.1f} s"

    return outcome(True), outcome(False)


def full_disk(photo: Pixels, folder: Path) -> tuple[str, str]:
    small, path = photo[:100, :100].astype("float32"), folder / "a.exr"
    files.write(path, small)
    size, usual = path.stat().st_size, resource.getrlimit(resource.RLIMIT_FSIZE)

    def passes(short_by: int) -> bool:
        resource.setrlimit(resource.RLIMIT_FSIZE, (size - short_by, usual[1]))
        try:
            files.write(path, small, overwrite=True)
        except OutputError:
            return False
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        return True

    def outcome() -> str:
        return f"{sum(passes(2**power) for power in range(14))} of 14 cut files pass"

    ours = outcome()
    with patch.object(openimageio, "PROBE_BYTES", 0):
        return ours, outcome()


def prose(photo: Pixels, folder: Path) -> tuple[str, str]:
    preview = bytes(imagecodecs.jpeg8_encode(photo[::40, ::40].copy()))
    spellings = base64.encodebytes(preview), base64.a85encode(preview), preview.hex(" ").encode()

    def leaks(spelled: bytes) -> bool:
        metadata, path = files.Metadata(comments=(Text.comment(spelled),)), folder / "b.png"
        files.write(path, photo[:8, :8], metadata, overwrite=True)
        return spelled in path.read_bytes()

    def outcome() -> str:
        return f"{sum(map(leaks, spellings))} of {len(spellings)} previews in a comment leak"

    ours = outcome()
    with patch.object(carrying, "is_prose", lambda _: True):
        return ours, outcome()


PARTS = {
    "PNG strips joined into one stream, beside libvips": png,
    "JPEG bands joined at restart markers, beside libvips": jpeg,
    "TIFF strips, beside tifffile": tiff,
    "JPEG XL's header parsed, beside OpenImageIO": jpeg_xl_header,
    "A process for a codec after `fork`": after_fork,
    "The probe for a full disk": full_disk,
    "Telling words from data, beside the allow-list alone": prose,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path)
    photo = files.read(parser.parse_args().photo).pixels
    print(f"| {photo[..., 0].size / 1e6:.0f} megapixels | With it | Without |\n|---|---|---|")
    for name, measure in PARTS.items():
        with tempfile.TemporaryDirectory() as folder:
            print(f"| {name} | {' | '.join(measure(photo, Path(folder)))} |", flush=True)


if __name__ == "__main__":
    main()
