"""The shared steps, as a loader would put them together."""

import pytest

import symtest_steps as steps
from symtest import Case, Comparator, Location, Status, Step, SymtestError, run_case
from symtest_steps import Check, Command, File, Reading, Stream, Text

HERE = Location("spec", 1)
TRIMMED, LINES = Reading("ends"), Reading("lines", any_line_end=True, notes="#", needs_text=True)


def shell(line, command=None, timeout=60):
    return steps.run(["sh", "-c", line], HERE, command, text=line, timeout=timeout)


def result_of(context, *calls, **fields):
    case = Case("t", HERE, (Step("s", calls),), folder=str(context.folder), **fields)
    return run_case(context.session, case)


@pytest.mark.parametrize(
    ("line", "check", "complaint"),
    [
        ("echo a", Check("equals", Text("a\n")), None),
        ("echo a", Check("equals", Text("a")), "output does not equal 'a'"),
        ("echo a", Check("equals", Text("a"), reading=TRIMMED), None),
        ("echo b >&2; echo a", Check("equals", Text("a\nb\n")), None),
        (
            "echo b >&2; echo a",
            Check("contains", Text("b"), Stream("stdout")),
            "stdout does not contain 'b'",
        ),
        (
            "printf 'a\\r\\nb'",
            Check("contains", Text("a\nb"), reading=Reading(any_line_end=True)),
            None,
        ),
        ("echo a", Check("contains", Text("a"), negated=True), "output must not contain 'a'"),
        ("echo a", Check("contains", Text("")), "output does not contain ''"),
        ("echo 12", Check("matches", Text(r"^\d{3}$")), r"output does not match the regex ^\d{3}$"),
        ("echo pid 1", Check("equals", Text("pid 2\n"), filters=("pids",)), None),
        (
            "printf 'pid 1'",
            Check("equals", Text("pid 2\n"), filters=("pids",)),
            "output does not equal 'pid 2\\n'",
        ),
        ("echo '[1,2]'", Check("equals json", Text("[1, 2]")), None),
        (
            "true",
            Check("equals", Text(""), File("gone")),
            "cannot read gone: No such file or directory",
        ),
        ("printf '# x\\n a \\n'", Check("same lines", Text("a"), reading=LINES), None),
        (
            "echo '# x'",
            Check("same lines", Text("# x"), reading=LINES),
            "output has no line left to compare",
        ),
    ],
)
def test_a_check(context, line, check, complaint):
    result = result_of(context, shell(line), steps.check(check, HERE))
    assert result.message == (complaint or "")
    assert result.status is (Status.FAILED if complaint else Status.PASSED)


def test_an_output_can_go_to_the_comparator_of_its_baseline(project, context):
    project.write("want.csv", "u\n1.0\n")
    check = Check("compare", File("want.csv"), Stream("stdout"), options={"atol": 0.1})
    for value, status in ((1.05, Status.PASSED), (1.2, Status.FAILED)):
        result = result_of(context, shell(f"echo u; echo {value}"), steps.check(check, HERE))
        assert result.status is status


@pytest.mark.parametrize(
    ("reading", "old", "new"),
    [
        (Reading(), "old", "new\n"),
        (TRIMMED, "\n old \n\n", "\n new \n\n"),
        (TRIMMED, None, "new\n"),
    ],
)
def test_a_mismatch_proposes_a_baseline_and_writes_nothing(project, context, reading, old, new):
    if old:
        project.write("want", old.encode())
    check = Check("equals", File("want"), reading=reading, baseline_label="want")
    (proposal,) = result_of(context, shell("echo new"), steps.check(check, HERE)).proposals
    assert (proposal.baseline.path, (project / proposal.content).read_text()) == (
        str(project / "want"),
        new,
    )
    assert (project / "want").read_text() == old if old else not (project / "want").exists()


def test_a_command_gets_its_input_and_may_have_one_stream(context):
    command = Command(stdin=Text("in"), one_stream=True)
    check = Check("equals", Text("a\nin\n"), Stream("stdout"))
    assert (
        result_of(context, shell("echo a >&2; cat", command), steps.check(check, HERE)).message
        == ""
    )


