"""What only Windows has."""

import json
import locale
import sys

import pytest

AWKWARD = [
    "a b",
    'q"r',
    '"&exit 7&"',
    "x\\",
    "a b\\",
    "",
    "%PATH%",
    "100%",
    "%1",
    "^",
    "!OS!",
    "<|>",
    "a,b;c=d",
    "(a)",
]


def case(command, *args, **keys):
    return {"name": "t", "command": command, "args": args, "expected": {"return_code": 0}, **keys}


@pytest.mark.parametrize("command", ["relay", "RELAY.BAT", "bin\\relay", "bin/relay.bat."])
def test_a_batch_file_gets_its_arguments_as_written(suite, project, command):
    project.write("bin/relay.bat", f"@{suite.tool} words %*\r\n")
    suite.cases(case(command, *AWKWARD, path=["bin"]))
    assert json.loads(project.verdicts(exits=0)["t"]["output"]) == AWKWARD


def test_a_batch_files_exit_code_counts_and_a_line_break_is_refused(suite, project):
    project.write("a b/fail.cmd", "@exit /b 3\r\n")
    suite.cases(case('"a b\\fail"', name="code"), case('"a b\\fail"', "a\nb", name="break"))
    verdicts = project.verdicts(exits=1)
    assert verdicts["code"]["return_code"] == 3 and "line break" in verdicts["break"]["message"]


def test_a_backslash_in_a_command_is_plain(suite, project):
    suite.cases(case(f"{suite.tool} words in\\a.dat \\\\host\\b"))
    assert json.loads(project.verdicts(exits=0)["t"]["output"]) == ["in\\a.dat", "\\\\host\\b"]


def test_a_variable_has_one_value_however_it_is_spelt(suite, project):
    project.environment["MODE"] = "callers"
    suite.cases(suite.case("t", "env", "MODE", env={"Mode": "own"}))
    assert json.loads(project.verdicts(exits=0)["t"]["output"]) == ["own"]


def test_a_case_file_reads_output_as_symtest_cli_does_and_doubts_utf8(suite, project):
    if (encoding := locale.getpreferredencoding(False)) != "cp1252":
        pytest.skip(f"programs here print {encoding}")
    expected = {"output_contains": ["café"]}
    suite.cases(
        *(
            suite.case(each, "bytes", "café!".encode(each).hex(), expected=expected)
            for each in ("cp1252", "utf-8")
        )
    )
    assert suite.statuses() == {"cp1252": "passed", "utf-8": "failed"}
    assert "read as cp1252, but does not look like it" in project.symtest("run", exits=1).stdout


def test_shell_is_cmd_and_doubts_a_line_for_sh(suite, project):
    suite.script('shell echo "a|b">out&& type out\noutput equals \'"a|b"\'\n', "plain.txtar")
    suite.script("shell TOOL exit 1 | TOOL cat\nreturn code == 0\n", "pipe.txtar")
    suite.btest({"shell": "echo x&& exit 3"}, name="u.btest")
    project.write("symtest.yaml", "defaults: {strict: true, any_line_end: true}")
    verdicts = project.verdicts("plain.txtar", "pipe.txtar", "u.btest", exits=1)
    assert verdicts["plain.txtar"]["status"] == "passed"
    assert "only its last part's exit code" in verdicts["pipe.txtar"]["message"]
    assert verdicts["u.btest"]["return_code"] == 3


@pytest.mark.parametrize(
    ("sections", "cause"),
    [
        ("-- want --\na\n-- WANT --\nb\n", "the same file as 'want'"),
        ("-- a:b --\na\n", "allows no ':'"),
        ("-- nul.txt --\na\n", "is a device"),
        ("-- ..\\up --\na\n", "allows no"),
    ],
)
def test_a_file_that_windows_cannot_hold_is_an_error(suite, project, sections, cause):
    suite.script(f"exec TOOL say a\noutput equals a\n{sections}")
    verdict = project.verdicts(exits=1)["t.txtar"]
    assert cause in verdict["message"] and "t.txtar:" in verdict["message"]


def test_letter_case_does_not_let_a_program_reach_its_baseline(suite, project):
    suite.script(
        "exec TOOL write want b\nexec TOOL say b\noutput equals file WANT\n-- want --\na\n"
    )
    assert "the test has changed want" in project.verdicts(exits=1)["t.txtar"]["message"]
    baseline = project.write("want.txt", "a\n")
    compared = {"compare_files": [{"actual": "got.txt", "baseline": "want.txt"}]}
    suite.cases(suite.case("t", "write", "got.txt", "a", outputs=["WANT.TXT"], expected=compared))
    assert "is a baseline" in project.symtest("run", exits=2).stderr and baseline.exists()


