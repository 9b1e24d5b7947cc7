"""The file that the label page saves. It holds each square's features, so it needs no pictures."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from panocrop.errors import ModelError
from panocrop.features import FEATURES
from panocrop.training.examples import FOLDS, Examples

FORMAT, VERSION = "panocrop-labels", 1


def label_header(backend: str, working_pixels: int) -> dict[str, Any]:
    """A label file, but for its "labels"."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "backend": backend,
        "working_pixels": working_pixels,
        "features": list(FEATURES),
    }


def read_labels(paths: Sequence[Path], backend: str, working_pixels: int) -> Examples:
    """The labels of these files together, with the features that all of them have.

    Of two labels for one square, the later counts.
    """
    documents = []
    for path in paths:
        with _naming(path):
            documents.append(json.loads(path.read_bytes()))
            _check(path, documents[-1], backend, working_pixels)
    features = tuple(name for name in FEATURES if all(name in d["features"] for d in documents))
    squares: dict[tuple[str, int, int, bytes], bool] = {}
    for path, document in zip(paths, documents, strict=True):
        with _naming(path):
            squares.update(_squares(document, features))
    good = np.array(list(squares.values()), bool)
    if good.all() or not good.any():
        raise ModelError(
            f"{', '.join(map(str, paths))}: {good.sum()} squares are good and {(~good).sum()} bad; "
            "label some of each kind"
        )
    pictures, xs, _, values = zip(*squares, strict=True)
    groups = np.array(pictures)
    if len(set(pictures)) == 1:  # Upright strips of a lone picture stand in for pictures.
        groups = np.argsort(np.argsort(xs, kind="stable")) * FOLDS // len(xs)
    columns = np.column_stack([np.frombuffer(row, np.float32) for row in values])
    return Examples(dict(zip(features, columns, strict=True)), working_pixels, groups, good)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Turns whatever goes wrong in reading a label file into an error that names it."""
    try:
        yield
    except ModelError:
        raise
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}; give a saved label file") from error
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise ModelError(
            f"{path} is not a whole label file; save it again from the label page"
        ) from error


def _check(path: Path, document: Any, backend: str, working_pixels: int) -> None:
    if document["format"] != FORMAT:
        raise ModelError(f"{path} is not a label file; give the file that the label page saved")
    if document["version"] != VERSION:
        raise ModelError(
            f"{path} has version {document['version']!r}, and this panocrop reads {VERSION}; "
            "use the panocrop that made its page"
        )
    if document["backend"] != backend:
        raise ModelError(
            f"{path} rates fills of the backend {document['backend']!r}, not {backend!r}; "
            "name that one with --backend"
        )
    if document["working_pixels"] != working_pixels:
        raise ModelError(
            f"{path} was measured for a model with another working size; "
            "make a new label page with the same --model"
        )
    if "distance" not in document["features"]:
        raise ValueError("every release has measured the distance")


def _squares(document: Any, features: Sequence[str]) -> dict[tuple[str, int, int, bytes], bool]:
    squares = {}
    for label in document["labels"]:
        values = dict(zip(document["features"], label["values"], strict=True))
        row = np.array([values[name] for name in features], np.float64).reshape(len(features))
        if not (isinstance(label["good"], bool) and np.abs(row).max() <= np.finfo("f4").max):
            raise ValueError("a label needs a verdict and finite values")
        where = (str(label["picture"]), int(label["x"]), int(label["y"]))
        squares[*where, row.astype(np.float32).tobytes()] = label["good"]
    return squares
