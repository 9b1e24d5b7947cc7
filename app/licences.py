"""The list of all that the app bundles, with each licence, and the texts that come with them."""

import json
import platform
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, version
from pathlib import Path

from contents import needed

TEXT = re.compile(r"licen[cs]e|copying|notice|authors|credit|patents|third.party", re.IGNORECASE)
"""In the name of a package's file of terms."""

LIBRARIES = {
    r"(lib)?python": ("Python", "PSF-2.0"),
    r"(lib)?(tcl|tk)": ("Tcl/Tk", "TCL"),
    r"lib(ssl|crypto)": ("OpenSSL", "Apache-2.0"),
    r"(lib)?ffi|libexpat": ("libffi, Expat", "MIT"),
    r"libz\.|zlib": ("zlib", "Zlib"),
    r"libbz2": ("bzip2", "bzip2-1.0.6"),
    r"liblzma": ("XZ Utils", "0BSD"),
    r"libzstd|libuuid|libbsd|libmd\.": ("Zstandard, libuuid, libbsd, libmd", "BSD-3-Clause"),
    r"libmpdec": ("mpdecimal", "BSD-2-Clause"),
    r"lib(gcc_s|stdc\+\+)": ("GCC's runtime", "GPL-3.0-or-later WITH GCC-exception-3.1"),
    r"libx|libfontconfig|libbrotli": ("X11's libraries, Fontconfig, Brotli", "MIT"),
    r"libfreetype": ("FreeType", "FTL"),
    r"libpng": ("libpng", "libpng-2.0"),
    r"vcruntime|vcomp|msvcp|ucrtbase|api-ms-win": ("Microsoft's runtime", "Microsoft's"),
}
"""What Python brings from the system that it was built on, by how the files' names start."""

NETWORK = ("MobileNetV2 (weights)", "timm/mobilenetv2_100.ra_in1k", "Apache-2.0", "")
"""The compiled core embeds them, so no package lists them."""

HEADING = """\
# What this app bundles

The folder `licences` holds the texts that Python and its packages come with. Those also name the
libraries inside a package. Those in libvips are listed at github.com/kleisauke/libvips-packaging.
libvips, libheif, libde265 and OpenCV's FFmpeg are under the LGPL. They are separate files in
`_internal`, which you may replace. The sample photograph is under CC BY 4.0.

| Part | Version | Licence | Address |
|---|---|---|---|
"""

Row = tuple[str, str, str, str]


def write(folder: Path, libraries: Iterable[Path]) -> None:
    """`libraries` are the shared ones that the app in `folder` took, at their places of origin."""
    packages = sorted(needed().values(), key=lambda package: package.name.lower())
    own = {_path(package, file) for package in packages for file in package.files or ()}
    rows = [
        *map(_package, packages),
        *_crates(needed()["panocrop"]),
        NETWORK,
        *sorted({_library(path) for path in libraries if path.resolve() not in own}),
        ("PyInstaller's loader", version("pyinstaller"), "GPL-2.0 with its loader's exception", ""),
    ]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    (folder / "LICENCES.md").write_text(HEADING + table, "utf-8")
    for package in packages:
        for file in package.files or ():
            if TEXT.search(file.name) and file.suffix not in (".py", ".pyc", ".xml"):
                _copy(
                    _path(package, file),
                    folder / "licences" / package.name / "-".join(file.parts[1:]),
                )
    python = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    for path in Path(python).glob("LICENSE*.txt"):
        _copy(path, folder / "licences" / "Python" / path.name)


def _package(package: Distribution) -> Row:
    """A classifier comes before the free text, since it also counts what a wheel bundles."""
    metadata = package.metadata
    classes = [text for text in metadata.get_all("Classifier", ()) if text.startswith("License")]
    stated = [
        *metadata.get_all("License-Expression", ()),
        *(text.rpartition(" :: ")[2] for text in classes),
        *metadata.get_all("License", ()),
    ]
    return package.name, package.version, stated[0], f"pypi.org/project/{package.name}"


def _crates(package: Distribution) -> Iterator[Row]:
    """Those in the compiled core, as maturin lists them in the wheel."""
    for crate in json.loads(package.read_text("sboms/panocrop-py.cyclonedx.json") or "")[
        "components"
    ]:
        if crate["scope"] == "required":
            name, licence = crate["name"], crate["licenses"][0]["expression"]
            yield f"{name} (Rust)", crate["version"], licence, f"crates.io/crates/{name}"


def _library(path: Path) -> Row:
    for pattern, (name, licence) in LIBRARIES.items():
        if re.match(pattern, path.name, re.IGNORECASE):
            return name, platform.python_version() if name == "Python" else "", licence, ""
    raise SystemExit(f"{path}: its licence is not known; add it to LIBRARIES in {__file__}")


def _path(package: Distribution, file: object) -> Path:
    return Path(str(package.locate_file(str(file)))).resolve()


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
