"""OpenEXR. The picture is the display window, and what the data window leaves of it is gap."""

from pathlib import Path
from typing import Any

import numpy as np

from panocrop.arrays import Pixels, has_alpha
from panocrop.errors import InputError
from panocrop.files import codecs
from panocrop.files.codecs import Header, Layout, Picture, openimageio
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata, exif, ifd
from panocrop.files.metadata.colour import Colour
from panocrop.notes import Kind

TEXTS = {"ImageDescription": 270, "Make": 271, "Model": 272, "DateTime": 306, "Artist": 315}
TEXTS |= {"Copyright": 33432}
"""OpenImageIO's names for the attributes that are tags in EXIF."""


def read_header(path: Path) -> Header:
    with openimageio.opened(path) as reader:
        spec = reader.spec()
    channels = _channels(spec)
    tags: ifd.Directory = {
        number: ifd.Tag(ifd.ASCII, text.encode() + b"\0")
        for name, number in TEXTS.items()
        if (text := spec.get_string_attribute(name))
    }
    points = spec.getattribute("chromaticities")  # With white last.
    metadata = Metadata(
        exif=ifd.block(tags) if tags else None,
        xmp=spec.get_string_attribute("xmp").encode() or None,
        colour=Colour((*points[6:], *points[:6]), gamma=1.0) if points else None,
        half=all(str(spec.channelformat(channel)) == "half" for channel in channels),
    )
    count = len(channels) + (len(channels) % 2 == 1 and not _covers(spec))
    return Header(
        Layout(spec.full_width, spec.full_height, count, "float32"),
        metadata,
        pictures=spec.get_int_attribute("oiio:subimages", 1),
        losses=(Kind.LEFT_OUT(what="the other channels and layers"),)
        * (spec.nchannels > len(channels)),
        buffer_bytes=spec.width * spec.height * len(channels) * 4 * (spec.roi != spec.roi_full),
    )


def decode(path: Path, header: Header, call: Call) -> Picture:
    with openimageio.opened(path) as reader:
        spec = reader.spec()
        data = openimageio.samples(reader, _channels(spec), "float32")
    if has_alpha(data):
        codecs.unpremultiply(data)
    top, left = spec.y - spec.full_y, spec.x - spec.full_x
    if (top, left, Layout.of(data)) == (0, 0, header.stored):
        return Picture(data, header.metadata)
    pixels, _ = header.new_picture()
    data = data[max(-top, 0) :, max(-left, 0) :]
    window = pixels[max(top, 0) :, max(left, 0) :][: data.shape[0], : data.shape[1]]
    window[..., -1] = 1
    window[..., : data.shape[2]] = data[: window.shape[0], : window.shape[1]]
    return Picture(pixels, header.metadata, added_alpha=pixels.shape[2] > data.shape[2])


def encode(
    path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call
) -> list[str]:
    tags = exif.parsed(metadata.exif)
    # Without a date, the library would write the present one.
    attributes: dict[str, Any] = {"compression": "zip", "DateTime": ""}
    for name, number in TEXTS.items():
        if tag := exif.find(tags, number):
            attributes[name] = tag.data.rstrip(b"\0").decode(errors="replace")
    if metadata.xmp:
        attributes["xmp"] = metadata.xmp.decode()
    if metadata.colour:
        points = metadata.colour.chromaticities
        attributes["chromaticities"] = "float[8]", (*points[2:], *points[:2])
    if has_alpha(pixels) and pixels[..., -1].min() < 1:
        pixels = pixels.copy()
        pixels[..., :-1] *= np.minimum(pixels[..., -1:], 1)
    openimageio.write(path, "exr", pixels, attributes, half=metadata.half)
    return ["camera's EXIF"] if set(tags) - {*TEXTS.values(), *exif.LAYOUT} else []


def _channels(spec: Any) -> range:
    """Those of the first layer that has colours. The library lists them in their usual order."""
    if spec.deep:
        raise InputError("cannot use deep samples; flatten it")
    names = [name.rpartition(".")[2].upper() for name in spec.channelnames]
    for wanted in "RGBA", "RGB", "YA", "Y":
        for start in range(len(names)):
            if names[start : start + len(wanted)] == list(wanted):
                return range(start, start + len(wanted))
    raise InputError("has no R, G and B channels, and no Y; save it as grey or RGB")


def _covers(spec: Any) -> bool:
    """Whether there is data for every pixel of the picture."""
    data, display = spec.roi, spec.roi_full
    return bool(
        data.contains(display.xbegin, display.ybegin)
        and data.contains(display.xend - 1, display.yend - 1)
    )
