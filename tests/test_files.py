"""Reading and writing pixels, and refusing what cannot be read or written."""

import errno
import os
import re
import struct
import subprocess
import sys
import time
import zlib
from pathlib import Path

import numpy as np
import pytest
import pyvips
import tifftools
from stitches import KNOWN, RGBA, SCENE, as_type, opened, save

from panocrop import InputError, OutputError, arrays, files, run_file
from panocrop.files import gateway, limits, reading, scratch

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


def retagged(path, **values):
    info = tifftools.read_tiff(path)
    for name, value in values.items():
        info["ifds"][0]["tags"][int(tifftools.Tag[name])] = {"datatype": 3, "data": [value]}
    tifftools.write_tiff(info, path, allowExisting=True)
    return path


def python(source, *arguments):
    command = [sys.executable, "-c", source, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.png", {"interlace": True}),
        ("a.tif", {"compression": "lzw"}),
        ("a.tif", {"tile": True, "tile_width": 64, "tile_height": 64}),
        ("a.tif", {"bigtiff": True}),
        ("a.tif", {"pyramid": True, "tile": True}),
        ("a.tif", {"premultiply": True}),
        ("a.webp", {"lossless": True, "exact": True}),
        ("A.PNG", {"suffix": ".png"}),
        ("really_png.jpg", {"suffix": ".png"}),
        ("no_extension", {"suffix": ".tif"}),
        ("Été à 東京 [v2] pano.png", {}),
        ("a,1.tif", {}),
        ("pano.png[1]", {"suffix": ".png"}),
    ],
)
def test_however_it_is_stored_or_named_the_pixels_are_the_same(
    tmp_path, monkeypatch, name, options
):
    monkeypatch.setattr(arrays, "STRIP_BYTES", 7000)
    assert np.array_equal(files.read(save(tmp_path / name, **options)).pixels, RGBA)


@pytest.mark.parametrize("suffix", [".png", ".tif"])
def test_bytes_and_open_files_are_read(tmp_path, suffix):
    path = save(tmp_path / f"a{suffix}")
    with path.open("rb") as file:
        for given in file, path.read_bytes(), bytearray(path.read_bytes()):
            assert np.array_equal(files.read(given).pixels, RGBA)
    with pytest.raises(InputError, match=r"^the data given: not an image"):
        files.read(b"words")
    with path.open() as text, pytest.raises(InputError, match="a binary file"):
        files.read(text)


def test_a_palette_is_expanded(tmp_path):
    pixels = files.read(save(tmp_path / "a.png", palette=True)).pixels
    assert np.array_equal(pixels[..., 3] == 255, KNOWN)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize("channels", [[0, 3], [0, 1, 2, 3]])
def test_premultiplied_alpha_is_undone(tmp_path, dtype, channels):
    stored = as_type(np.full((8, 8, 4), (40, 40, 40, 102), np.uint8)[..., channels], dtype)
    files.write(tmp_path / "a.tif", stored)
    pixels = files.read(retagged(tmp_path / "a.tif", ExtraSamples=1)).pixels
    assert pixels[..., 0] == pytest.approx(as_type(np.full((8, 8), 100), dtype), rel=0.011)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("suffix", [".tif", ".jpg", ".png"])
def test_pictures_are_read_and_written_upright(tmp_path, monkeypatch, orientation, suffix):
    monkeypatch.setattr(arrays, "STRIP_BYTES", 7000)
    path = save(tmp_path / f"a{suffix}", SCENE, fields={"orientation": orientation})
    picture = files.read(path)
    assert np.array_equal(picture.pixels, opened(path).autorot().numpy())
    files.write(tmp_path / f"b{suffix}", picture.pixels, picture.metadata)
    assert (
        np.abs(opened(tmp_path / f"b{suffix}").autorot().numpy() - 1.0 * picture.pixels).max() < 9
    )


