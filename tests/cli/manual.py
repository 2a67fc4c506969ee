"""The README and the manual, as fenced blocks and the prose between them."""

import re

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)


def blocks_of(page):
    """The language of each, the other words after its fence, and its text."""
    for fence, text in BLOCK.findall(page.read_text()):
        language, *marks = fence.split() or [""]
        yield language, marks, text


def block_starting(start):
    (text,) = (text for page in PAGES for _, _, text in blocks_of(page) if text.startswith(start))
    return text


def prose_of(page):
    return BLOCK.sub("", page.read_text())