def test_a_baseline_that_is_open_elsewhere_stays_whole(suite, project):
    baseline = project.write("want.txt", "old\n")
    suite.cases(
        suite.case(
            "t",
            "say",
            "new",
            expected={"compare_files": [{"actual": "@stdout", "baseline": "want.txt"}]},
        )
    )
    with open(baseline):
        said = project.symtest("run", "--update-baseline", "--yes", exits=1).stdout
    assert "another program has it open" in said and baseline.read_bytes() == b"old\n"
    assert [path.name for path in project.folder.glob("*want*")] == ["want.txt"]


def test_a_baseline_may_have_a_long_path(suite, project):
    name = "/".join(["folder" * 10] * 5) + "/want.txt"
    suite.cases(
        suite.case(
            "t", "say", "new", expected={"compare_files": [{"actual": "@stdout", "baseline": name}]}
        )
    )
    project.symtest("run", "--update-baseline", "--yes")
    assert (project / name).read_text() == "new\n"


def test_what_windows_lacks_says_so_in_one_line(suite, project):
    fixtures = {
        "vm": {"type": "qemu", "kernel": "vmlinuz"},
        "wire": {"type": "packet-socket", "interface": "eth0"},
        "clock": {"type": "clock", "time": "2030-01-01"},
    }
    project.write("symtest.yaml", json.dumps({"fixtures": fixtures}))
    for name in fixtures:
        suite.script(f"fixtures {name}\nexec TOOL say a\noutput equals a\n", f"{name}.txtar")
    suite.script("term t start TOOL say a\nterm t wait\n", "term.txtar")
    messages = {name: each["message"] for name, each in project.verdicts(exits=1).items()}
    assert messages.pop("term.txtar").endswith(
        "a terminal is not supported on Windows; `job` needs none"
    )
    assert sorted(messages.values()) == [
        "a packet socket needs Linux",
        "a virtual machine needs Linux",
        "the clock fixture needs Linux",
    ]
    assert "needs Linux, so every test runs" in project.symtest("run", "--changed", exits=1).stderr
    assert (
        project.symtest("vm", "clean", exits=2).stderr
        == "symtest: error: a virtual machine needs Linux\n"
    )


def test_a_cram_test_without_a_posix_shell_says_what_to_install(suite, project):
    project.environment["PATH"] = str(project.folder)
    project.write("a.t", "A note.\n  $ echo a\n  a\n")
    assert "Git for Windows" in project.verdicts("a.t", exits=1)["a.t"]["message"]


def test_a_comparison_gets_the_outputs_own_bytes(suite, project):
    project.write("want.png", b"\x89PNG")
    compared = {"compare_files": [{"actual": "@stdout", "baseline": "want.png", "type": "binary"}]}
    suite.cases(suite.case("t", "bytes", b"\x89PNG".hex(), expected=compared))
    project.symtest("run")


def test_other_letter_case_hides_nothing(suite, project):
    project.write("in.txt", "a\n"), project.write("want.txt", "a\n")
    compared = {"compare_files": [{"actual": "IN.TXT", "baseline": "want.txt"}]}
    stale = suite.case(
        "stale", "exit", "0", expected=compared, isolate=True, inputs=["in.txt"], strict=True
    )
    project.write("golden/old.txt", "a\n"), (project / "out").mkdir()
    tree = {"compare_files": [{"actual": "out", "baseline": "golden"}]}
    suite.cases(stale, suite.case("tree", "write", "out/OLD.txt", "a", expected=tree))
    suite.script("setenv MODE 1\nunsetenv mode\nexec TOOL env MODE\noutput equals [null]\n")
    verdicts = project.verdicts(".", "--update-baseline", "--yes", exits=1)
    assert "still the copy" in verdicts["stale"]["message"]
    assert "only in letter case" in verdicts["tree"]["message"]
    assert verdicts["t.txtar"]["status"] == "passed"


def test_a_step_may_have_any_name_and_paths_are_masked_in_any_spelling(suite, project):
    project.write("t.btest/def.yaml", json.dumps({"steps": [{"a:b?": [{"shell": "echo hi"}]}]}))
    ask = "import os; here = os.getcwd(); print(repr(here), here.lower().replace(os.sep, '/'))"
    suite.script(
        f'filter paths\nexec "{sys.executable}" -c "{ask}"\noutput contains \'<WORK>\' <WORK>\n'
    )
    project.symtest("run")
    assert (project / "t.btest/result/transcript.a%3Ab%3F").read_text().endswith("\nhi\n")
