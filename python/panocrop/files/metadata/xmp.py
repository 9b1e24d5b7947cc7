"""Reading and changing the properties of an XMP packet.

A property may be an attribute or an element, under any prefix. A packet that is not well-formed
XML, or that has a document type and so may define entities, counts as having no properties.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from lxml import etree

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
XML = "http://www.w3.org/XML/1998/namespace"
ADOBE = "http://ns.adobe.com/"
EXIF, TIFF, BASIC = f"{ADOBE}exif/1.0/", f"{ADOBE}tiff/1.0/", f"{ADOBE}xap/1.0/"
PHOTOSHOP, MANAGEMENT, EVENT = (
    f"{ADOBE}photoshop/1.0/",
    f"{BASIC}mm/",
    f"{BASIC}sType/ResourceEvent#",
)
GPANO = "http://ns.google.com/photos/1.0/panorama/"

SYNTAX = "Resource", "x-default"
"""Values that only say how to read others."""

EMPTY = (
    '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>'
    f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{RDF}">\n'
    '</rdf:RDF></x:xmpmeta><?xpacket end="w"?>'
).encode()


class Property(NamedTuple):
    namespace: str
    prefix: str
    name: str
    text: str
    """Its value, or all values within it."""


def is_sound(packet: bytes) -> bool:
    return _root(packet) is not None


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
    description = _described(rdf, prefix, namespace)
    for name, value in values.items():
        etree.SubElement(description, f"{{{namespace}}}{name}").text = str(value)
    return _serialised(rdf)


def filtered(
    packet: bytes, keep: Callable[[Property], bool]
) -> tuple[bytes | None, list[Property]]:
    """`packet` with nothing but the properties to `keep`, and the others. None if it is broken."""
    rdf = _root(packet)
    if rdf is None:
        return None, []
    others = []
    for description in _descriptions(rdf):
        prefixes = {namespace: prefix for prefix, namespace in description.nsmap.items()}
        for tag, value in description.items():
            found = _property(tag, prefixes.get(etree.QName(tag).namespace or ""), value)
            if found.namespace not in (RDF, XML) and not keep(found):
                others.append(found)
                del description.attrib[tag]
        for element in list(description):
            found = _property(str(element.tag), element.prefix, " ".join(_values(element)))
            if not keep(found):
                others.append(found)
                description.remove(element)
    new = _parsed(EMPTY)
    new.extend(_descriptions(rdf))
    etree.cleanup_namespaces(new)
    return _serialised(new), others


def pruned(packet: bytes, drop: Callable[[str, str], bool]) -> tuple[bytes, list[str]]:
    """`packet` without the properties, fields and items to `drop`, and all values within those.

    `drop` is asked at every depth, with a name and a value. An item has the name of its list.
    """
    rdf, dropped = _parsed(packet), []

    def prune(element: etree._Element, name: str) -> None:
        for tag, value in element.items():
            if drop(_own_name(tag) or name, value):
                dropped.append(value)
                del element.attrib[tag]
        for child in list(element):
            if drop(inner := _own_name(str(child.tag)) or name, child.text or ""):
                dropped.extend(value for value in _values(child) if value not in SYNTAX)
                element.remove(child)
            else:
                prune(child, inner)

    prune(rdf, "")
    etree.cleanup_namespaces(rdf)
    return _serialised(rdf), dropped


def with_event(packet: bytes | None, event: Mapping[str, str]) -> bytes:
    """`packet`, or a new one, with `event` at the end of its history."""
    rdf = _parsed(packet or EMPTY)
    events = rdf.find(f"*/{{{MANAGEMENT}}}History/*")
    if events is None:
        history = etree.SubElement(_described(rdf, "xmpMM", MANAGEMENT), f"{{{MANAGEMENT}}}History")
        events = etree.SubElement(history, f"{{{RDF}}}Seq")
    fields = {f"{{{EVENT}}}{name}": value for name, value in event.items()}
    etree.SubElement(events, f"{{{RDF}}}li", fields, {"stEvt": EVENT})
    return _serialised(rdf)


def _property(tag: str, prefix: str | None, text: str) -> Property:
    name = etree.QName(tag)
    return Property(name.namespace or "", prefix or "", name.localname, text)


def _own_name(tag: str) -> str | None:
    """None for the tags that only give a value its structure."""
    name = etree.QName(tag)
    return None if name.namespace in (RDF, XML) else name.localname


def _values(element: etree._Element) -> list[str]:
    """Those in it and in all that it holds."""
    return [text for part in element.iter() for text in (part.text, *part.values()) if text]


def _described(rdf: etree._Element, prefix: str, namespace: str) -> etree._Element:
    """A new description, which must be about the same thing as the others."""
    about = f"{{{RDF}}}about"
    subject = next((old.get(about, "") for old in _descriptions(rdf)), "")
    return etree.SubElement(rdf, f"{{{RDF}}}Description", {about: subject}, {prefix: namespace})


def _parsed(packet: bytes) -> etree._Element:
    rdf = _root(packet)
    return _parsed(EMPTY) if rdf is None else rdf


def _root(packet: bytes) -> etree._Element | None:
    """The `rdf:RDF` element of `packet`."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(packet.strip(b"\0 \t\r\n"), parser)
    except etree.XMLSyntaxError:
        return None
    etree.strip_elements(root, etree.ProcessingInstruction)
    return None if root.getroottree().docinfo.doctype else next(root.iter(f"{{{RDF}}}RDF"), None)


def _descriptions(rdf: etree._Element) -> list[etree._Element]:
    return rdf.findall(f"{{{RDF}}}Description")


def _serialised(rdf: etree._Element) -> bytes:
    return etree.tostring(rdf.getroottree(), encoding="utf-8")
