"""Reading and changing the simple properties of an XMP packet.

A property may be an attribute or an element, under any prefix. A packet that is not well-formed
XML, or that has a document type and so may define entities, counts as having no properties.
"""

from collections.abc import Mapping

from lxml import etree

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
EXIF = "http://ns.adobe.com/exif/1.0/"
TIFF = "http://ns.adobe.com/tiff/1.0/"
BASIC = "http://ns.adobe.com/xap/1.0/"
NOTE = "http://ns.adobe.com/xmp/note/"
GAIN_MAP = "http://ns.adobe.com/hdr-gain-map/1.0/"
CONTAINER = "http://ns.google.com/photos/1.0/container/"

EMPTY = (
    '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>'
    f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{RDF}">\n'
    '</rdf:RDF></x:xmpmeta><?xpacket end="w"?>'
).encode()


def get(packet: bytes, namespace: str, name: str) -> str | None:
    """The value of a property, if it is there."""
    tag = f"{{{namespace}}}{name}"
    for description in _descriptions(_parsed(packet)):
        if (value := description.get(tag, description.findtext(tag))) is not None:
            return value.strip()
    return None


def changed(packet: bytes, namespace: str, values: Mapping[str, int | None]) -> bytes:
    """`packet` with new `values` for those properties that it has. None removes one."""
    values = {name: v for name, v in values.items() if get(packet, namespace, name) is not None}
    if not values:
        return packet
    rdf = _parsed(packet)
    for description in _descriptions(rdf):
        for name, value in values.items():
            tag = f"{{{namespace}}}{name}"
            if value is None:
                etree.strip_attributes(description, tag)
                etree.strip_elements(description, tag)
                continue
            if tag in description.attrib:
                description.set(tag, str(value))
            for element in description.findall(tag):
                element.text = str(value)
    return _serialised(rdf)


def extended(
    packet: bytes | None, prefix: str, namespace: str, values: Mapping[str, object]
) -> bytes:
    """`packet`, or a new one if it is none or broken, with these properties added."""
    rdf = _parsed(packet or EMPTY)
    about = {f"{{{RDF}}}about": ""}
    description = etree.SubElement(rdf, f"{{{RDF}}}Description", about, {prefix: namespace})
    for name, value in values.items():
        etree.SubElement(description, f"{{{namespace}}}{name}").text = str(value)
    return _serialised(rdf)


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
    return _serialised(_parsed(packet))


def _parsed(packet: bytes) -> etree._Element:
    """The `rdf:RDF` element of `packet`, or an empty one."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(packet.strip(b"\0 \t\r\n"), parser)
    except etree.XMLSyntaxError:
        return _parsed(EMPTY)
    rdf = next(root.iter(f"{{{RDF}}}RDF"), None)
    return _parsed(EMPTY) if rdf is None or root.getroottree().docinfo.doctype else rdf


def _descriptions(rdf: etree._Element) -> list[etree._Element]:
    return rdf.findall(f"{{{RDF}}}Description")


def _serialised(rdf: etree._Element) -> bytes:
    return etree.tostring(rdf.getroottree(), encoding="utf-8")
