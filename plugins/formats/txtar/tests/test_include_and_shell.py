import pytest

from symtest import SymtestError
from symtest.testing import run_suite


def test_an_included_script_brings_its_lines_files_and_settings(project):
    project.write(
        "lib/setup.txtar",
        """
        with env: {WHO: library, WHERE: library}
        include ../lib/data.txtar
        shell cp data copy
        """,
    )
    project.write("lib/data.txtar", "# Only a file.\n-- data --\n1\n")
    project.write(
        "t.txtar",
        """
        with env: {WHO: test}
        include lib/setup.txtar
        include "${root}/lib/data.txtar"
        shell echo $$WHO $$WHERE $$(cat copy)
        output equals test library 1
        """,
    )
    assert [*project.verdicts(exits=0)] == ["t.txtar"]


def test_a_failure_shows_both_places_and_an_update_goes_to_the_included_file(project):
    library = project.write("lib.txtar", "output equals file want\n-- want --\nold\n")
    project.write("t.txtar", "exec echo new\n\ninclude lib.txtar\n")
    for how in ([], ["-j2", "--execution-mode=process"]):
        shown = project.symtest("run", *how, exits=1).stdout
        assert "lib.txtar:1 (included from t.txtar:3): output does not equal" in shown
    project.symtest("accept", "--all")
    assert library.read_text().endswith("-- want --\nnew\n")
    project.symtest("run")


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        (
            {"t": "include a.txtar", "a": "exec true\ninclude t.txtar"},
            r"a.txtar:2: include cycle: .*t.txtar -> .*a.txtar -> .*t.txtar",
        ),
        ({"t": "include gone.txtar"}, "t.txtar:1: cannot include gone.txtar: no such file"),
        ({"t": "include"}, "t.txtar:1: usage"),
        (
            {"t": "include a.txtar\n-- x --\n", "a": "exec true\n-- x --\n"},
            r"a.txtar:2: the file 'x' is given twice \(first at .*t.txtar:2",
        ),
        (
            {"t": "\ninclude a.txtar", "a": "exce true"},
            r"a.txtar:1 \(included from .*t.txtar:2\): unknown word",
        ),
        (
            {"t": "exec true\nwith strict: true"},
            "t.txtar:2: 'with' belongs before the first action",
        ),
        ({"t": "with strict:true\nexec true"}, "t.txtar:1: usage: with KEY: VALUE"),
        (
            {"t": "with strict: true\nwith strict: false\nexec true"},
            "t.txtar:2: 'strict' is given twice",
        ),
        ({"t": "with path: [${root}/bin]\nexec true"}, "t.txtar:1: .* in quotes"),
        ({"t": "shell"}, "t.txtar:1: usage: shell LINE"),
        (
            {"t": "include 0.txtar", "40": "exec true"}
            | {str(n): f"include {n + 1}.txtar\n" * 2 for n in range(40)},
            "t.txtar:1: this includes more than 100,000 lines",
        ),
    ],
)
def test_a_mistake_is_found_before_anything_runs(project, files, complaint):
    for name, text in files.items():
        project.write(f"{name}.txtar", text.encode())
    with pytest.raises(SymtestError, match=complaint):
        run_suite(project.folder, "t.txtar")


def test_shell_has_pipefail_and_is_a_command_like_any_other(project):
    project.write(
        "t.txtar",
        """
        shell (exit 3) | cat
        return code == 3
        shell tr a b; echo "two  spaces" >&2 # a comment
        stdin a
        stdout equals b
        stderr equals two  spaces
        shell test '${work}' = "$$PWD"
        return code == 0
        """,
    )
    project.write(
        "test_cases.yaml",
        "test_cases: [{name: a, steps: [{action: shell, args: ['false | cat'], expected: {return_code: 1}}]}]",
    )
    found = project.verdicts(exits=0)
    assert len(found) == 2 and not found["t.txtar"].get("warnings")


def test_a_projects_own_names_win(project):
    project.write(
        "symtest.yaml",
        """
        txtar:
          commands: {with: [echo, W], include: [echo, I], shell: [echo, S]}
          vars: {work: mine}
        """,
    )
    project.write(
        "t.txtar",
        "with a\noutput equals W a\ninclude b\noutput equals I b\nshell $work\noutput equals S mine\n",
    )
    assert "1 passed" in project.symtest("run").stdout
