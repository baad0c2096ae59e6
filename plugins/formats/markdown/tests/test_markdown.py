from textwrap import indent

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symtest import Baseline, Invalid, Status, SymtestError
from symtest.testing import run_suite
from symtest_markdown._notation import MarkdownNotation
from symtest_markdown._parser import entries
from symtest_markdown.loader import Markdown
from symtest_transcripts import Page


def console(text):
    return f"```console\n{text}\n```\n"


def outcome(project, text, *args):
    project.write("page.md", text.encode() if isinstance(text, str) else text)
    (result,) = run_suite(project.folder, "page.md", *args).results
    return result


def test_a_readme_is_a_test_and_an_update_rewrites_only_output(project):
    text = "# Fruit\n\n```text file=fruit.txt\npear\nfig\n```\n\n" + console(
        '$ sort fruit.txt\nfig\nkiwi\n$ echo "pid $$"\npid [..]'
    )
    project.write("README.md", text.encode())
    said = project.symtest("run", "README.md", exits=1).stdout
    assert "README.md:9: " in said and "  -kiwi\n  +pear\n" in said
    project.symtest("run", "README.md", "--update-baseline", "-y")
    assert (project / "README.md").read_text() == text.replace("kiwi", "pear")
    project.symtest("run", "README.md")


@pytest.mark.parametrize(
    "text",
    [
        console("$ alias hi='echo hi'; X=1; mkdir d; cd d")
        + console("$ hi $X; pwd\nhi 1\n${work}/d"),
        console("$ cat <<E\n> a\n>\n> E\na\n\n$ seq 9\n1\n...\n9"),
        console("$ false\n[1]\n$ echo $?\n1\n$ false\n[1]\n$ # a comment"),
        console("$ echo '${HOME}' $$; echo '[1]'\n${HOME} [..]\n[1]\n[0]"),
        console("$ echo a \\\n    b |\n  tr a c &&\n> echo '|' \\|\nc b\n| |"),
        console("$ echo a # as in a ||\na\n$ echo ' #' \" #\" a#b |\n  cat\n #  # a#b"),
        "- " * 50 + indent(console("$ true"), "  " * 50).lstrip(),
        console("$ mkdir new\n$ cd $_\n$ pwd\n${work}/new"),
        "mixed\r\n" + console("$ echo a\r\na"),
        console("$ cat\n$ printf 'a\\r\\nb'\na\nb"),
        "```file=a\n1\n```\n"
        + console("$ cat a; mkdir e; cd e\n1")
        + '```text file="d/a b"\n2\n```\n'
        + console("$ cat 'd/a b'\n2"),
        "```console skip\n$ false\n```\n```sh\n$ false\n```\n~~~ Console\n$ true\n~~~\n",
        "<!--\n" + console("$ false") + "-->\n" + console("$ :"),
        "````text\n" + console("$ false") + "````\n" + console("$ true"),
    ],
)
def test_these_pass(project, text):
    result = outcome(project, text, "--strict")
    assert (result.status, result.message) == (Status.PASSED, "")


@pytest.mark.parametrize(
    ("session", "cause"),
    [
        ("$ false", "exited 1, not 0; if that is meant, end its output with [1]"),
        ("$ false\n...", "exited 1, not 0"),
        ("$ echo fine\nfine\n[1]", "exited 0, not 1; if that is meant, remove the [1]"),
        ("$ echo '[1]'\n[1]", "exited 0, not 1"),
        ("$ false\n[1]\n$ false", "exited 1, not 0"),
        ("$ cat >f <<E\na\nE", "the command is incomplete"),
        ("$ exit\n$ true", "before it got here"),
        ("$ echo '```'", "would close the block"),
        ("$ printf '\\377'", "not UTF-8"),
    ],
)
def test_these_fail_and_no_update_mends_them(project, session, cause):
    text = console("$ echo stale") + console(session)
    result = outcome(project, text, "--update-baseline", "--yes")
    assert result.status is Status.FAILED and cause in result.failures[1].message
    assert (project / "page.md").read_text() == text


