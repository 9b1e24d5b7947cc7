"""Photoshop files, written as Adobe's specification lays them out."""

import struct

import imagecodecs
import numpy as np

GREY, RGB, CMYK, LAB = 1, 3, 4, 9


def psd(pixels, *, big=False, packed=True, layers=0, resources=None, mode=None):
    """`pixels` is the merged picture. With negative `layers`, its last channel is transparency."""
    height, width, channels = pixels.shape
    mode = mode or (RGB if channels > 2 else GREY)
    size = struct.Struct(">Q" if big else ">I")

    def sized(data, size=size):
        return size.pack(len(data)) + data

    blocks = b"".join(
        b"8BIM" + struct.pack(">HHI", number, 0, len(data)) + data + bytes(len(data) % 2)
        for number, data in (resources or {}).items()
    )
    # Each layer is an empty one, with no mask and no name.
    empty = b"".join(struct.pack(">h", n) + size.pack(2) for n in (-1, 0, 1, 2))
    record = bytes(16) + b"\0\4" + empty + b"8BIMnorm\xff\0\0\0" + (12).to_bytes(4) + bytes(12)
    listed = struct.pack(">h", layers) + record * abs(layers) + bytes(8 * abs(layers))
    listed += bytes(-len(listed) % 4)
    if not layers:
        section = b""
    elif pixels.itemsize == 1:
        section = sized(listed) + bytes(4)
    else:
        bits = 8 * pixels.itemsize
        flag = (b"8BIMMt%d" % bits + sized(b"")) * (layers < 0)
        section = sized(b"") + bytes(4) + flag + b"8BIMLr%d" % bits + sized(listed)

    planes = np.moveaxis(pixels, 2, 0).astype(pixels.dtype.newbyteorder(">"))
    rows = [row.tobytes() for plane in planes for row in plane]
    if packed:
        rows = list(map(imagecodecs.packbits_encode, rows))
        rows.insert(0, np.array(list(map(len, rows)), ">u4" if big else ">u2").tobytes())
    layout = channels, height, width, 8 * pixels.itemsize, mode
    header = struct.pack(">4sH6xHIIHHII", b"8BPS", 1 + big, *layout, 0, len(blocks))
    return b"".join([header, blocks, sized(section), packed.to_bytes(2), *rows])
