"""Crop and fill stitched panoramas, predicting where a fill will look good.

`run` does it all on an array and `run_file` on a file. `analyze` gives the stages one by one, and
`fill` fills the whole frame or removes an object.
"""

from panocrop._core import VERSION as __version__
from panocrop.analysis import Analysis, analyze
from panocrop.backends import Backend
from panocrop.batch import Batch, fill_files, run_files
from panocrop.crops import Crop, Rect, best_crop, conservative_crop
from panocrop.errors import (
    BackendError,
    InputError,
    ModelError,
    OptionError,
    OutputError,
    PanocropError,
)
from panocrop.jobs import FileResult, fill_file, predict_file, run_file
from panocrop.mapping import Mapping
from panocrop.model import Model
from panocrop.pipeline import Result, fill, run

__all__ = [
    "Analysis",
    "Backend",
    "BackendError",
    "Batch",
    "Crop",
    "FileResult",
    "InputError",
    "Mapping",
    "Model",
    "ModelError",
    "OptionError",
    "OutputError",
    "PanocropError",
    "Rect",
    "Result",
    "__version__",
    "analyze",
    "best_crop",
    "conservative_crop",
    "fill",
    "fill_file",
    "fill_files",
    "predict_file",
    "run",
    "run_file",
    "run_files",
]
