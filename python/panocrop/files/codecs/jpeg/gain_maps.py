"""The gain map of an Ultra HDR or ISO 21496-1 JPEG: a second JPEG, after the first."""

import struct

import pyvips
from pyvips import GValue

from panocrop.errors import InputError
from panocrop.files.codecs import DamagedError, Header, libvips
from panocrop.files.codecs.jpeg import markers
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata, colour
from panocrop.files.metadata.gain_map import GainMap
from panocrop.notes import Kind, Notes

PARAMETERS = {
    **dict.fromkeys(("max-content-boost", "min-content-boost"), GValue.array_double_type),
    **dict.fromkeys(("gamma", "offset-sdr", "offset-hdr"), GValue.array_double_type),
    **dict.fromkeys(("hdr-capacity-min", "hdr-capacity-max"), GValue.gdouble_type),
    "use-base-cg": GValue.gint_type,
}

INDEX_MARK = b"MPF\0"
"""Starts the segment that lists the pictures in a file."""

FIRST_LENGTH_FROM_END = 28
"""That segment ends with 16 bytes on each picture, of which the second four are its length."""


def read(data: bytearray, header: Header, call: Call) -> tuple[GainMap | None, Notes]:
    """The gain map, or a note if the file has further pictures and none that we can read is one."""
    if not _index(data):
        return None, ()
    try:
        with libvips.opened("uhdr", data) as image:
            parameters = {name: image.get(f"gainmap-{name}") for name in PARAMETERS}
            coded = bytearray(image.get("gainmap-data"))
        with libvips.opened("jpeg", coded, fail_on="warning") as image:
            own = libvips.header(image)
            if image.width * image.height > header.stored.width * header.stored.height * 4:
                raise DamagedError("it is far larger than its picture")
            levels = libvips.decoded(
                image, Header(own.stored, orientation=header.orientation), call
            )
    except (DamagedError, InputError):
        return None, (Kind.LEFT_OUT(what="the attached preview, depth map or HDR gain map"),)
    # A gain that is equal in all channels is the same in any colours, and can have no RGB profile.
    icc = own.metadata.icc if own.stored.channels == 3 else None
    parameters["use-base-cg"] |= icc is None
    return GainMap(levels.pixels, parameters, icc), ()


def encoded(
    image: pyvips.Image, icc: bytes | None, gain_map: GainMap, quality: int, added: int, call: Call
) -> bytes:
    """A file of both pictures, whose index allows for so many bytes to be `added` at its start."""
    levels = libvips.as_image(gain_map.levels)
    coded = libvips.encoded(
        "jpeg", levels, Metadata(gain_map.icc), call, Q=quality, subsample_mode="off"
    )
    image = image.copy()
    image.set_type(GValue.blob_type, "gainmap-data", coded)
    for name, value in gain_map.parameters.items():
        image.set_type(PARAMETERS[name], f"gainmap-{name}", value)
    base = Metadata(icc or colour.srgb())
    data = bytearray(libvips.encoded("uhdr", image, base, call, Q=quality))
    for kind, body in reversed(list(markers.segments(data))):
        if kind == markers.APP1:  # libvips makes up some EXIF, whatever it is told.
            del data[body.start - 4 : body.stop]
            added -= body.stop - body.start + 4
    at = _index(data)[0].stop - FIRST_LENGTH_FROM_END
    struct.pack_into(">I", data, at, int.from_bytes(data[at : at + 4]) + added)
    return bytes(data)


def _index(data: bytearray) -> list[slice]:
    segments = markers.segments(data)
    return [at for kind, at in segments if kind == markers.APP2 and data[at][:4] == INDEX_MARK]
