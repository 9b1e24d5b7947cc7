"""Telling words from data in disguise, since a field for words can hold a whole picture."""

import re

_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_DIGITS = re.compile(rb"[A-Za-z0-9+/_-]{60,}")
_WORD = re.compile(rb"\b(?:[A-Za-z][a-z]{2,}|[A-Z]{4,})\b|[\x80-\xff]")

MAX_WORDLESS = 500
"""The longest stretch without a word, spaces aside. It catches any other way to spell bytes."""

MAX_DIGITS = 200
"""Of base64 or hexadecimal. Enough for a few checksums, and too few for a picture."""


def is_prose(value: bytes) -> bool:
    if _CONTROL.search(value) or sum(map(len, _DIGITS.findall(value))) > MAX_DIGITS:
        return False
    stretches = (stretch.translate(None, b"\0 \t\r\n") for stretch in _WORD.split(value))
    return max(map(len, stretches)) <= MAX_WORDLESS
