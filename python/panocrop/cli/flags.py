"""The package's options as typer's flags."""

import inspect
from collections.abc import Callable, Collection
from functools import wraps
from typing import Any, Literal, get_args, get_origin

import typer

from panocrop.values.keywords import Option, declared, flag_of

PYTHON_ONLY = ("importance", "preview")


def with_flags(
    command: Callable[..., None], only: Collection[str] | None = None
) -> Callable[..., None]:
    """A `command` that ends in `**given: Unpack[Group]`, with a flag for each option of the group.

    It gets only those that were given, so that "not given" differs from the default.
    """
    signature = inspect.signature(command)
    *own, rest = signature.parameters.values()
    flags = {
        name: _flag(name, hint, option)
        for name, (hint, option) in declared(get_args(rest.annotation)[0]).items()
        if name not in PYTHON_ONLY and (only is None or name in only)
    }

    @wraps(command)
    def call(**values: Any) -> None:
        absent = {name for name in flags if values[name] is None or values[name] == []}
        command(**{name: value for name, value in values.items() if name not in absent})

    parameters = [*own, *flags.values()]
    call.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return call


def _flag(name: str, hint: Any, option: Option) -> inspect.Parameter:
    kind, flag, help = _spelled(hint, option), flag_of(name), option.help
    if kind is bool and option.stored:  # Edits may have it on.
        flag += f"/{flag_of(f'no_{name}')}"
    if option.default == ():
        help += " May be repeated."
    elif usual := option.usual or option.default:
        help += f"  [default: {usual}]"
    info = typer.Option(None, flag, metavar=option.metavar, help=help, show_default=False)
    # As a default, typer reads it faster than from an annotation.
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=info, annotation=kind)


def _spelled(hint: Any, option: Option) -> Any:
    """The type that typer reads. Whatever is not a number, a switch or a choice stays text."""
    if get_origin(hint) is Literal:
        return hint
    plain = (kind for kind in (bool, int, float) if hint in (kind, kind | None))
    return next(plain, list[str] if option.default == () else str)
