import re

import pytest
from lxml import html
from markdown_it import MarkdownIt


def test_a_failure_is_one_annotation_at_its_line(project):
    project.write("sub/a,b.txtar", 'exec printf "100%%\\n::warning::planted"\noutput equals 1\n')
    project.environment["GITHUB_ACTIONS"] = "false"
    assert "::error" not in project.symtest("run", exits=1).stdout
    project.environment |= {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(project.folder)}
    lines = project.symtest("run", "-w", "sub", exits=1).stdout.splitlines()
    (annotation,) = [line for line in lines if line.strip().startswith("::")]
    assert annotation.startswith("::error file=sub/a%2Cb.txtar,line=2,title=a%2Cb.txtar::")
    assert "100%25%0A" in annotation
    assert project.verdicts(exits=1)


def test_the_step_summary_lists_every_failure_and_each_cause_gets_an_annotation_early(project):
    for number in range(11, 25):
        project.write(f"t{number}.txtar", "exec false\nreturn code == 0\n")
    project.write("u @ann [x](y) <b>.txtar", 'exec printf "a\\n\\n# </pre>|"\noutput equals 1\n')
    project.write("summary.md", "An earlier command's text")
    project.environment |= {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "summary.md"}
    printed = project.symtest("run", exits=1).stdout
    assert re.findall(r"::error file=(\w+)", printed)[:3] == ["t11", "u", "t12"]
    text = (project / "summary.md").read_text()
    page = html.fromstring(MarkdownIt("commonmark").render(text))
    assert text.startswith("An earlier command's text\n")
    assert page.xpath("//tr/td[2]/code/text()") == [
        *(f"t{n}.txtar" for n in range(11, 25)),
        "u @ann [x](y) <b>.txtar",
    ]
    assert page.xpath("//h4")[0].text_content().startswith("14 tests with one cause")
    assert "  | a\n  | \n  | # </pre>|\n" in page.xpath("//pre")[1].text
    assert not page.xpath("//a | //b | //h1")


@pytest.mark.parametrize(
    ("room", "last"),
    [(5000, "<td><code>t29.txtar"), (700, "t29.txtar</pre>"), (300, " more</pre>")],
)
def test_a_summary_that_would_be_too_large_keeps_the_names_longest(project, room, last):
    for number in range(10, 30):
        project.write(f"t{number}.txtar", f"exec echo {'x' * 300}\noutput contains {number}\n")
    project.write("summary.md", b"x" * (1_000_000 - room))
    project.environment |= {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "summary.md"}
    project.symtest("run", exits=1)
    text = (project / "summary.md").read_text()
    assert last in text and len(text.encode()) < 1_000_100


def test_a_summary_that_cannot_be_written_is_only_a_warning(project):
    project.write("t.txtar", "exec true\nreturn code == 0\n")
    project.environment |= {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "no/such.md"}
    assert "cannot write the step summary" in project.symtest("run").stderr
