"""Runs first in the app. A browser that it starts must load the system's libraries, not ours."""

import os

# On Linux, PyInstaller puts the app's folder on this path, and keeps what the user had.
os.environ.pop("LD_LIBRARY_PATH", None)
if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
    os.environ["LD_LIBRARY_PATH"] = original
