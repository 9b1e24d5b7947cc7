"""OpenEXR. The picture is the display window, and what the data window leaves of it is gap."""

from pathlib import Path
from typing import Any

import numpy as np

from panocrop.arrays import Pixels, has_alpha
from panocrop.errors import InputError
from panocrop.files import codecs
from panocrop.files.codecs import Header, Layout, Picture, openimageio
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata, carrying, exif, ifd
from panocrop.files.metadata.colour import Colour
from panocrop.files.metadata.resolution import Resolution, Unit
from panocrop.notes import Kind

KNOWN = (
    *("oiio:", "openexr:", "compression", "screenWindow", "name", "chromaticities", "xmp"),
    *("PixelAspectRatio", "XResolution", "YResolution", "ResolutionUnit", *exif.CREDITS),
)
"""How the library's names start of the attributes that are carried, or that no one will miss."""


def read_header(path: Path) -> Header:
    with openimageio.opened(path) as reader:
        spec = reader.spec()
    channels = _channels(spec)
    tags: ifd.Directory = {
        number: ifd.Tag(ifd.ASCII, text + b"\0")
        for name, number in exif.CREDITS.items()
        if (text := _text(spec, name))
    }
    density = spec.get_float_attribute("XResolution")
    across, ratio = density or 1, spec.get_float_attribute("PixelAspectRatio", 1)
    points = spec.getattribute("chromaticities")  # With white last.
    metadata = Metadata(
        exif=ifd.block(tags) if tags else None,
        xmp=_text(spec, "xmp") or None,
        resolution=Resolution.of(across, across * ratio, Unit.INCH if density else Unit.NONE),
        colour=Colour((*points[6:], *points[:6]), gamma=1.0) if points else None,
        half=all(str(spec.channelformat(channel)) == "half" for channel in channels),
    )
    count = len(channels) + (len(channels) % 2 == 1 and not _covers(spec))
    others = (found.name for found in spec.extra_attribs if not found.name.startswith(KNOWN))
    losses = carrying.left_out("header", others)
    if spec.nchannels > len(channels):
        losses.append(Kind.LEFT_OUT(what="the other channels and layers"))
    return Header(
        Layout(spec.full_width, spec.full_height, count, "float32"),
        metadata,
        pictures=spec.get_int_attribute("oiio:subimages", 1),
        losses=tuple(losses),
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


def encode(path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call) -> None:
    tags = exif.parsed(metadata.exif)
    # Without a date, the library would write the present one.
    attributes: dict[str, Any] = {"compression": "zip", "DateTime": ""}
    for name, number in exif.CREDITS.items():
        if tag := exif.find(tags, number):
            attributes[name] = _decoded(tag.data.rstrip(b"\0"))
    if metadata.xmp:
        attributes["xmp"] = metadata.xmp.decode()
    if metadata.resolution:
        across, down, unit = metadata.resolution.to(Unit.INCH)
        attributes["PixelAspectRatio"] = down / across
        attributes |= {"xDensity": float(across)} if unit == Unit.INCH else {}
    if metadata.colour:
        points = metadata.colour.chromaticities
        attributes["chromaticities"] = "float[8]", (*points[2:], *points[:2])
    openimageio.write(
        path, "exr", pixels, attributes, call, half=metadata.half, prepared=_premultiplied
    )


def _premultiplied(strip: Pixels) -> Pixels:
    strip = strip.copy()
    if has_alpha(strip):
        strip[..., :-1] *= np.minimum(strip[..., -1:], 1)
    return strip


def _text(spec: Any, name: str) -> bytes:
    """The bytes of an attribute, in whatever encoding the file has them."""
    return str(spec.get_string_attribute(name)).encode(errors="surrogateescape")


def _decoded(text: bytes) -> str:
    """The library writes only UTF-8. Other text is most likely Latin-1."""
    try:
        return text.decode()
    except UnicodeDecodeError:
        return text.decode("latin-1")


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