@pytest.mark.parametrize("channels", [[0], [0, 3], [0, 1, 2], [0, 1, 2, 3]])
@pytest.mark.parametrize(
    ("suffix", "dtype"),
    [
        (".png", "uint8"),
        (".png", "uint16"),
        (".tif", "uint8"),
        (".tif", "uint16"),
        (".tif", "float32"),
    ],
)
def test_depth_and_channels_are_kept_exactly(tmp_path, monkeypatch, suffix, dtype, channels):
    monkeypatch.setattr(arrays, "STRIP_BYTES", 7000)
    pixels = as_type(RGBA[..., channels], dtype)
    pixels[..., 0] = pixels[..., 0] * 8 if dtype == "float32" else pixels[..., 0] ^ 5
    assert files.write(tmp_path / f"a{suffix}", pixels) == ()
    again = files.read(tmp_path / f"a{suffix}").pixels
    assert again.dtype == dtype
    assert np.array_equal(again, pixels)
    assert np.array_equal(np.atleast_3d(opened(tmp_path / f"a{suffix}").numpy()), pixels)


def test_a_png_written_in_strips_is_one_sound_stream_on_any_number_of_threads(tmp_path):
    pixels = np.tile(SCENE, (8, 4, 1))
    for threads in 1, 3:
        files.write(tmp_path / f"{threads}.png", pixels, threads=threads)
    data = (tmp_path / "1.png").read_bytes()
    assert data == (tmp_path / "3.png").read_bytes()
    parts = [
        data[at.end() :][: int.from_bytes(at[1])] for at in re.finditer(b"(?s)(....)IDAT", data)
    ]
    assert len(parts) > 2
    assert len(zlib.decompress(b"".join(parts))) == pixels.nbytes + len(pixels)


@pytest.mark.parametrize("suffix", [".webp", ".avif"])
def test_webp_and_avif_are_lossless_even_under_transparency(tmp_path, suffix):
    pixels = np.dstack([SCENE, RGBA[..., 3]])
    files.write(tmp_path / f"a{suffix}", pixels)
    assert np.array_equal(files.read(tmp_path / f"a{suffix}").pixels, pixels)


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_jpeg_drops_an_opaque_alpha_and_says_when_it_drops_bits(tmp_path, dtype):
    opaque = np.dstack([SCENE, RGBA[..., 3] | 255])
    notes = files.write(tmp_path / "a.jpg", as_type(opaque, dtype))
    assert np.abs(files.read(tmp_path / "a.jpg").pixels - 1.0 * SCENE).mean() < 1.5
    assert ["8 of the 16 bits" in note for note in notes] == [True] * (dtype == "uint16")


