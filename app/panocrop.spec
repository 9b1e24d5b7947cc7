"""PyInstaller's recipe for a folder with the command, the launcher and the editor."""

import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, SPECPATH)
import contents
import licences

here, folder = Path(SPECPATH), Path(DISTPATH, "panocrop")
SCRIPTS = {"panocrop": "command", "panocrop-edit": "launcher"}

analysis = Analysis(
    [str(here / f"{script}.py") for script in SCRIPTS.values()],
    # These are imported by name, or from C.
    hiddenimports=[
        *collect_submodules("panocrop", lambda name: ".training" not in name),
        *collect_submodules("imagecodecs"),
        "_cffi_backend",
        "isal.igzip_lib",
    ],
    datas=[
        *collect_data_files("panocrop", excludes=["_core.*"]),
        *collect_data_files("cv2", includes=["data/*.xml"]),
    ],
    # Readline is under the GPL.
    excludes=[*contents.unneeded_modules(), "readline"],
    runtime_hooks=[str(here / "environment.py")],
)
modules = PYZ(analysis.pure)


def program(name, script):
    others = set(SCRIPTS.values()) - {script}
    scripts = [entry for entry in analysis.scripts if entry[0] not in others]
    return EXE(modules, scripts, exclude_binaries=True, name=name, upx=False)


programs = [program(name, script) for name, script in SCRIPTS.items()]
COLLECT(*programs, analysis.binaries, analysis.datas, name=folder.name, upx=False)

shutil.copy(here.parent / "examples" / "panocrop.lua", folder)
licences.write(folder, [Path(source) for _, source, kind in analysis.binaries if kind == "BINARY"])
