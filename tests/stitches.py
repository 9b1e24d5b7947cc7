"""A small stitched picture, and ways to save it that do not go through panocrop."""

import struct
import zlib

import numpy as np
import pyvips

HEIGHT, WIDTH = 120, 240

_y, _x = np.mgrid[:HEIGHT, :WIDTH]
_sag = 4 + (_x - WIDTH // 2) ** 2 // 900

KNOWN = (_y >= _sag) & (_y < HEIGHT - _sag) & (_x >= 6) & (_x < WIDTH - 9)
SCENE = (
    np.dstack([70 + _x // 3, 90 + _y // 2, 150 + 20 * np.sin(_x / 9 + _y / 5)])
    + np.random.default_rng(0).integers(0, 12, (HEIGHT, WIDTH, 1))
).astype(np.uint8)
RGBA = np.dstack([SCENE, np.full(KNOWN.shape, 255, np.uint8)]) * KNOWN[..., None]


def bordered(value, scene=SCENE):
    return np.where(KNOWN[..., None], scene, np.uint8(value))


def as_type(pixels, dtype):
    full = 1 if dtype == "float32" else np.iinfo(dtype).max
    return (pixels * (full / 255)).astype(dtype)


def jpeg(pixels, quality):
    data = pyvips.Image.new_from_array(pixels).jpegsave_buffer(Q=quality, subsample_mode="on")
    return pyvips.Image.new_from_buffer(data, "").numpy()


def save(path, pixels=RGBA, *, suffix=None, fields=None, **options):
    """Writes `pixels` with libvips's `fields`, in the format of `suffix` or of the name."""
    image = pyvips.Image.new_from_array(np.ascontiguousarray(pixels), interpretation="auto").copy()
    for name, value in (fields or {}).items():
        kind = {bytes: "blob_type", str: "gstr_type", int: "gint_type"}[type(value)]
        image.set_type(getattr(pyvips.GValue, kind), name, value)
    path.write_bytes(image.write_to_buffer(suffix or path.suffix, **options))
    return path


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def with_chunks(path, *chunks):
    """Adds `chunks` after the header of a PNG."""
    data = path.read_bytes()
    path.write_bytes(data[:33] + b"".join(chunks) + data[33:])
    return path


def raw_profile(name, block):
    """The chunk in which ImageMagick stores a block of another format."""
    text = b"\n%b\n%8d\n%b\n" % (name, len(block), block.hex("\n", -36).encode())
    return chunk(b"zTXt", b"Raw profile type %b\0\0%b" % (name, zlib.compress(text)))


def with_segment(path, marker, body):
    """Adds a segment at the start of a JPEG."""
    data = path.read_bytes()
    path.write_bytes(data[:2] + struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body + data[2:])
    return path


def opened(path):
    return pyvips.Image.new_from_buffer(path.read_bytes(), "")


def within(mask, radius):
    """The pixels that are at most `radius` from a set one, by trying every offset."""
    padded = np.pad(mask, radius)
    offsets = [
        (y, x)
        for y in range(2 * radius + 1)
        for x in range(2 * radius + 1)
        if (y - radius) ** 2 + (x - radius) ** 2 <= radius**2
    ]
    return np.any([padded[y:, x:][: mask.shape[0], : mask.shape[1]] for y, x in offsets], axis=0)
