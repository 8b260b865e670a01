"""Runs every spec that the README and the manual show.

| Fence              | Meaning                                                     |
|--------------------|-------------------------------------------------------------|
| mr                 | A complete spec, whose relations all pass                   |
| mr fails           | One with a failing relation                                 |
| mr inconclusive    | One that fails nothing and leaves something undecided       |
| mr refused         | One that Ovid must reject                                   |
| LANGUAGE file=NAME | A file for the later specs of the page. An `mr` file is run |
|                    | too if it has a subject                                     |
"""

import re
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")])
FENCE = re.compile(r"^( *`{3,})([^`\n]*)\n(.*?)^\1 *$", re.MULTILINE | re.DOTALL)
STATUS = {"": 0, "fails": 1, "refused": 2, "inconclusive": 3}


def specs(page):
    """Yields the line, the files, the spec's name among them and its marks, for each spec."""
    files = {}
    for fence in FENCE.finditer(page):
        language, *words = fence[2].split() or [""]
        name = next((word[5:] for word in words if word.startswith("file=")), None)
        marks = " ".join(word for word in words if not word.startswith("file="))
        body = textwrap.dedent(fence[3])
        if name:
            files[name] = body
        if language == "mr" and (marks or not name or re.search(r"(?m)^subject\b", body)):
            name = name or "spec.mr"
            yield page.count("\n", 0, fence.start()) + 1, {**files, name: body}, name, marks


@pytest.mark.parametrize(
    ("files", "name", "marks"),
    [
        pytest.param(*spec, id=f"{page.relative_to(ROOT)}:{line}")
        for page in PAGES
        for line, *spec in specs(page.read_text())
    ],
)
def test_a_spec_in_the_docs_does_what_its_fence_says(ovid, files, name, marks):
    assert marks in STATUS, f"a fence may be marked with one of {list(STATUS)}"
    for path, text in files.items():
        ovid.write(path, text)
    done = ovid("run", name, "--seed", 1, "--groups", 100, timeout=600)
    assert done.returncode == STATUS[marks], done.stdout + done.stderr


def test_fences_give_each_spec_the_files_before_it():
    page = (
        "```c file=f.c\nold\n```\n"
        "```mr file=shared.mr\ninput x = 1\n```\n"
        "```mr\nfirst\n```\n"
        "```text\nfragment\n```\n"
        "```c file=f.c\nnew\n```\n"
        "- In a list:\n  ```mr fails file=b.mr\n  second\n  ```\n"
    )
    shared = {"shared.mr": "input x = 1\n"}
    assert list(specs(page)) == [
        (7, {**shared, "f.c": "old\n", "spec.mr": "first\n"}, "spec.mr", ""),
        (17, {**shared, "f.c": "new\n", "b.mr": "second\n"}, "b.mr", "fails"),
    ]
