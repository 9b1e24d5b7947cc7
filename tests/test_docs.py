"""Runs the examples in the manual: its Python blocks, and the `panocrop` lines of its shell blocks.

A page runs from top to bottom with one namespace, in a folder that holds the sample as pano.tif.
"""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from panoramas import PROGRAM, panorama, save

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def name(page):
    return page.relative_to(ROOT).as_posix()


def examples(page):
    """The language, first line number and code of each example."""
    text = page.read_text(encoding="utf-8")
    for block in re.finditer(r"^```(python|sh)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE):
        yield block[1], text.count("\n", 0, block.start(2)), block[2]


def run_page(page):
    namespace = {"__name__": "__main__"}
    for language, line, code in examples(page):
        if language == "python":
            exec(compile("\n" * line + code, str(page), "exec"), namespace)
            continue
        for command in code.replace("\\\n", " ").splitlines():
            if command.startswith("panocrop "):
                if not shutil.which("bash"):
                    pytest.skip("needs bash")
                script = shlex.join(PROGRAM) + command.removeprefix("panocrop")
                done = subprocess.run(
                    ["bash", "-o", "pipefail", "-c", script], capture_output=True, text=True
                )
                assert done.returncode == 0, f"{command}\n{done.stderr}"


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "pano.tif", panorama(1))
    run_page(page)


@pytest.mark.parametrize(
    "block", ["```python\nassert False\n```", "```sh\npanocrop paint\n```"], ids=["python", "sh"]
)
def test_a_broken_example_is_noticed(block, tmp_path):
    (tmp_path / "page.md").write_text(f"# Page\n\n{block}\n")
    with pytest.raises(AssertionError):
        run_page(tmp_path / "page.md")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "examples" / "README.md"], ids=name)
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
