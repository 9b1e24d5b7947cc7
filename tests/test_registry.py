"""Finding backends by name, with plug-ins good and bad."""

import subprocess
import sys

import pytest
from panoramas import panocrop, plug_in, save

from panocrop import BackendError
from panocrop.backends import get_backend, list_backends

WORKING = """
class Filler:
    name, model, summary = {name!r}, None, "Leaves the gap black"

    def fill(self, image, known, **_):
        return image
"""
BROKEN = {
    "imports": ("import a_package_that_is_absent", "a_package_that_is_absent"),
    "exits": ("raise SystemExit('no licence\\nserver')", "no licence server"),
    "empty": ("", "Filler"),
    "shapeless": ("Filler = 3", "`fill` method"),
    "misnamed": (WORKING.format(name="other"), "calls itself 'other'"),
    "unreadable": (
        WORKING.format(name="unreadable") + "    model = property(lambda _: open('absent.json'))",
        "absent.json",
    ),
}


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    """Installs the working plug-in `black` and all the broken ones, beside the picture a.png."""
    folder = plug_in(tmp_path / "site", "plug_black", "black", WORKING.format(name="black"))
    for name, (source, _) in BROKEN.items():
        plug_in(folder, f"plug_{name}", name, source)
    plug_in(folder, "plug_usurper", "smooth", WORKING.format(name="smooth"))
    for package in "plug_one", "plug_two":
        plug_in(folder, package, "twin", WORKING.format(name="twin"))
    monkeypatch.syspath_prepend(folder)
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "a.png")


def test_the_listing_has_every_backend_and_says_which_are_broken():
    done = panocrop("backends")
    rows = [line.split(maxsplit=3) for line in done.stdout.splitlines()[1:]]
    assert done.exit_code == 0
    assert [row[:3] for row in rows[:3]] == [
        [name, "panocrop", "yes"] for name in ("patchmatch", "paper", "smooth")
    ]
    assert ["black", "plug_black", "no", "Leaves the gap black"] in rows
    broken = {row[0] for row in rows if row[3].startswith("broken: ")}
    assert broken == {*BROKEN, "smooth", "twin"}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_plug_in_names_its_fault_and_its_package(name):
    done = panocrop("fill", "a.png", "--backend", name)
    (line,) = done.stderr.splitlines()
    assert done.exit_code == 1
    assert BROKEN[name][1] in line
    assert f"uninstall plug_{name}" in line


def test_a_plug_in_without_a_model_fills_but_does_not_crop():
    refused = panocrop("run", "a.png", "--backend", "black")
    assert refused.exit_code == 1
    assert "panocrop train --backend black" in refused.stderr
    assert panocrop("fill", "a.png", "--backend", "black").exit_code == 0


def test_a_name_means_one_backend():
    assert get_backend("smooth").model is not None
    assert [each.origin for each in list_backends() if each.name == "twin"] == [
        "plug_one",
        "plug_two",
    ]
    with pytest.raises(BackendError, match="plug_one and plug_two"):
        get_backend("twin")
    with pytest.raises(BackendError, match="choose one of patchmatch, paper, smooth, black"):
        get_backend("blakc")


def test_an_object_must_be_a_backend():
    black = get_backend("black")
    assert get_backend(black) is black
    for wrong in None, print, type(black):
        with pytest.raises(BackendError, match="neither a name nor a backend"):
            get_backend(wrong)


def test_a_built_in_name_does_not_look_for_plug_ins():
    code = "import sys, panocrop.backends as b; b.get_backend('paper'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "importlib.metadata" not in modules
