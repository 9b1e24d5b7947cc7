"""Reading and changing simple properties of an XMP packet, leaving every other byte as it is.

A property may be an attribute or an element, under any prefix.
"""

import re
from collections.abc import Mapping

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
EXIF = "http://ns.adobe.com/exif/1.0/"
TIFF = "http://ns.adobe.com/tiff/1.0/"
BASIC = "http://ns.adobe.com/xap/1.0/"
NOTE = "http://ns.adobe.com/xmp/note/"
GAIN_MAP = "http://ns.adobe.com/hdr-gain-map/1.0/"
CONTAINER = "http://ns.google.com/photos/1.0/container/"

EMPTY = (
    '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>\n'
    f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{RDF}">\n'
    '</rdf:RDF></x:xmpmeta>\n<?xpacket end="w"?>'
).encode()


def get(packet: bytes, namespace: str, name: str) -> str | None:
    """The value of a property, if it is there."""
    match = next(iter(_find(packet, namespace, name)), None)
    return match and match["value"].decode(errors="replace").strip()


def changed(packet: bytes, namespace: str, values: Mapping[str, int | None]) -> bytes:
    """`packet` with new `values` for those properties that it has. None removes one."""
    for name, value in values.items():
        for match in reversed(_find(packet, namespace, name)):
            start, end = match.span(0 if value is None else "value")
            packet = packet[:start] + (b"" if value is None else b"%d" % value) + packet[end:]
    return packet


def extended(
    packet: bytes | None, prefix: str, namespace: str, values: Mapping[str, object]
) -> bytes:
    """`packet`, or a new one if it is none or broken, with these properties added."""
    end = re.search(rb"</[\w.-]+:RDF\s*>", packet or b"")
    if not packet or not end:
        return extended(EMPTY, prefix, namespace, values)
    lines = [f'<rdf:Description rdf:about="" xmlns:rdf="{RDF}" xmlns:{prefix}="{namespace}">']
    lines += [f" <{prefix}:{name}>{value}</{prefix}:{name}>" for name, value in values.items()]
    addition = "\n".join([*lines, "</rdf:Description>\n"]).encode()
    return packet[: end.start()] + addition + packet[end.start() :]


def for_new_picture(packet: bytes, width: int, height: int) -> bytes:
    """`packet` for an upright picture of this size, without what belonged to the old one."""
    packet = changed(packet, TIFF, {"Orientation": 1, "ImageWidth": width, "ImageLength": height})
    packet = changed(packet, EXIF, {"PixelXDimension": width, "PixelYDimension": height})
    packet = changed(packet, BASIC, {"Thumbnails": None})
    packet = changed(packet, GAIN_MAP, {"Version": None})
    packet = changed(packet, CONTAINER, {"Directory": None})
    return changed(packet, NOTE, {"HasExtendedXMP": None})


def without_padding(packet: bytes) -> bytes:
    """`packet` without the blank room that editors leave before its end."""
    body, end, rest = packet.rpartition(b"<?xpacket end")
    return body.rstrip() + end + rest


def _find(packet: bytes, namespace: str, name: str) -> list[re.Match[bytes]]:
    declaration = rb"xmlns:([\w.-]+)\s*=\s*[\"']%b[\"']" % re.escape(namespace.encode())
    matches: list[re.Match[bytes]] = []
    for prefix in set(re.findall(declaration, packet)):
        tag = re.escape(b"%b:%b" % (prefix, name.encode()))
        attribute = rb"(?<=\s)%b\s*=\s*([\"'])(?P<value>[^<]*?)\1" % tag
        element = rb"(?s)<%b(\s[^<>]*)?(?<!/)>(?P<value>.*?)</%b\s*>" % (tag, tag)
        matches += [*re.finditer(attribute, packet), *re.finditer(element, packet)]
    return sorted(matches, key=re.Match.start)
