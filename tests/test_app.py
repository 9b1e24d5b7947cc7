"""The built app, with no Python on the path. `make test-app` names it in `PANOCROP_APP`."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from panoramas import load, panocrop, save
from photoshop import psd
from PIL import Image
from specimens import HEIC

pytestmark = pytest.mark.skipif("PANOCROP_APP" not in os.environ, reason="needs the built app")

APP = Path(os.environ.get("PANOCROP_APP", "")).absolute()
BARE = {
    name: value for name, value in os.environ.items() if not re.match("PYTHON|WINEPATH|LD_", name)
}
BARE["PATH"] = ""


@pytest.fixture(autouse=True)
def _a_picture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("é.png")


def program(name):
    return shutil.which(name, path=APP)


def app(*words):
    command = [program("panocrop"), *words]
    return subprocess.run(command, env=BARE, capture_output=True, text=True, errors="replace")


@contextmanager
def editor(*command, **variables):
    """Yields the page's address."""
    with subprocess.Popen(
        command, env=BARE | variables, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def test_the_demo_runs():
    done = app("demo")
    assert done.returncode == 0, done.stderr
    assert "<title>panocrop report" in Path("panocrop-demo/panocrop-sample.html").read_text("utf-8")


@pytest.mark.parametrize(
    "options",
    ["--format jpg --faces", "--format webp --warp 50", "--format avif", "--format jxl", "--tiled"],
)
def test_a_batch_writes_the_bytes_that_the_package_does(options):
    Path("a.psd").write_bytes(psd(load("é.png")))
    Image.open("é.png").save("b.bmp")
    words = ["run", "é.png", "a.psd", "b.bmp", HEIC, *options.split()]
    done = app(*words, "-o", "theirs/")
    assert done.returncode == 0, done.stderr
    assert panocrop(*words, "-o", "ours/").exit_code == 0
    ours, theirs = (
        {path.name: path.read_bytes() for path in Path(name).iterdir()}
        for name in ("ours", "theirs")
    )
    assert (len(theirs), theirs == ours) == (4, True)


@pytest.mark.parametrize("command", [["panocrop", "edit"], ["panocrop-edit"]], ids=" ".join)
def test_the_editor_serves_its_page(command):
    fetch = build_opener(ProxyHandler({})).open
    with editor(program(command[0]), *command[1:], "é.png", "--no-browser") as address:
        (script,) = re.findall(r'<script[^>]* src="(.*?)"', fetch(address).read().decode())
        assert fetch(address + script).headers.get_content_type() == "text/javascript"


@pytest.mark.skipif(sys.platform != "linux", reason="others have no such path")
def test_the_browser_does_not_get_the_app_s_libraries():
    Path("browser").write_text('#!/bin/sh\necho "[$LD_LIBRARY_PATH]" > said\n')
    Path("browser").chmod(0o755)
    os.mkfifo("said")
    with editor(program("panocrop"), "edit", "é.png", BROWSER="./browser") as address:
        assert address.startswith("http")
        assert subprocess.check_output(["cat", "said"], timeout=60) == b"[]\n"


def test_what_it_lacks_is_named():
    done = app("run", "é.png", "--dask", "tcp://127.0.0.1:1")
    assert (done.returncode, "needs Dask" in done.stderr) == (2, True)


def test_the_licences_are_listed():
    listed = (APP / "LICENCES.md").read_text("utf-8")
    for part in "Python", "numpy", "pyvips-binary", "starlette", "rayon (Rust)":
        assert f"\n| {part} |" in listed
    assert re.search(r"\| MobileNetV2 .* Apache-2.0 \|", listed)
    assert list((APP / "licences" / "Python").iterdir())
    assert "Berasategi" in next((APP / "licences" / "panocrop").glob("*CREDIT*")).read_text("utf-8")
