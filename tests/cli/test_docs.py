"""Runs the code blocks of the README and the manual: each page from top to bottom, in one folder that starts
as a built checkout. The words after a block's opening fence say what it is:

    sh, python        is run and must succeed; a page's Python blocks share their variables
    yaml              is a whole survey, and is traced
    ANY file=NAME     is saved under that name, for the blocks that follow
    yaml fragment     is part of a survey, which readers_files.py completes, and is checked
    sh fragment       is run too, but needs files of the reader's or tools that stand_ins.py stands in for
    cpp               stands line for line in a C++ test, which compiles and runs it
    text, math, ...   is only for reading; test_docs_quotes.py checks messages and tables
"""

import importlib.util
import os
import re
import shlex
import shutil
import sys
from functools import cache
from pathlib import Path

import pytest
import yaml

import stand_ins
from harness import PROGRAM, ROOT, call, raytrace, trace, write_script, write_survey
from manual import PAGES, blocks_of, prose_of
from readers_files import supply_files, survey_around

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def _built_checkout(monkeypatch):
    shutil.copytree(ROOT / "configs", "configs")
    shutil.copytree(ROOT / "scripts", "scripts")
    python = shlex.quote(sys.executable)
    for name in stand_ins.TOOLS:
        write_script(name, f'exec {python} {shlex.quote(stand_ins.__file__)} {name} "$@"')
    for name in ("python", "python3"):
        write_script(f"build/{name}", f'exec {python} "$@"')
    Path("build/raytrace").symlink_to(PROGRAM)
    monkeypatch.setenv("PATH", str(Path("build").resolve()), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(PROGRAM.parent / "python"), prepend=os.pathsep)
    monkeypatch.setenv("RAYTRACE", str(PROGRAM))
    monkeypatch.setenv("RAYTRACE_INSTALL", "no")
    monkeypatch.setenv("CONDA_PREFIX", os.environ.get("CONDA_PREFIX", "conda"))
    monkeypatch.setenv("MPLBACKEND", "agg")


def unindented(text):
    """With a line end before the first line too, so that only whole lines match."""
    return "".join(f"\n{line.strip()}" for line in text.splitlines()) + "\n"


def run_block(language, marks, text, variables):
    names = [mark.removeprefix("file=") for mark in marks if mark.startswith("file=")]
    for name in names:
        Path(name).write_text(text)
    if "fragment" in marks:
        supply_files(text)
    if language == "yaml" and "fragment" in marks:
        raytrace("check", write_survey(survey_around(yaml.safe_load(text))))
    elif language == "yaml":
        result = trace(text)
        assert any(
            name in result and len(result[name]) > 0 for name in ("rays/t", "arrivals/t", "tables/first/t")
        )
    elif language == "sh" and not names:
        call("bash", "-euo", "pipefail", "-c", text)
    elif language == "python" and not names:
        exec(text, variables)
    elif language == "cpp":
        tests = (unindented(file.read_text()) for file in ROOT.glob("tests/*/*_test.cpp"))
        assert any(unindented(text) in test for test in tests), f"no C++ test holds these lines:\n{text}"
    elif not names:
        assert language in ("text", "math", "cmake"), f"say after the fence what this block is:\n{text}"


def needs_module(language, text, page):
    if language == "python":
        return "import raytrace" in page.read_text()
    scripts = [(ROOT / name).read_text() for name in re.findall(r"configs/\w+\.py", text)]
    return any("import raytrace" in code for code in [text, *scripts])


@each_page
@pytest.mark.usefixtures("_built_checkout")
def test_code_blocks(page):
    has_module = importlib.util.find_spec("raytrace._core") is not None
    variables, left_out = {}, 0
    for language, marks, text in blocks_of(page):
        if has_module or not needs_module(language, text, page):
            run_block(language, marks, text, variables)
        else:
            left_out += 1
    if located := [*Path().glob("loc/last.hyp")]:
        assert_near_the_stated_hypocentre(located[0].read_text(), page)
    if left_out:
        pytest.skip(f"the Python module is not built, and {left_out} of the blocks need it")


def assert_near_the_stated_hypocentre(found, page):
    stated = re.search(r"# x (\S+), y (\S+), z (\S+)", page.read_text()).groups()
    node_spacing = 1  # km
    assert [*map(float, found.split()[2::2])] == pytest.approx([*map(float, stated)], abs=node_spacing)


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


@cache
def flags_of(command):
    usage = raytrace(command, "--help").stdout
    assert "Seismic ray tracing" not in usage, f"{command} is no command, and got the program's own help"
    return flags_in(usage)


@each_page
def test_commands_in_the_prose_exist(page):
    """They are patterns, such as `raytrace check SURVEY`, or else whole test suites, and so cannot be run."""
    for span in re.findall(r"`([^`\n]+)`", prose_of(page)):
        if found := re.match(r"raytrace ([a-z]+)(.*)", span):
            assert flags_in(found[2]) <= flags_of(found[1]), span
        for path in re.findall(r"(?<!\S)(?:scripts|tests|configs|\.ci)/[\w./-]*", span):
            assert (ROOT / path).exists(), span
        if found := re.search(r"\bscripts/test (.*)", span):
            stand_ins.build_or_test(found[1].split())


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", prose_of(page))
    for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []


def test_the_examples_page_shows_every_example():
    page = (ROOT / "docs" / "examples.md").read_text()
    examples = [*(ROOT / "configs").glob("*.yaml"), *(ROOT / "configs").glob("*.py")]
    assert [example.name for example in examples if f"configs/{example.name}" not in page] == []
