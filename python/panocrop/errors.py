"""The exceptions that panocrop raises. Each message is one line: the cause, then the remedy."""


class PanocropError(Exception):
    """The base of every error below."""


class InputError(PanocropError, ValueError):
    """A picture, a mask or a file cannot be used."""


class UnsureOfBorderError(InputError):
    """An area along the frame could as well be scene as border."""

    def __str__(self) -> str:
        doubt, colour = self.args
        return f"{doubt}; --border '{colour}' takes it, and --border none keeps it"


class OptionError(PanocropError, ValueError):
    """An option is out of range, or asks for what this picture cannot give."""


class OutputError(PanocropError):
    """The result cannot be written where or how it was asked."""


class ModelError(PanocropError, ValueError):
    """A model or label file is broken, or was made for another backend."""


class BackendError(PanocropError):
    """A backend is unknown, cannot be loaded, or broke its contract."""


def describe(error: BaseException) -> str:
    """Someone else's exception on one line: its kind, then its message."""
    return " ".join(f"{type(error).__name__}: {error}".split())