@pytest.mark.parametrize(
    ("name", "pixels", "message"),
    [
        ("a.png", as_type(SCENE, "float32"), "PNG cannot hold float samples; write TIFF"),
        ("a.webp", as_type(SCENE, "uint16"), "WebP cannot hold 16-bit samples; write PNG"),
        ("a.jpg", RGBA, "JPEG cannot hold transparency; write PNG"),
        ("a.jpg", np.zeros((1, 65_501), np.uint8), "JPEG cannot hold 65501x1 pixels"),
        ("a.webp", np.zeros((16_384, 1), np.uint8), "WebP cannot hold 1x16384 pixels"),
        ("a.exr", SCENE, "OpenEXR cannot hold 8-bit samples; write PNG"),
        ("a.bmp", SCENE, r"must end in one of \.png, \.tif"),
    ],
)
def test_a_format_that_cannot_hold_the_picture_is_refused(tmp_path, name, pixels, message):
    with pytest.raises(OutputError, match=message):
        files.write(tmp_path / name, pixels)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("start", "message"),
    [
        (b"", "the file is empty"),
        (b"Hello, world\n", "not an image"),
        (b"gimp xcf", "cannot read GIMP files; save it as TIFF"),
        (b"8BPS\0\1", "Photoshop file is damaged"),
        (b"\x89PNG\r\n\x1a\nnonsense", "damaged"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, start, message):
    (tmp_path / "a.png").write_bytes(start)
    with pytest.raises(InputError, match=rf"a\.png: .*{message}"):
        files.read(tmp_path / "a.png")


def test_what_is_no_picture_file_is_named(tmp_path):
    for path, message in [
        (tmp_path / "absent.png", "no such file"),
        (tmp_path, "not a file"),
        (save(tmp_path / "a.dng", suffix=".tif"), "camera raw"),
    ]:
        with pytest.raises(InputError, match=message):
            files.read(path)


def test_unusable_samples_are_named(tmp_path):
    image = pyvips.Image.new_from_array(RGBA)
    for odd, suffix, message in [
        (image.copy(interpretation="cmyk"), ".jpg", "CMYK"),
        (image.copy(interpretation="cmyk"), ".tif", "CMYK"),
        (image.copy(interpretation="b-w"), ".tif", "4 channels"),
        (image[0].cast("double").copy(interpretation="b-w"), ".tif", "64-bit samples"),
    ]:
        (tmp_path / "a").write_bytes(odd.write_to_buffer(suffix))
        with pytest.raises(InputError, match=message):
            files.read(tmp_path / "a")


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".tif", ".webp", ".avif"])
@pytest.mark.parametrize("share", [0.3, 0.9])
def test_a_truncated_file_is_refused_in_one_line(tmp_path, suffix, share):
    path = save(tmp_path / f"a{suffix}", SCENE)
    if suffix == ".tif":
        tifftools.write_tiff(tifftools.read_tiff(path), path, allowExisting=True, ifdsFirst=True)
    os.truncate(path, int(path.stat().st_size * share))
    with pytest.raises(InputError, match=r"^[^\n]*damaged or truncated[^\n]*$"):
        files.read(path)


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".tif", ".gif", ".avif"])
def test_a_damaged_file_is_not_held_open(tmp_path, suffix):
    path = save(tmp_path / f"a{suffix}", SCENE)
    os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(InputError) as _kept_with_its_traceback:
        files.read(path)
    if sys.platform == "linux":
        assert path not in [link.resolve() for link in Path("/proc/self/fd").iterdir()]
    path.unlink()


def claiming(path, width, height):
    """A small PNG whose header claims another size."""
    data = bytearray(save(path).read_bytes())
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    return path


def test_too_many_pixels_are_refused_from_the_header(tmp_path):
    with pytest.raises(InputError, match=r"200000x200000 .* 2,500,000,000 pixels.*--max-pixels"):
        files.read(claiming(tmp_path / "a.png", 200_000, 200_000))
    assert files.read(save(tmp_path / "b.png"), max_pixels=KNOWN.size).pixels.shape == RGBA.shape
    with pytest.raises(InputError, match="240x120"):
        files.read(tmp_path / "b.png", max_pixels=KNOWN.size - 1)


def test_more_than_the_memory_is_refused_from_the_header(tmp_path):
    side = 900_000
    assert limits.available_memory() < side * side
    with pytest.raises(InputError, match=r"needs about .* GB of memory"):
        files.read(claiming(tmp_path / "a.png", side, side), max_pixels=side * side)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the address space")
def test_a_limit_on_the_address_space_counts(tmp_path):
    source = """
import resource, sys
from panocrop import files
resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
files.read(sys.argv[1])
"""
    assert (
        "needs about 3.80 GB" in python(source, claiming(tmp_path / "a.png", 20_000, 20_000)).stderr
    )


@pytest.mark.parametrize(
    ("output", "options", "shape"),
    [
        ("b.avif", {}, (9000, 9000)),
        ("b.webp", {}, (9000, 9000)),
        ("b.png", {"shape": "ellipse"}, (20_000, 20_000)),
        ("b.png", {"wrap": True}, (18_000, 9000)),
    ],
)
def test_hungry_formats_shapes_and_spheres_count(tmp_path, monkeypatch, output, options, shape):
    source = reading.inspect(claiming(tmp_path / "a.png", *shape))
    plain = limits.needed_memory(source.header, source.format, limits.Needs())
    monkeypatch.setattr(limits, "available_memory", lambda: plain * 1.2)
    monkeypatch.setattr(scratch.Scratch, "room", lambda _: 0)
    with pytest.raises(InputError, match="needs about"):
        run_file(source.path, tmp_path / output, **options)
    with pytest.raises(InputError, match="damaged"):
        run_file(source.path, tmp_path / "c.png")


