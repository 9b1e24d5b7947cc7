"""The start of a JPEG XL codestream (ISO 18181-1).

The libraries tell nothing of a file until they have decoded it, however large it is.
"""

from dataclasses import dataclass

from panocrop.files.codecs import Layout

SIGNATURE = b"\xff\x0a"
RATIOS = None, (1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1)
ALPHA, SPOT_COLOUR, FILTER_ARRAY = 0, 2, 5


@dataclass
class Basics:
    layout: Layout
    """With the most channels that there can be."""
    orientation: int = 1
    premultiplied: bool = False
    comes_linear: bool = False
    """Whether it is lossy and has a profile. Then the libraries give linear sRGB."""
    depth_at: int = 0
    """The number of the bit from which the depth is stated."""


class _Bits:
    def __init__(self, codestream: bytes) -> None:
        self.bits, self.at = int.from_bytes(codestream[:4096], "little"), 8 * len(SIGNATURE)

    def take(self, count: int = 1) -> int:
        self.at += count
        return self.bits >> (self.at - count) & ((1 << count) - 1)

    def number(self, *ranges: tuple[int, int]) -> int:
        """Two bits choose one of four ranges: the lowest value, and the bits to add to it."""
        lowest, count = ranges[self.take(2)]
        return lowest + self.take(count)

    def side(self, small: int) -> int:
        return 8 * (self.take(5) + 1) if small else self.number((1, 9), (1, 13), (1, 18), (1, 30))

    def dtype(self) -> str:
        if self.take():
            self.number((32, 0), (16, 0), (24, 0), (1, 6))
            self.take(4)  # The bits of the exponent.
            return "float32"
        return "uint16" if self.number((8, 0), (10, 0), (12, 0), (1, 6)) > 8 else "uint8"

    def is_premultiplied_alpha(self) -> bool:
        """Of the next extra channel."""
        if self.take():  # All its fields have their defaults.
            return False
        kind, _ = self.number((0, 0), (1, 0), (2, 4), (18, 6)), self.dtype()
        self.number((0, 0), (3, 0), (4, 0), (1, 3))  # Its scale.
        self.take(8 * self.number((0, 0), (0, 4), (16, 5), (48, 10)))  # Its name.
        if kind == FILTER_ARRAY:
            self.number((1, 0), (0, 2), (3, 4), (19, 8))
        self.take(64 * (kind == SPOT_COLOUR))
        return kind == ALPHA and bool(self.take())


def basics(codestream: bytes) -> Basics:
    bits = _Bits(codestream)
    small = bits.take()
    height, ratio = bits.side(small), RATIOS[bits.take(3)]
    width = height * ratio[0] // ratio[1] if ratio else bits.side(small)
    plain = Layout(width, height, 4, "uint8")
    if bits.take():  # All fields have their defaults.
        return Basics(plain)
    orientation, attachments = (bits.take(3) + 1, bits.take(3)) if bits.take() else (1, 0)
    if attachments:  # A preview or an animation would be described next.
        return Basics(plain, orientation)
    depth_at, dtype, _ = bits.at, bits.dtype(), bits.take()
    extra = range(bits.number((0, 0), (1, 0), (2, 4), (1, 12)))
    premultiplied = sum(bits.is_premultiplied_alpha() for _ in extra) > 0
    lossy, usual_colours, has_profile = bits.take(), bits.take(), bits.take()
    comes_linear = bool(lossy and not usual_colours and has_profile)
    layout = Layout(width, height, 4, dtype)
    return Basics(layout, orientation, premultiplied, comes_linear, depth_at)


def with_twelve_bits(codestream: bytes, depth_at: int) -> bytes:
    """A lossy 8-bit codestream, to be decoded more finely. Its depth is only a suggestion."""
    changed, (byte, bit) = bytearray(codestream), divmod(depth_at + 2, 8)
    changed[byte] |= 1 << bit
    return bytes(changed)
