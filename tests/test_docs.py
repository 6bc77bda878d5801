"""The Python in the README and the docs runs, and prints what they say that it prints."""

import doctest
import json
import re
import sys

import pytest

from helpers import ROOT
from kingme.cli import main
from kingme.learning.choices import CHOICES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language="python"):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    """A line `expression  # -> text` must have that text as its repr. "..." matches anything."""
    monkeypatch.chdir(tmp_path)

    def check(value, wanted):
        assert doctest.OutputChecker().check_output(wanted, repr(value), doctest.ELLIPSIS), value

    names = {"check": check}
    for block in blocks(page):
        if "# needs Python 3.14" in block and sys.version_info >= (3, 15):
            continue
        exec(
            re.sub(r"(?m)^(\S.*?)  # -> (.*)$", lambda m: f"check(({m[1]}), {m[2]!r})", block),
            names,
        )
    assert "kingme" in names


@pytest.mark.parametrize("name", ["tutorial", "lab"])
def test_the_notebook_is_its_page(name):
    cells = json.loads((ROOT / "examples" / f"{name}.ipynb").read_text(encoding="utf-8"))["cells"]
    forms = {"code": "```python\n{}\n```", "markdown": "{}"}
    text = "\n\n".join(forms[cell["cell_type"]].format("".join(cell["source"])) for cell in cells)
    assert text + "\n" == (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_flags_exist(page):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists()
    for command, rest in re.findall(
        r"(?m)(?:^|`|&& )kingme ([a-z]+)([^`#\n]*)", "\n".join(blocks(page, "sh"))
    ):
        flags = {
            flag
            for option in main.commands[command].params
            for flag in option.opts + option.secondary_opts
        }
        assert set(re.findall(r"--[a-z-]+", rest)) <= flags


def test_every_setting_is_documented_and_has_a_flag():
    page = (ROOT / "docs" / "learning.md").read_text(encoding="utf-8")
    flags = {option.name for option in main.commands["train"].params}
    for name in CHOICES:
        assert f"`{name}`" in page
        assert name in flags or name == "performance_system"
