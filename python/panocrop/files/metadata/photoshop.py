"""Photoshop's resources: numbered blocks, in its own files and in those of other formats."""

RESOLUTION, IPTC, ICC, VERSION, EXIF, XMP = 1005, 1028, 1039, 1057, 1058, 1060

SIGNATURE = b"8BIM"


def resources(block: bytes) -> dict[int, bytes]:
    """Each by its number, up to one that is damaged."""
    found: dict[int, bytes] = {}
    start = 0
    while block.startswith(SIGNATURE, start) and start + 12 <= len(block):
        body = start + 10 + _even(1 + block[start + 6])  # After its number, name and length.
        length = int.from_bytes(block[body - 4 : body])
        found.setdefault(int.from_bytes(block[start + 4 : start + 6]), block[body : body + length])
        start = body + _even(length)
    return found


def packed(number: int, data: bytes) -> bytes:
    """One resource, without a name."""
    start = SIGNATURE + number.to_bytes(2) + bytes(2) + len(data).to_bytes(4)
    return start + data.ljust(_even(len(data)), b"\0")


def _even(length: int) -> int:
    return length + length % 2
