"""`python -m panocrop.training.borders PHOTOS MODEL`, which `make models` runs."""

from pathlib import Path

import typer

from panocrop import files
from panocrop.training.borders.learning import learn


def train(photos: Path, model: Path) -> None:
    """Write the verdict on borders that a folder of whole photographs gives."""
    files.write_atomically(model, learn(photos).encode(), overwrite=True)


if __name__ == "__main__":
    typer.run(train)