def test_output_must_be_covered_whole(project):
    assert outcome(project, console("$ seq 3\n1\n2")).status is Status.FAILED
    assert outcome(project, console("$ echo abc\nb")).status is Status.FAILED


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("# Title\n```sh\n$ true\n```\n", "page.md:1: there is no command"),
        ("\n```console\n$ true\n", "page.md:2: this block is never closed"),
        ("- ```console\n  $ true\n$ false\n  ```\n", "page.md:1: this block is never closed"),
        (console("$ false |"), "page.md:2: this command is incomplete"),
        (console("make\n$ true"), "page.md:1: this block does not begin with a command"),
        ("```file=../a\n```\n" + console("$ true"), "not inside the working folder"),
        (console("$ true").encode() + b"caf\xe9\n", "page.md:4: not UTF-8"),
        (">" * 5000 + " a\n" + console("$ true"), "page.md:1: this is nested more than 50 deep"),
        ("- " * 51 + "a\n" + console("$ true"), "page.md:1: this is nested more than 50 deep"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_page_is_an_error(project, text, complaint):
    with pytest.raises(Invalid, match=complaint):
        outcome(project, text)


@pytest.mark.parametrize(
    "text",
    [
        "<details>\n" + console("$ false") + "\n",
        "!!! note\n\n    ```console\n    $ false\n    ```\n",
        "```shell-session\n$ false\n```\n",
        "```text\n" + console("$ false"),
        "```consol\n$ false\n```\n",
        "```\n" + console("$ false"),
    ],
)
def test_a_block_that_seems_to_run_and_does_not_is_a_warning(project, text):
    assert "does not run" in outcome(project, text + console("$ true"), "--strict").message


@pytest.mark.parametrize(
    ("start", "margin", "end"),
    [
        ("", "", "\n"),
        ("\ufeff", "", "\r\n"),
        ("1. ", "   ", "\n"),
        ("> ", "> ", "\n"),
        ("> - ", ">   ", "\r\n"),
    ],
)
def test_an_update_keeps_the_pages_layout(project, start, margin, end):
    def page(*output):
        lines = ["$ echo; echo '  new'; echo pid $$", *output, "", "$ true", "```"]
        body = "".join((margin + line).rstrip() + end for line in lines)
        return f"{start}```console{end}{body}{end}no line end".encode()

    assert outcome(project, page("old", "pid [..]"), "--update-baseline", "--yes").updated
    assert (project / "page.md").read_bytes() == page("", "  new", "pid [..]")


def test_a_search_takes_only_declared_pages(project):
    for name in ("README.md", ".github/HELP.md", "docs/a.md", "docs/b.md", "other.md"):
        project.write(name, console("$ true"))
    assert "no tests found" in project.symtest("run", exits=2).stderr
    project.write("symtest.yaml", 'markdown: {files: [README.md, .github/*, docs/*, "!docs/b.md"]}')
    assert project.verdicts(exits=0).keys() == {"README.md", ".github/HELP.md", "docs/a.md"}


def test_an_archive_cannot_add_a_command(project):
    baseline = Baseline(str(project.write("page.md", console("$ true"))), (18, 18))
    Markdown().check_update(baseline, b"a\n")
    for content in (b"$ false\n", b"```\n```file=a\n"):
        with pytest.raises(SymtestError, match="would change"):
            Markdown().check_update(baseline, content)


WORDS = ["a", " ", "\n", "\r", "$ ", "> ", "[1]", "[..]", "...", "${x}", "${work}", "$", "${", "}"]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=10).map("".join)


@settings(
    max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(
    old=st.lists(st.sampled_from(["a", "[..]", "...", "a [..]"])),
    output=TEXTS,
    code=st.integers(0, 1),
)
def test_an_updated_page_holds_for_any_output(context, tmp_path, old, output, code):
    notation = MarkdownNotation("```")
    lines = notation.updated(old, output.encode(), code, context)
    page = Page.of(console("\n".join(["$ true", *lines])).encode(), tmp_path / "page.md")
    (typed,) = entries(page, pytest.fail)
    assert typed.command == "true"
    assert notation.holds(typed.output.texts, output.encode(), code, context)
    assert not notation.holds(typed.output.texts, output.encode(), 1 - code, context)
