"""What follows from an option's declaration: its default, its check, and its place in a call."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from functools import wraps
from typing import Any, ParamSpec, TypeVar, get_args

from panocrop.values.parsing import Parser, as_is

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Option:
    """Annotates a key of a `TypedDict`, which gives its name and type. Its help follows it."""

    default: Any
    metavar: str | None = None
    parse: Parser = as_is
    _: KW_ONLY
    help: str = ""
    usual: str | None = None
    """What a default of None stands for."""
    stored: bool = False
    """Edits carry it with them."""
    frames: bool = False
    """It decides the crop, so that edges which were moved by hand do not outlast a change."""
    replaces: tuple[str, ...] = ()
    """Options that it cannot stand beside. To give it drops those that edits carry."""
    material: bool = True
    """It can change the picture that is written."""

    def parsed(self, name: str, value: object) -> object:
        return None if value is None and self.default is None else self.parse(name, value)


def declared(group: type) -> dict[str, tuple[Any, Option]]:
    """The type and the declaration of each option in a `TypedDict`."""
    hints = ((name, get_args(hint)) for name, hint in inspect.get_annotations(group).items())
    return {name: (hint, replace(option, help=help)) for name, (hint, option, help) in hints}


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def with_keywords(function: Callable[P, R]) -> Callable[P, R]:
    """Makes a function that ends in `**given: Unpack[Group]` act as if it spelled out the group.

    It refuses other keywords, and `help` shows each with its default and its meaning. The function
    still gets only those that were given.
    """
    signature = inspect.signature(function)
    *own, rest = signature.parameters.values()
    options = declared(get_args(rest.annotation)[0])
    keywords = [
        inspect.Parameter(name, rest.KEYWORD_ONLY, default=option.default, annotation=hint)
        for name, (hint, option) in options.items()
    ]
    signature = signature.replace(parameters=[*own, *keywords])

    @wraps(function)
    def checked(*arguments: P.args, **given: P.kwargs) -> R:
        for name in given.keys() - signature.parameters.keys():
            raise TypeError(f"{function.__name__}() got an unexpected keyword argument {name!r}")
        return function(*arguments, **given)

    lines = (f"{name}: {option.help}" for name, (_, option) in options.items())
    listed = "\n".join(textwrap.indent(line, "    ") for line in lines)
    checked.__doc__ = f"{inspect.getdoc(function)}\n\nOptions:\n{listed}"
    checked.__signature__ = signature  # type: ignore[attr-defined]
    return checked