def test_a_file_is_replaced_only_when_asked_and_keeps_its_permissions(tmp_path):
    path = tmp_path / "new" / "a.txt"
    files.write_atomically(path, b"one")
    path.chmod(0o600)
    mode = path.stat().st_mode
    with pytest.raises(OutputError, match=r"already exists.*--overwrite"):
        files.write_atomically(path, b"two")
    assert path.read_bytes() == b"one"
    files.write_atomically(path, b"two", overwrite=True)
    assert (path.read_bytes(), path.stat().st_mode) == (b"two", mode)
    assert list(path.parent.iterdir()) == [path]


def test_a_file_that_appears_meanwhile_is_not_replaced(tmp_path):
    path = tmp_path / "a.png"
    with pytest.raises(OutputError, match="already exists"):
        files.write(path, RGBA, progress=lambda *_: path.write_bytes(b"another's"))
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"another's"]


@pytest.mark.parametrize("suffix", [".png", ".tif", ".jpg", ".webp", ".avif", ".jxl", ".exr"])
def test_an_interrupted_write_leaves_the_old_file(tmp_path, monkeypatch, suffix):
    def interrupt(stage, done):
        raise KeyboardInterrupt

    path = tmp_path / f"a{suffix}"
    path.write_bytes(b"old")
    pixels = np.tile(as_type(SCENE, "float32" if suffix == ".exr" else "uint8"), (4, 4, 1))
    monkeypatch.setattr(gateway, "GRACE_SECONDS", 0)  # As if the codec took long to stop.
    with pytest.raises(KeyboardInterrupt):
        files.write(path, pixels, overwrite=True, progress=interrupt)
    while gateway.is_busy():
        time.sleep(0.01)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@posix
@pytest.mark.parametrize("suffix", [".png", ".tif", ".jpg", ".webp", ".avif", ".exr", ".jxl"])
def test_a_full_disk_leaves_nothing(tmp_path, suffix):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, before[1]))
    try:
        with pytest.raises(OutputError, match="cannot be written: File too large"):
            files.write(
                tmp_path / f"a{suffix}", as_type(SCENE, "float32") if suffix == ".exr" else SCENE
            )
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert not any(tmp_path.iterdir())


def test_a_full_disk_is_named(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OutputError, match="the disk is full"):
        files.write(tmp_path / "a.png", SCENE)


@pytest.mark.parametrize("suffix", [".exr", ".jxl", ".avif"])
def test_a_program_may_exit_while_a_cancelled_codec_is_at_work(tmp_path, suffix):
    source = """
import sys, time, numpy as np, OpenImageIO
from panocrop import files
files.gateway.GRACE_SECONDS = 0
noise = np.random.default_rng(0).random((1500, 1500, 3), np.float32)
pixels = np.uint8(noise * 255) if sys.argv[1].endswith(".avif") else noise
files.write(sys.argv[1], pixels, progress=lambda *_: (time.sleep(0.03), sys.exit(7)))
"""
    assert python(source, tmp_path / f"a{suffix}").returncode == 7
    assert not any(tmp_path.iterdir())


@posix
def test_files_work_after_a_fork(tmp_path):
    source = """
import os, signal, sys
from panocrop import files
pixels = files.read(sys.argv[1]).pixels
files.write(sys.argv[1] + ".parent.png", pixels)
worker = lambda call: os.getpid()
if not (child := os.fork()):
    signal.alarm(100)
    files.write(sys.argv[1] + ".child.png", files.read(sys.argv[1]).pixels)
    print(len({files.gateway.run(worker) for _ in range(3)}), flush=True)
    os._exit(0)
os.waitpid(child, 0)
"""
    assert python(source, save(tmp_path / "a", suffix=".png", interlace=True)).stdout == "1\n"
    assert (tmp_path / "a.child.png").read_bytes() == (tmp_path / "a.parent.png").read_bytes()


def test_importing_the_package_does_not_load_libvips():
    assert python("import sys, panocrop; print('pyvips' in sys.modules)").stdout == "False\n"
