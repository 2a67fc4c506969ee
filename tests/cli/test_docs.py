"""Runs the code blocks of the README and the manual: each page from top to bottom, in one folder that starts
as a built checkout. The words after a block's opening fence say what it is:

    sh, python        is run and must succeed; a page's Python blocks share their variables
    yaml              is a whole survey, and is traced
    ANY file=NAME     is saved under that name, for the blocks that follow
    ANY fragment      is a part of something, or needs the reader's own files, a cluster, root or a build.
                      YAML must parse, shell must parse and use only flags that exist, Python must compile
    text, math, ...   is only for reading
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from harness import PATIENCE, PROGRAM, ROOT, raytrace, trace, write_script

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def _built_checkout(monkeypatch):
    """Building and testing are what has brought us here, so those scripts have nothing left to do."""
    shutil.copytree(ROOT / "configs", "configs")
    shutil.copytree(ROOT / "scripts", "scripts")
    write_script("scripts/build", "true")
    write_script("scripts/test", "true")
    write_script("build/python3", f'exec {shlex.quote(sys.executable)} "$@"')
    Path("build/raytrace").symlink_to(PROGRAM)
    monkeypatch.setenv("PATH", str(Path("build").resolve()), prepend=os.pathsep)
    monkeypatch.setenv("RAYTRACE_INSTALL", "no")
    monkeypatch.setenv("MPLBACKEND", "agg")


def run_shell(text, *flags):
    line = ["bash", "-euo", "pipefail", *flags, "-c", text]
    finished = subprocess.run(line, capture_output=True, text=True, timeout=PATIENCE, check=False)
    assert finished.returncode == 0, f"{text}\n{finished.stderr}"


def check_fragment(language, text):
    if language == "yaml":
        assert yaml.safe_load(text)
    elif language == "python":
        compile(text, "fragment", "exec")
    elif language == "sh":
        run_shell(text, "-n")
        for command, rest in re.findall(r"\braytrace ([a-z]+)\b([^#|;&\n]*)", text.replace("\\\n", " ")):
            known = raytrace(command, "--help").stdout
            assert all(flag in known for flag in re.findall(r"(?<= )--?[a-z][a-z-]*", rest)), text


def run_block(language, marks, text, variables):
    names = [mark.removeprefix("file=") for mark in marks if mark.startswith("file=")]
    for name in names:
        Path(name).write_text(text)
    if "fragment" in marks:
        check_fragment(language, text)
    elif language == "yaml":
        result = trace(text)
        assert any(name in result and len(result[name]) > 0 for name in ("rays/t", "arrivals/t"))
    elif names:
        return
    elif language == "sh":
        run_shell(text)
    elif language == "python":
        exec(text, variables)
    else:
        assert language in ("text", "math", "cpp", "cmake"), (
            f"say after the fence what this block is:\n{text}"
        )


@each_page
@pytest.mark.usefixtures("_built_checkout")
def test_code_blocks(page):
    if "import raytrace" in page.read_text():
        pytest.importorskip("raytrace._core")
    variables = {}
    for fence, text in BLOCK.findall(page.read_text()):
        language, *marks = fence.split() or [""]
        run_block(language, marks, text, variables)


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []


def test_the_examples_page_shows_every_example():
    page = (ROOT / "docs" / "examples.md").read_text()
    examples = [*(ROOT / "configs").glob("*.yaml"), *(ROOT / "configs").glob("*.py")]
    assert [example.name for example in examples if f"configs/{example.name}" not in page] == []
