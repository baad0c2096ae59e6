import asyncio
import json

from textual.widgets import Static, TextArea

from symtest_run import open_session
from symtest_tui.app import Browser

MAIN = """\
# kept
test_cases:
  - import: more.json
  - {name: base, abstract: true, command: echo hi}
  - name: beta  # also kept
    extends: base
    expected: {output_contains: "[bye]"}
"""
MORE = '{"test_cases": [{"name": "alpha", "command": "true", "expected": {}}]}'


def drive(project, script, more=MORE):
    project.write("test_cases.yaml", MAIN)
    project.write("more.json", more)

    async def main():
        with open_session(workspace=project.folder) as session:
            async with (app := Browser(session)).run_test(size=(100, 30)) as pilot:
                await script(app, pilot)

    asyncio.run(main())


def names(app):
    return [row.case.name for row in app.table.rows]


def test_running_shows_verdicts_the_source_and_the_failure(project):
    async def script(app, pilot):
        await pilot.press("down", "R")
        while app.live:
            await pilot.pause(0.05)
        assert [row.status for row in app.table.rows] == ["passed", "failed"]
        assert "[bye]" in str(app.query_one("#failure", Static).render())
        assert "also kept" in str(app.query_one("#source", Static).render())

    drive(project, script)


def test_an_edit_changes_one_case_and_a_bad_one_changes_nothing(project):
    async def script(app, pilot):
        await pilot.press("down", "e")
        editor = app.screen.query_one(TextArea)
        good = editor.text.replace("[bye]", "hi")
        editor.text = good.replace("output_contains", "output_contain")
        await pilot.press("ctrl+s")
        assert "output_contains" in str(app.screen.query_one("#problem", Static).render())
        assert (project / "test_cases.yaml").read_text() == MAIN
        editor.text = good
        await pilot.press("ctrl+s")
        assert (project / "test_cases.yaml").read_text() == MAIN.replace("[bye]", "hi")

    drive(project, script)


def test_cases_are_added_copied_and_deleted_in_the_file_that_holds_them(project):
    async def script(app, pilot):
        await pilot.press("u", "f6", "a", "f6")
        assert names(app) == ["alpha", "alpha copy", "new test", "beta"]
        await pilot.press("d", "y", "up", "d", "n", "d", "y")
        assert (project / "more.json").read_text() == MORE
        assert (project / "test_cases.yaml").read_text() == MAIN

    drive(project, script)


def test_ten_thousand_tests_are_searched(project):
    async def script(app, pilot):
        await pilot.press("end")
        assert app.table.current.case.name == "beta"
        await pilot.press("slash", *"t999")
        assert len(names(app)) == 11
        await pilot.press("alt+r", "dollar_sign")
        assert names(app) == ["t999"]

    many = [{"name": f"t{n}", "command": "true", "expected": {}} for n in range(10_000)]
    drive(project, script, json.dumps({"test_cases": many}, indent=1))


def test_a_secret_is_masked_in_both_panes(project, monkeypatch):
    monkeypatch.setenv("TOKEN", "zq7Kx2-Vw9")
    case = {"name": "alpha", "secrets": ["TOKEN"], "command": "echo zq7Kx2-Vw9"}

    async def script(app, pilot):
        await pilot.press("r")
        while app.live:
            await pilot.pause(0.05)
        for pane in ("#failure", "#source"):
            text = str(app.query_one(pane, Static).render())
            assert "echo ***" in text and "zq7" not in text

    drive(project, script, json.dumps({"test_cases": [case | {"expected": {"return_code": 1}}]}))


def test_a_secret_in_a_tag_is_masked(project, monkeypatch):
    monkeypatch.setenv("TOKEN", "zq7Kx2Vw9")

    async def script(app, _pilot):
        assert "***" in app.table.render_line(1).text

    drive(project, script, MORE.replace("{}", '{}, "secrets": ["TOKEN"], "tags": ["zq7Kx2Vw9"]'))
