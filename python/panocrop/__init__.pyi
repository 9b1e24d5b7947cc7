from . import backends, batch, features, files
from .backends import Backend
from .batch import Batch, fill_files, run_files
from .edits import Edits
from .errors import BackendError, InputError, ModelError, OptionError, OutputError, PanocropError
from .jobs import FileResult, fill_file, predict_file, run_file
from .notes import Note
from .pipeline.analysis import Analysis, analyze
from .pipeline.crops import best_crop, conservative_crop
from .pipeline.pillow import to_pillow
from .pipeline.recipes import Result, fill, run
from .values.crops import Crop, Rect
from .values.doubts import Doubt
from .values.mapping import Mapping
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
