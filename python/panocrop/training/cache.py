"""The judge's results on disk, named by what was judged, so that training can resume."""

import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from panocrop import files
from panocrop.arrays import Floats, Pixels


@dataclass(frozen=True)
class Cache:
    folder: Path | None
    """None keeps nothing."""
    judge: str

    def get(self, compute: Callable[[], Floats], *pictures: Pixels) -> Floats:
        """`compute()`, which depends on `pictures` alone, rounded alike whether kept or not."""
        if self.folder is None:
            return compute().astype(np.float16).astype(np.float32)
        digest = hashlib.sha256(repr((self.judge, [p.shape for p in pictures])).encode())
        for picture in pictures:
            digest.update(picture.tobytes())
        path = self.folder / f"{digest.hexdigest()[:40]}.npy"
        try:
            values = np.load(path)
        except (OSError, ValueError, EOFError):
            values = compute().astype(np.float16)
            _save(path, values)
        return np.asarray(values, np.float32)


def _save(path: Path, values: Floats) -> None:
    data = io.BytesIO()
    np.save(data, values)
    files.write_atomically(path, data.getvalue(), overwrite=True)
