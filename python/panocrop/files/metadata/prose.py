"""Telling words from data in disguise, since a field for words can hold a whole picture."""

import re

_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_DIGITS = re.compile(rb"[A-Za-z0-9+/_-]{60,}")

MAX_DIGITS = 200
"""Of base64 or hexadecimal. Enough for a few checksums, and too few for a picture."""


def is_prose(value: bytes) -> bool:
    return not _CONTROL.search(value) and sum(map(len, _DIGITS.findall(value))) <= MAX_DIGITS