@pytest.mark.parametrize(
    ("line", "follower", "message", "warnings"),
    [
        ("exit 3", steps.must_exit_with(0, HERE), "exit code is 3, expected 0", []),
        ("exit 3", steps.warn_of_exit_code(HERE), "", ["exit code 3 is not checked"]),
        ("kill -9 $$", steps.check_code("-9", HERE), "", []),
        (
            "kill -9 $$",
            steps.check_code("0", HERE),
            "exit code is -9 (it died of SIGKILL), expected 0",
            [],
        ),
    ],
)
def test_an_exit_code(context, line, follower, message, warnings):
    result = result_of(context, shell(line), follower)
    assert (result.message, [each.message for each in result.warnings]) == (message, warnings)


def test_a_command_that_did_not_end_fails_once(context):
    calls = shell("sleep 600", timeout=0.05), steps.must_exit_with(0, HERE)
    result = result_of(context, *calls, keep_going=True)
    assert [failure.status for failure in result.failures] == [Status.TIMEOUT]


@pytest.mark.parametrize(
    ("check", "fault"),
    [
        (Check("equal", Text("a")), "did you mean 'equals'"),
        (Check("contains", "a"), "must be a File or a Text"),
        (Check("contains", Text("a"), Stream("out")), "did you mean 'stdout'"),
        (Check("equals", Text("a"), reading=Reading("both")), "unknown trim"),
        (Check("compare", File("a"), negated=True), "cannot be negated"),
        (Check("equals", File("a"), options={"rtol": 1}), "only 'compare' takes options"),
        (Check("matches", File("a"), baseline_label="a"), "can be a baseline"),
        (Check("equals", File("a"), negated=True, baseline_label="a"), "can be a baseline"),
    ],
)
def test_a_check_whose_fields_do_not_go_together_is_refused(check, fault):
    with pytest.raises(SymtestError, match=f"spec:1: .*{fault}"):
        steps.check(check, HERE)


@pytest.mark.parametrize(
    "call",
    [
        steps.check(Check("contains", Text("ERROR"), File(""), negated=True), HERE),
        steps.check(Check("matches", File("")), HERE),
        steps.check_exists("", HERE, negated=True),
        steps.check_exists("", HERE),
    ],
)
def test_a_name_that_came_out_empty_never_passes(context, call):
    assert result_of(context, shell("true"), call).message == "the name of the file is empty"


def test_a_needle_that_the_filters_empty_is_not_found_everywhere(context):
    check = Check("contains", Text("DEBUG ok"), filters=("drop DEBUG",))
    assert result_of(context, shell("echo wrong"), steps.check(check, HERE)).status is Status.FAILED


def test_a_line_may_come_from_a_file(project, context):
    project.write("line", "1.0\n")
    check = Check("has line", File("line"))
    assert result_of(context, shell("printf 'a\\n1.0'"), steps.check(check, HERE)).message == ""


@pytest.mark.parametrize(
    "check",
    [
        Check("matches", Text(r"^(\w+ ?)+$")),
        Check("contains", Text("!"), filters=(r"drop '^(\w+ ?)+$'",)),
    ],
)
def test_a_slow_regex_ends_at_the_timeout_and_no_expected_failure_excuses_it(
    context, monkeypatch, check
):
    monkeypatch.setattr("symtest_steps.checking._LEAST_TO_SEARCH", 0)
    calls = shell(f"echo {'a' * 60}!"), steps.check(check, HERE, timeout=0.3)
    result = result_of(context, *calls, expected_failure="")
    assert (result.status, result.message) == (
        Status.ERROR,
        "the check of output timed out after 0.3 s",
    )


def test_so_does_a_comparator_that_never_returns(project, context, monkeypatch):
    class Endless(Comparator):
        def compare(self, baseline, actual, context):
            while True:
                pass

    monkeypatch.setattr("symtest_steps.checking._LEAST_TO_COMPARE", 0)
    context.session.plugins.provide("endless", Endless)
    project.write("want", "")
    check = Check("compare", File("want"), options={"type": "endless"})
    result = result_of(context, shell("echo"), steps.check(check, HERE, timeout=0.1))
    assert result.status is Status.TIMEOUT


@pytest.mark.parametrize(
    ("printed", "operand", "status"),
    [("{}", "{oops", Status.ERROR), ("{oops", "{}", Status.XFAILED)],
)
def test_an_expected_failure_excuses_malformed_json_only_in_the_result(
    context, printed, operand, status
):
    calls = shell(f"echo '{printed}'"), steps.check(Check("equals json", Text(operand)), HERE)
    assert result_of(context, *calls, expected_failure="").status is status
