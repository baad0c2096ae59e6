"""`Project`, `run_suite` and `need_program`, as a plugin author uses them."""

import subprocess

import pytest

from symtest import Action, SymtestError
from symtest.testing import need_program, run_suite


class Greet(Action):
    def run(self, context, call):
        context.emit(call.text, b"hello\n")


def test_written_text_is_dedented_and_a_script_can_run(project):
    script = project.write(
        "bin/greet",
        """
        #!/bin/sh
        echo hello
        """,
    )
    assert script.read_text() == "#!/bin/sh\necho hello\n"
    assert subprocess.check_output([script]) == b"hello\n"


def test_an_unexpected_exit_code_fails_the_test(project):
    project.write("t.txtar", "exec false\nreturn code == 0\n")
    assert project.verdicts(exits=1)["t.txtar"]["status"] == "failed"
    with pytest.raises(pytest.fail.Exception, match="symtest run exited 1"):
        project.symtest("run")


def test_a_plugin_that_is_not_installed_serves_one_run(project):
    project.write("t.txtar", "greet\noutput equals hello\n")
    assert run_suite(project.folder, plugins={"greet": Greet}).ok
    with pytest.raises(SymtestError, match="greet"):
        run_suite(project.folder)


@pytest.mark.parametrize(
    ("ci", "outcome"), [("true", pytest.fail.Exception), ("", pytest.skip.Exception)]
)
def test_a_missing_program_skips_the_test_except_in_ci(monkeypatch, ci, outcome):
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception)) as raised:
        need_program("no-such-program")
    assert raised.type is outcome
    assert "no-such-program is not installed" in str(raised.value)
