"""Runs the manual's examples, each page in an empty folder.

A block marked `file=NAME` is written there. In a `console` block, each `$` line is run, and the lines
under it must appear in its output. It must exit 0, unless the last of those lines gives another code,
as `[1]` does.
"""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# The tutorial installs packages, so it runs in a clean environment in test_plugin_kit.py.
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if "```console" in page.read_text() and page.stem != "first-plugin"
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_does_what_it_says(page, project, follow_page):
    follow_page(page, project)


@pytest.mark.parametrize(
    ("example", "complaint"),
    [
        ("$ false", "exited 1, not 0"),
        ("$ echo fine; exit 1\nfine", "exited 1, not 0"),
        ("$ echo fine\nfine\n[1]", "exited 0, not 1"),
        ("$ exit 2\n[1]", "exited 2, not 1"),
        ("$ echo fine; exit 1\ngood\n[1]", "no 'good' in"),
        ("$ false\n[1]\n$ false", "exited 1, not 0"),
    ],
)
def test_a_page_that_lies_is_caught(project, follow_page, example, complaint):
    page = project.write("page.md", f"```console\n{example}\n```\n")
    with pytest.raises(AssertionError, match=complaint):
        follow_page(page, project)


def test_a_page_goes_on_after_a_failure_that_it_states(project, follow_page):
    page = project.write(
        "page.md",
        """
        ```text file=note
        out of tea
        ```
        ```console
        $ cat note; exit 3
        out of ...
        [3]
        $ cp note copy
        ```
        """,
    )
    follow_page(page, project)
    assert (project / "copy").read_text() == "out of tea\n"


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda page: page.stem
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
