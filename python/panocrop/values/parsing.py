"""Checking an option's value, and bringing it into the form that the core reads.

Each function takes the option's name, for its message, and the value.
"""

import math
import operator
import re
from collections.abc import Callable, Iterable
from typing import Any, SupportsFloat, SupportsIndex, TypeAlias, get_args

from panocrop.errors import OptionError

Parser: TypeAlias = Callable[[str, Any], object]
Bounds: TypeAlias = tuple[int, int, int, int]

LARGEST = 2**31 - 1
"""That is past every picture, and fits the core's integers."""


def as_is(name: str, value: object) -> object:
    return value


def text(name: str, value: object) -> str:
    return str(value)


def flag(name: str, value: object) -> bool:
    return bool(value)


def number(name: str, value: object) -> float:
    if not isinstance(value, SupportsFloat):
        raise OptionError(f"{name} is {value!r}; it must be a number")
    return float(value)


def number_or_auto(name: str, value: object) -> float | str:
    """A number, which may be text, or the word "auto"."""
    if not isinstance(value, str):
        return number(name, value)
    try:
        return value if value == "auto" else float(value)
    except ValueError:
        raise OptionError(f"{name} is {value!r}; it must be a number or auto") from None


def whole(least: int, most: float = math.inf) -> Callable[[str, object], int]:
    def parse(name: str, value: object) -> int:
        if not (isinstance(value, SupportsIndex) and least <= operator.index(value) <= most):
            span = f"{least} or more" if most == math.inf else f"from {least} to {most}"
            raise OptionError(f"{name} is {value!r}; it must be {span}, and a whole number")
        return operator.index(value)

    return parse


def radius(name: str, value: object) -> int:
    return min(whole(0)(name, value), LARGEST)


def one_of(literal: object) -> Parser:
    def parse(name: str, value: object) -> str:
        if value not in (choices := get_args(literal)):
            raise OptionError(f"{name} is {value!r}; it must be one of {', '.join(choices)}")
        return str(value)

    return parse


def ratio(name: str, value: str | float) -> float:
    """Width over height, from a number or from text such as "3", "16:9", "2.35:1" or "16x9"."""
    parts = re.split("[:xX/\N{MULTIPLICATION SIGN}]", value) if isinstance(value, str) else [value]
    try:
        width, height = map(float, parts if len(parts) == 2 else [*parts, 1])
    except (TypeError, ValueError, OverflowError):
        width = height = math.nan
    if not (width > 0 and height > 0 and 0 < width / height < math.inf):
        raise OptionError(f"{name} is {value!r}; give a ratio above 0, such as 16:9 or 2.35")
    return width / height


def extension(name: str, value: object) -> list[float] | str | None:
    """The word "sphere", or the percent at the top, right, bottom and left. One is the top's."""
    if isinstance(value, str) and value == "sphere":
        return value
    parts: Any = value.replace("%", " ").split(",") if isinstance(value, str) else value
    try:
        sides = list(map(float, parts if isinstance(parts, Iterable) else [parts]))
    except (TypeError, ValueError, OverflowError):
        sides = []
    if len(sides) not in (1, 4) or isinstance(value, bool | bytes):
        raise OptionError(
            f"{name} is {value!r}; give TOP or TOP,RIGHT,BOTTOM,LEFT in percent, "
            "as in 30 or 30,0,10,0, or sphere"
        )
    return [*sides, 0.0, 0.0, 0.0][:4] if any(sides) else None


def area(name: str, value: object) -> Bounds:
    """An x, y, width and height, from any four whole numbers or from text such as "4,1,30,20"."""
    parts = tuple(value) if isinstance(value, Iterable) else ()
    if isinstance(value, str) and re.fullmatch(r" *-?\d{1,10} *(, *-?\d{1,10} *)*", value):
        parts = tuple(map(int, value.split(",")))
    whole = [operator.index(part) for part in parts if isinstance(part, SupportsIndex)]
    if not len(parts) == len(whole) == 4 or min(whole[2:]) < 0 or max(map(abs, whole)) > LARGEST:
        raise OptionError(
            f"{name} is {value!r}; give X,Y,W,H in whole pixels inside the picture, "
            "as in 40,10,300,200"
        )
    return whole[0], whole[1], whole[2], whole[3]


def areas(name: str, values: Iterable[object]) -> tuple[Bounds, ...]:
    return tuple(area(f"{name} is a list of areas, and one", value) for value in values)
