from . import backends, batch, features, files
from ._core import Mapping
from .backends import Backend
from .batch import Batch, fill_files, run_files
from .errors import BackendError, InputError, ModelError, OptionError, OutputError, PanocropError
from .files.display import to_pillow
from .jobs import FileResult, fill_file, predict_file, run_file
from .notes import Note
from .pipeline.analysis import Analysis, analyze
from .pipeline.crops import best_crop, conservative_crop
from .pipeline.recipes import fill, run
from .pipeline.result import Result
from .values.crops import Crop, Rect
from .values.doubts import Doubt
from .values.edits import Edits
from .values.model import Model

__version__: str

__all__ = [
    "Analysis",
    "Backend",
    "BackendError",
    "Batch",
    "Crop",
    "Doubt",
    "Edits",
    "FileResult",
    "InputError",
    "Mapping",
    "Model",
    "ModelError",
    "Note",
    "OptionError",
    "OutputError",
    "PanocropError",
    "Rect",
    "Result",
    "__version__",
    "analyze",
    "backends",
    "batch",
    "best_crop",
    "conservative_crop",
    "features",
    "files",
    "fill",
    "fill_file",
    "fill_files",
    "predict_file",
    "run",
    "run_file",
    "run_files",
    "to_pillow",
]
