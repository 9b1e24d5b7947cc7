from . import backends, batch, features, files
from .analysis import Analysis, analyze
from .backends import Backend
from .batch import Batch, fill_files, run_files
from .crops import Crop, Rect, best_crop, conservative_crop
from .doubts import Doubt
from .edits import Edits
from .errors import BackendError, InputError, ModelError, OptionError, OutputError, PanocropError
from .jobs import FileResult, fill_file, predict_file, run_file
from .mapping import Mapping
from .model import Model
from .pillow import to_pillow
from .pipeline import Result, fill, run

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
