"""Small panoramas, and the real program, for the tests of the command line and of batches."""

import json
import os
import subprocess
import sys
from functools import cache

import numpy as np
from typer.testing import CliRunner

from panocrop import Model, files, sample
from panocrop.backends import get_backend
from panocrop.cli.app import app

PROGRAM = [sys.executable, "-m", "panocrop"]


@cache
def _sample():
    return files.read(sample.PANORAMA).pixels


def panorama(shrink=8):
    """The bundled sample, RGBA with a ragged border, with its sides divided by `shrink`."""
    return _sample()[::shrink, ::shrink].copy()


def photograph(shrink=4):
    """A part of the sample that has no gap, as RGB."""
    return _sample()[170:820:shrink, 40:1950:shrink, :3].copy()


def save(path, pixels=None):
    files.write(path, panorama() if pixels is None else np.atleast_3d(pixels))
    return path


def load(path):
    return files.read(path).pixels


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def panocrop(*words):
    """Runs the command line in this process. Anything but a clean exit fails the test."""
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def program(*words, path=None, **options):
    """Runs the command line as a process, with `path` importable."""
    command = [*PROGRAM, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, env=environment(path), **options)


def environment(path=None):
    paths = filter(None, [path, os.environ.get("PYTHONPATH")])
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}


def plug_in(folder, package, name, source):
    """Puts in `folder` what installing a package with the backend `name` would. It is `Filler`."""
    record = folder / f"{package}-1.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1\n")
    (record / "entry_points.txt").write_text(f"[panocrop.backends]\n{name} = {package}:Filler\n")
    (folder / f"{package}.py").write_text(source)
    return folder


def unchecked_model(backend="patchmatch"):
    """A backend's model without its check, so that `run` goes by the prediction alone."""
    document = json.loads(get_backend(backend).model.to_json())
    return Model.from_json(json.dumps(document | {"check": None}))
