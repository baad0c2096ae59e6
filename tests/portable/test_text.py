"""Line ends and encodings, and archives that come from another system."""

import sys

import pytest

CRLF = b"a\r\nb\r\n".hex()


def write_both(suite, settings):
    suite.project.write("symtest.yaml", f"defaults: {{{settings}}}")
    suite.script(f"exec TOOL bytes {CRLF}\noutput equals file want\n-- want --\na\nb\n")
    suite.project.write("want.txt", "a\nb\n")
    compared = {"compare_files": [{"actual": "@stdout", "baseline": "want.txt"}]}
    suite.cases(suite.case("case", "bytes", CRLF, expected=compared))


@pytest.mark.parametrize(
    ("settings", "script", "case"),
    [
        ("", "passed" if sys.platform == "win32" else "failed", "passed"),
        ("any_line_end: false", "failed", "passed"),
        ("strict: true", "failed", "failed"),
        ("strict: true, any_line_end: true", "passed", "passed"),
    ],
)
def test_whether_crlf_equals_lf(suite, settings, script, case):
    write_both(suite, settings)
    assert suite.statuses() == {"t.txtar": script, "case": case}


@pytest.mark.parametrize("strict", ["true", "false"])
@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_an_update_keeps_a_scripts_own_line_ends(suite, project, end, strict):
    text = f"with any_line_end: true\nwith strict: {strict}\nexec TOOL bytes {CRLF}\noutput equals file want\n-- want --\nold\n"
    script = suite.script(text)
    script.write_bytes(before := script.read_bytes().replace(b"\n", end))
    project.symtest("run", "--update-baseline", "--yes")
    assert script.read_bytes() == before.replace(b"old", b"a" + end + b"b")


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "utf-16"])
def test_output_in_another_encoding_is_checked_as_text(suite, encoding):
    start = f"with output_encoding: {encoding}\nexec TOOL bytes {'café'.encode(encoding).hex()}\n"
    suite.script(f"{start}output equals café\n", "right.txtar")
    suite.script(f"{start}output equals cafè\n", "wrong.txtar")
    suite.script(f"{start}output not contains é\n", "forbidden.txtar")
    assert suite.statuses() == {
        "right.txtar": "passed",
        "wrong.txtar": "failed",
        "forbidden.txtar": "failed",
    }


def test_an_unknown_encoding_is_an_error_with_its_line(suite, project):
    suite.script("# A note.\nwith output_encoding: base64\nexec TOOL say a\n")
    assert (
        "t.txtar:2: output_encoding: 'base64' is no encoding"
        in project.symtest("run", exits=2).stderr
    )


@pytest.mark.parametrize(("there", "here"), [(b"\r\n", b"\n"), (b"\n", b"\r\n")])
def test_an_archive_is_accepted_in_a_checkout_with_other_line_ends(suite, project, there, here):
    """As git's autocrlf makes them."""
    script = suite.script(
        "with any_line_end: true\nexec TOOL say a b\noutput equals file want\n-- want --\nold\n-- last --\nx\n",
        "sub/t.txtar",
    )
    table = project.write("golden/want.txt", "old\n")
    suite.cases(
        suite.case(
            "case",
            "say",
            "a",
            "b",
            expected={"compare_files": [{"actual": "@stdout", "baseline": "golden/want.txt"}]},
        )
    )
    as_committed = {path: path.read_bytes() for path in (script, table)}

    def check_out(end):
        for path, data in as_committed.items():
            path.write_bytes(data.replace(b"\n", end))

    check_out(there)
    project.symtest("run", ".", "--archive=run.zip", exits=1)
    check_out(here)
    project.symtest("accept", "--all", "--from=run.zip")
    for path, data in as_committed.items():
        assert path.read_bytes() == data.replace(b"old", b"a\nb").replace(b"\n", here)


def test_an_archive_is_refused_if_more_than_line_ends_differ(suite, project):
    table = project.write("want.txt", b"old\r\n")
    suite.cases(
        suite.case(
            "case",
            "say",
            "a",
            expected={"compare_files": [{"actual": "@stdout", "baseline": "want.txt"}]},
        )
    )
    project.symtest("run", "--archive=run.zip", exits=1)
    table.write_bytes(b"edited\n")
    assert (
        "has changed since" in project.symtest("accept", "--all", "--from=run.zip", exits=1).stderr
    )
    assert table.read_bytes() == b"edited\n"


def test_an_archive_spells_paths_in_the_same_way_on_every_system(suite, project):
    from zipfile import ZipFile

    suite.script("exec TOOL say a\noutput equals file ${root}/golden/want\n", "sub/t.txtar")
    project.write("symtest.yaml", "{}")
    project.symtest("run", "--archive=run.zip", exits=1)
    index = ZipFile(project / "run.zip").read("run.json").decode()
    assert '"id": "sub/t.txtar", "source": "sub/t.txtar"' in index
    assert (
        '"baseline": {"path": "golden/want"' in index
        and '{"path": "sub/t.txtar", "line": 2}' in index
    )


def test_forbidden_text_that_is_there_in_another_form_gets_a_warning(suite, project):
    start = "with strict: true\nexec TOOL bytes e9636865630d0a\n"
    suite.script(f"{start}output not contains échec\n", "text.txtar")
    suite.script(f"{start}output not regex échec\n", "regex.txtar")
    suite.script(f"{start}output not regex (?m)chec$$\n", "end.txtar")
    suite.script(f"{start}output not regex (?m)other$$\n", "absent.txtar")
    messages = {name: each["message"] for name, each in project.verdicts(exits=1).items()}
    assert (
        "another encoding" in messages["text.txtar"]
        and "another encoding" in messages["regex.txtar"]
    )
    assert "but for its CR" in messages["end.txtar"] and not messages["absent.txtar"]
