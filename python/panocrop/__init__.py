"""Crop and fill stitched panoramas, predicting where a fill will look good.

`run` does it all on an array and `run_file` on a file. `analyze` gives the stages one by one, and
`fill` fills the whole frame or removes an object.
"""

import lazy_loader

from panocrop._core import VERSION as __version__  # noqa: F401

# The names are listed in `__init__.pyi`. Each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
