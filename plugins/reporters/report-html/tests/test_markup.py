"""What the page holds before any script runs."""

import json
import zipfile

from lxml import html

from symtest.testing import run_suite

CURVE = "compare a.csv b.csv\n-- a.csv --\nx\n1\n2.5\n3\n-- b.csv --\nx\n1\n2\n3\n"


def parsed(project):
    return html.fromstring((project / "r.html").read_text())


def plotted(dom):
    return [json.loads(each) for each in dom.xpath("//@data-plot")]


def test_a_printed_page_holds_no_workflow_command(project, capsys):
    text = "x\n::error::y\n##[error]z"
    project.write("said", text)
    project.write("t.txtar", "exec cat ${root}/said\nreturn code == 1\n")
    project.write("u.txtar", CURVE)
    run_suite(project.folder, "--output-format=html")
    printed = capsys.readouterr().out
    assert html.fromstring(printed).find_class("stdout")[0].text == f"\n{text}"
    assert "::error" not in printed and "##[" not in printed
    assert not [line for line in printed.splitlines() if line.strip().startswith("::")]


def test_a_link_holds_in_the_next_run_and_times_stand_against_their_means(project):
    project.write("b c.txtar", "exec true\nreturn code == 0\n")
    links = []
    for name in ("z.txtar", "a.txtar"):
        project.write(name, "exec echo total 42\noutput equals total 43\n")
        project.symtest("run", "--html-report=r.html", "--history-dir=h", exits=1)
        links += parsed(project).xpath("//*[@data-key='b c.txtar']/@id")
    assert links == ["test=b%20c.txtar"] * 2
    assert [mark.text for mark in parsed(project).iter("mark")] == ["3", "2"] * 2
    assert "× its mean" in parsed(project).find_class("mean")[0].text
    assert "uPlot" not in (project / "r.html").read_text()


def test_a_test_that_fails_in_some_repeats_is_flaky(project):
    project.write("t.txtar", "exec mkdir ${root}/once\nreturn code == 0\n")
    project.symtest("run", "--repeat=2", "--html-report=r.html", exits=1)
    assert [
        (each.get("id"), each.get("data-status")) for each in parsed(project).find_class("test")
    ] == [
        ("test=t.txtar", "failed flaky"),
        ("test=t.txtar&repeat=2", "passed flaky"),
    ]


def test_a_merged_page_has_the_plots_and_the_attempts_of_its_shards(project):
    project.write("a.txtar", CURVE)
    project.write(
        "b.txtar",
        'with retry_count: 1\nexec sh -c "echo try >>${root}/n; wc -l <${root}/n"\noutput equals 2\n',
    )
    project.symtest("run", "--archive=1.zip", "--execution-mode=process", "-j2", exits=1)
    project.symtest("merge", "1.zip", "--html-report=r.html", exits=1)
    [curve] = plotted(dom := parsed(project))
    assert (curve["at"], curve["actual"], curve["differs"]) == (
        [2, 3, 4],
        [1, 2.5, 3],
        [False, True, False],
    )
    assert [each.text.strip() for each in dom.find_class("stdout")] == ["1", "2"]


def test_an_archive_with_no_plots_shows_its_sample_as_one(project):
    project.write("a.txtar", CURVE.replace("2.5\n3", "2.5\n3.5").replace("2\n3", "2.1\n3.1"))
    project.symtest("run", "--archive=new.zip", exits=1)
    with (
        zipfile.ZipFile(project / "new.zip") as new,
        zipfile.ZipFile(project / "old.zip", "w") as old,
    ):
        for name in new.namelist():
            old.writestr(name, new.read(name).replace(b'"plots"', b'"other"'))
    project.symtest("merge", "old.zip", "--html-report=r.html", exits=1)
    assert "only a sample" in parsed(project).find_class("plot")[0].findtext("summary")
    assert plotted(parsed(project))[0]["differs"] == [False, True, True]


def test_whatever_is_cut_says_how_much(project, monkeypatch):
    def table(value):
        return ",".join(f"c{n}" for n in range(53)) + "\n" + (",".join([value] * 53) + "\n") * 2

    project.write(
        "a.txtar", f"compare a.csv b.csv\n-- a.csv --\n{table('1.5')}-- b.csv --\n{table('2.5')}"
    )
    project.write("b.txtar", "exec seq 1000\nreturn code == 0\n")
    monkeypatch.setattr("symtest_report_html._plots.MOST_BYTES", 10_000)
    run_suite(project.folder, "--html-report=r.html")
    text, shown = parsed(project).text_content(), len(plotted(parsed(project)))
    assert 0 < shown < 50 and f"and {50 - shown} more plots" in text
    assert "and 3 more fields" in text and "and 56 more differences" in text
    assert "[... 1,896 more characters before this]\n502\n" in text


def test_colours_in_a_diff_are_spelt_out_only_where_they_changed(project):
    project.write("want.txt", "\x1b[31mred\x1b[0m\nsame\n\x1b[32mok 👍🏻\x1b[m\n")
    project.write("got.txt", "\x1b[33mred\x1b[0m\nsame\n\x1b[32mok 👍🏿\x1b[m\n")
    project.write("t.txtar", "compare ${root}/got.txt ${root}/want.txt\n")
    project.symtest("run", "--html-report=r.html", exits=1)
    first, second = parsed(project).find_class("added")
    assert first.text_content() == "␛[33mred␛[0m"
    assert (
        second.text_content() == "ok 👍🏿" and second.find("span").get("style") == "--ink:#008000"
    )
    assert second.find("mark").text_content().strip() == "👍🏿"
