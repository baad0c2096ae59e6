"""The manual's examples, run by the Markdown loader."""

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
def test_a_page_does_what_it_says(page, project):
    assert "\n1 passed in " in project.symtest("run", "--strict", str(page)).stdout


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda page: page.stem
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
