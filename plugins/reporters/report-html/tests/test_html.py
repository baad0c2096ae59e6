"""The page as headless Chromium shows it."""

import os
import subprocess

import pytest
from lxml import html

from symtest import Case, Failure, Location, Report, Result, Status
from symtest.testing import need_program, run_suite
from symtest_report_html import HtmlReport

HOSTILE = "</pre></script><script>document.title='owned'</script><img src=x onerror=document.title='owned'>\"'&amp;"


@pytest.fixture
def browse(tmp_path):
    def rendered(page, fragment=""):
        command = [
            need_program("chromium"),
            "--headless",
            "--disable-gpu",
            "--no-first-run",
            f"--user-data-dir={tmp_path / 'profile'}",
        ]
        command += [
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ]
        command += ["--no-sandbox"] * (os.getuid() == 0)
        done = subprocess.run(
            [*command, "--dump-dom", page.as_uri() + fragment],
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.stdout, done.stderr
        return html.fromstring(done.stdout)

    return rendered


def shown(dom):
    return [
        test.findtext(".//span[@class='name']")
        for test in dom.find_class("test")
        if test.get("hidden") is None
    ]


def test_users_text_stays_text_and_nothing_is_fetched(project, browse):
    project.write("got.txt", f"/a {HOSTILE} new\n")
    project.write("want.txt", f"b {HOSTILE} old\n")
    quoted = HOSTILE.replace("'", "''")
    project.write(
        "test_cases.yaml",
        f"""
        test_cases:
          - name: '{quoted}'
            tags: ['{quoted}']
            command: cat got.txt
            expected: {{compare_files: [{{actual: got.txt, baseline: want.txt}}]}}
        """,
    )
    project.symtest("run", "--html-report=r.html", exits=1)
    dom = browse(project / "r.html")
    assert "owned" not in dom.findtext(".//title") and shown(dom) == [HOSTILE]
    assert len(dom.xpath("//script")) == 1 and not dom.xpath(
        "//*[@src] | //link | //a[not(starts-with(@href, '#'))]"
    )
    assert dom.xpath("//td[@class='added']")[0].text_content() == f"/a {HOSTILE} new"


def test_a_numeric_failure_is_plotted_beside_history_and_a_timeline(project, browse):
    project.write(
        "a.txtar", "compare a.csv b.csv\n-- a.csv --\nx\n1\n2.5\n3\n-- b.csv --\nx\n1\n2\n3\n"
    )
    project.write("b.txtar", "exec echo total 42\noutput equals total 43\n")
    project.write("c.txtar", "exec true\n")
    for _ in range(2):
        project.symtest("run", "-j2", "--html-report=r.html", "--history-dir=h", exits=1)
    dom = browse(project / "r.html")
    assert {line.get("class") for line in dom.iter("polyline")} == {
        "baseline",
        "result",
        "error",
        "tolerance",
    }
    assert [mark.text for mark in dom.iter("mark")] == ["3", "2"]
    assert len(dom.xpath("//svg[@class='timeline']//rect")) == 3 and dom.xpath(
        "//*[@title='against its mean time']"
    )


def test_ten_thousand_tests_can_be_searched(context, browse):
    results = [
        Result(
            Case(f"t{n}", Location("f", n), ()),
            Status.PASSED if n % 100 else Status.FAILED,
            () if n % 100 else (Failure(f"cause{n}."),),
            started=n,
            duration=1,
            worker="1",
        )
        for n in range(10_000)
    ]
    context.session.options.html_report = "r.html"
    HtmlReport().finish(context.session, Report("many", 10_000, tuple(results), 0, 1))
    assert shown(browse(context.folder / "r.html", "#search=CAUSE700.")) == ["t700"]


def test_a_printed_page_holds_no_workflow_command(project, capsys):
    text = "x\n::error::y\n##[error]z"
    project.write("said", text)
    project.write("t.txtar", "exec cat ${root}/said\nreturn code == 1\n")
    run_suite(project.folder, "--output-format=html")
    printed = capsys.readouterr().out
    assert html.fromstring(printed).find_class("stdout")[0].text == text
    assert "::error" not in printed and "##[" not in printed
