import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest import Invalid, Status
from symtest.testing import run_suite
from symtest_testscript._words import filled, split

FILES = "\n-- a --\nx\n-- d/b --\nx\n-- empty --\n-- quoted --\n>x\n"


def outcome(project, script, *args):
    project.write("s.txtar", script.encode())
    (result,) = run_suite(project.folder, "s.txtar", "--format=testscript", *args).results
    return result


def test_a_script_must_be_declared(project):
    project.write("plain.txtar", "exec false\n")
    project.write(
        "go.txtar",
        "! exec false\nexec echo 'a b'\nstdout '^a b$'\ncmp stdout want\n-- want --\na b\n",
    )
    said = project.symtest("run", "go.txtar", exits=2).stderr
    assert "go.txtar:1: unknown word '!'" in said and "--format testscript" in said
    assert "under Go's testscript that is a failure" in project.symtest("run", "plain.txtar").stdout
    project.symtest("run", "--format", "testscript", "go.txtar")
    project.write("symtest.yaml", 'testscript: {files: ["*.txtar"]}')
    verdicts = {name: each["status"] for name, each in project.verdicts(exits=1).items()}
    assert verdicts == {"go.txtar": "passed", "plain.txtar": "failed"}


@pytest.mark.parametrize(
    "line", ["outptu equals a", "stderr contains a b", "exec echo $TYPO\noutput equals a"]
)
def test_a_script_of_symtests_own_gets_no_such_advice(project, line):
    project.write("own.txtar", f"exec false\n{line}\n")
    done = project.symtest("run", exits=None)
    assert done.returncode and "testscript" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "script",
    [
        "env A=1 'B=x.y z'\nexec printf [%s] ${A}x $Ax $$ a$ '$A''' \"q ${B@R} ${/}${:}$exe a#b\n"
        r"""stdout '^\[1x]\[]\[\$]\[a\$]\[\$A'']\["q]\[x\\.y z]\[/:]\[a]$'""",
        "exec env\nstdout -count=10 =\nstdout ^HOME=/no-home$\nstdout ^TMPDIR=${WORK@R}/.tmp$",
        "! stdout .\ncmp stderr empty\n! cmp a empty\ncmp a d/b",
        "exec sh -c 'echo o; echo e >&2'\nstdout '\\Ao\\n\\z'\nstderr ^e$\n! stdout e",
        "stdin a\nrm a\nexec cat\nstdin stdout\nexec cat\nstdout x\nexec cat\n! stdout x",
        "cd d\ncmp b ../a\nexec pwd\nstdout /d$\ncd $WORK\nexists a d/b\n! exists b",
        "mkdir e/f\ncp a d/b e/f\nmv e/f g\nexists g/a g/b\nrm g none\n! exists g",
        "exec echo x\ncp stdout c\ncmp c a\nchmod 755 c\ncp c e\nexec test -x e",
        "chmod 444 a d/b\nexists -readonly a d/b",
        "symlink l -> a\ncmp l d/b\nsymlink m -> none\n! exists m",
        "unquote quoted\ncmp a quoted\nunix2dos a\ngrep 'x\\r\\n' a",
        "env V=x\nexec echo '$V'\ncp stdout want\ncmpenv a want\n! cmpenv empty want",
        "exec seq 12\nstdout -count=4 ^1\ngrep -count=1 x a\n! grep y a",
        "[windows] nope\n[!unix] nope\n[short] nope\n[exec:no-such] nope\n[!go1.18] nope\nexec true",
        "env C=exec\n[exec:sh] [linux] ! $C false",
        "exec echo one &\nexec echo two &b&\n! stdout .\nwait\nstdout 'one\\ntwo'",
        "! exec sleep 60 &slow&\nexec echo a &quick&\nwait quick\nstdout a\nkill -INT slow\nwait",
        "! exec sleep 60 &\nkill\nwait",
        "ttyin -stdin a\nexec sh -c 'read v; echo got $v; echo hi >/dev/tty'\n"
        "stdout 'got x'\nttyout hi\n! stdout hi",
        "ttyin a\nexec sh -c 'cat; head -n 1 /dev/tty >&2'\n! stdout .\nstderr x",
        "shell 'echo $WORK | wc -l'\nstdout 1\n! shell false\ncompare a d/b",
        "exec test -p /dev/stdin\nstdin a\nexec test -p /dev/stdin &\nwait",
        "exec sh -c '(sleep 0.2; echo x) &'\ncmp stdout a",
        "exec sh -c '(sleep 0.2; echo x) &' &\nwait\ncmp stdout a",
        "exists $WORK/n/a\n-- $WORK/n/a$exe --",
        "\ufeffexec echo a\r\n  # indented\r\nstdout ^a$\r",
    ],
)
def test_these_pass(project, script):
    result = outcome(project, script + FILES, "--strict")
    assert (result.status, result.message) == (Status.PASSED, "")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("exec false", "exit code is 1, expected 0"),
        ("! exec true", "exit code is 0, expected another"),
        ("exec no-such", "cannot run 'no-such'"),
        ("exec printf x\ncmp stdout a", "stdout does not equal the file a"),
        ("exec printf x\ncmpenv stdout a", "stdout does not equal the file a"),
        ("! cmp a d/b", "must not equal"),
        ("! cmp a none", "none"),
        ("! cmp none a", "cannot read none"),
        ("cmp a ./a", "compared with itself"),
        ("! grep x none", "there is no file none"),
        ("exec echo a\n! stdout ^a$", "must not match"),
        ("exec echo aa\nstdout -count=1 a", "is 2, expected 1"),
        ("! stdout -count=1 a", "cannot be negated"),
        ("stdout -count=0 a", "above 0"),
        ("! stdout '('", "invalid regex"),
        ("exists a none", "none does not exist"),
        ("! exists none a", "a exists"),
        ("exists -readonly a", "a is writable"),
        ("! cd d", "cd cannot be negated"),
        ("cp a", "usage: cp"),
        ("mv none b", "$WORK/none: No such file"),
        ("unquote a", "is not quoted"),
        ("rm ${root}", "no folder outside $WORK"),
        ("exec false &\nwait", "the program of line 1 exited 1"),
        ("exec false &\nstop", "the program of line 1 exited 1"),
        ("exec false &", "the program of line 1 exited 1"),
        ("! exec true &\nskip", "exited 0, expected another"),
        ("exec true &a&\nwait b", "unknown background program 'b'"),
        ("stdotu a", "unknown command 'stdotu'; did you mean 'stdout'?"),
        ("[linxu] exec true", "unknown condition 'linxu'"),
        ("exec printf '\\377'\n! stdout .", "must not match"),
        ("mkdir e\nmv d e", "e is a folder already"),
        ("cd d\ncp ../empty a\ncompare b a", "b differs from"),
        ("! shell test 'a b' = 'a b'", "would lose these quotes"),
        ("stdin a\nshell cat", "takes no input"),
        ("job j start cat\n! stderr .", "there is no command"),
        ("shell false", "exit code is 1"),
    ],
)
def test_these_fail_at_their_last_line(project, script, cause):
    result = outcome(project, script + FILES)
    assert result.status.fails_run and cause in result.message
    assert result.failures[0].location.line == script.count("\n") + 1


@pytest.mark.parametrize(
    ("script", "doubt"),
    [
        ("! exec no-such", "no program 'no-such'"),
        ("! exec sh -c 'kill -SEGV $$'", "died of SIGSEGV"),
        ("exec sh -c 'echo bad | tee a'\ncmp stdout a", "a program has changed a"),
        ("! exec sh -c 'kill -SEGV $$' &\nwait", "died of SIGSEGV"),
        ("unquote quoted\nexec cp empty quoted\ncmp stdout quoted", "has changed quoted"),
        ("exec true\nstdout $MISSPELT", "checks nothing"),
        ("stop\nexec false", "never run"),
        ("[windows] exec false", "no line of the script applies"),
    ],
)
def test_what_go_passes_by_accident_fails_a_strict_test(project, script, doubt):
    assert outcome(project, script + FILES).status is Status.PASSED
    assert doubt in outcome(project, script + FILES, "--strict").message


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("# only a comment\n-- a --\n", "s.txtar:1: the script has no command"),
        ("exec true\nexec echo 'a\n", "s.txtar:2: a quote is never closed"),
        ("exec true\n-- ../a --\n", "s.txtar:2: the file '../a' is not inside"),
        ("exec true\n-- a --\n-- a/b --\n", "s.txtar:3: 'a' is both a file and a folder"),
    ],
)
def test_a_malformed_script_is_an_error(project, script, complaint):
    with pytest.raises(Invalid, match=complaint):
        outcome(project, script)


def test_an_unknown_command_stops_no_other_script_and_validate_finds_it(project):
    project.write("a.txt", "nope\n")
    project.write("b.txt", "exec true\n")
    project.write("c.txt", "skip 'not yet'\nnope 'a\n")
    results = run_suite(project.folder, "--format=testscript").results
    assert [each.status for each in results] == [Status.ERROR, Status.PASSED, Status.SKIPPED]
    said = project.symtest("validate", "--format=testscript", exits=1).stdout
    assert "a.txt:1: unknown command" in said and "c.txt" not in said


def test_a_program_in_the_background_ends_with_the_script(project):
    script = (
        "exec sh -c 'sleep 60 & echo $! >$0/pid; wait' ${root} &\n"
        "exec sh -c 'until test -s $0/pid; do :; done' ${root}"
    )
    assert outcome(project, script).status is Status.PASSED
    assert not psutil.pid_exists(int((project / "pid").read_text()))


@pytest.mark.parametrize("script", ["! exec sleep 60", "! exec sleep 60 &\nwait"])
def test_a_timeout_is_not_the_failure_that_a_line_wants(project, script):
    project.write("symtest.yaml", "defaults: {timeout: 0.2}")
    assert outcome(project, script).status is Status.TIMEOUT


def test_the_project_stands_in_for_the_go_test(project, monkeypatch):
    monkeypatch.setenv("KEPT", "1")
    monkeypatch.setenv("LOST", "1")
    project.write("bin/hi", '#!/bin/sh\necho "$@" $HOME $KEPT $LOST\n')
    project.write(
        "symtest.yaml",
        """
        defaults: {pass_env: [KEPT], path: [bin]}
        testscript:
          env: {HOME: "${work}/home"}
          commands: {greet: [bin/hi, dear]}
          conditions: {slow: true, net: false}
        """,
    )
    script = (
        "[net] nope\n[slow] [exec:greet] greet you\nstdout '^dear you '${WORK@R}'/home 1$'\n"
        "exec greet me\nstdout 'dear me'\nexec hi\nexists home/rc\n-- $HOME/rc --\n"
    )
    result = outcome(project, script)
    assert (result.status, result.message) == (Status.PASSED, "")


def test_an_update_rewrites_the_embedded_second_file(project):
    script = "cd d\n[windows] cmp stderr want\nexec echo new\ncmp stdout want\n-- d/want --\nold\n"
    project.write("s.txtar", script + "-- z --\nold")
    said = project.symtest("run", "--format=testscript", "--archive=run.zip", exits=1).stdout
    assert "rerun: symtest run s.txtar --format=testscript" in said
    project.symtest("accept", "--all", "--from", "run.zip")
    assert (project / "s.txtar").read_text() == script.replace("old", "new") + "-- z --\nold"


@pytest.mark.parametrize(
    "lines",
    [
        "cmpenv stdout a",
        "unquote quoted\ncmp stdout quoted",
        "cmp stdout a\nexec false",
        "! exec no-such\ncmp stdout a",
        "exec printf a\ncmp stdout a",
    ],
)
def test_what_an_update_leaves(project, lines):
    script = f"exec echo new\n{lines}{FILES}"
    assert outcome(project, script, "--update-baseline", "--yes").status is Status.FAILED
    assert (project / "s.txtar").read_text() == script


def test_a_program_cannot_change_the_projects_baseline(project):
    project.write("gold", "old\n")
    result = outcome(project, "exec sh -c 'echo a | tee $0' ${root}/gold\ncmp stdout ${root}/gold")
    assert result.status.fails_run and "changed" in result.message


def test_a_misspelt_key_of_a_fixture_is_an_error(project):
    project.write("symtest.yaml", "{fixtures: {a: {type: http-mock}}, testscript: {fixtures: [a]}}")
    result = outcome(project, "exec echo ${a.url}\nstdout ^http\nexec echo ${a.ulr}")
    assert result.failures[0].location.line == 3 and "did you mean 'a.url'?" in result.message


def test_audit_finds_a_check_that_cannot_fail(project):
    checks = "stdout '\\d'\n! stdout '[a-z]{9}'\nstdout 'x*'\ncmp stdout w"
    project.write("s.txtar", f"exec echo 12\n{checks}\n-- w --\n12\n")
    said = project.symtest("audit", "--format=testscript", exits=1).stdout
    assert "s.txtar:4: " in said and "1 finding" in said


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.text(st.sampled_from("a \t'\"$#{}\\"))))
def test_quoted_words_stay_as_they_are(words):
    line = " ".join("'" + word.replace("'", "''") + "'" for word in words)
    assert filled(split(f"{line} # a comment's end"), lambda name: "value") == words


@pytest.mark.parametrize("word", ["cmp", "cmpenv"])
def test_a_program_cannot_overwrite_a_file_that_is_expected(project, word):
    want = project.write("want", "good\n")
    project.write("symtest.yaml", "{}")
    result = outcome(project, f"exec sh -c 'echo bad | tee $0' {want}\n{word} stdout {want}\n")
    assert result.status is Status.FAILED and "changed" in result.message


@pytest.mark.parametrize("end", ["", " &\nwait"])
def test_the_output_encoding_holds_for_a_program_in_the_background(project, end):
    project.write("symtest.yaml", "defaults: {output_encoding: utf-16-le}")
    result = outcome(project, f"exec printf 'N\\000O\\000'{end}\n! stdout NO\n")
    assert result.status is Status.FAILED and "must not match" in result.message


def test_a_variable_cannot_grow_without_end(project):
    project.write("s.txtar", "env A=x\n" + "env A=$A$A\n" * 40)
    said = project.symtest("run", "--format=testscript", "s.txtar", exits=None)
    assert said.returncode and "s.txtar:25: a word has over" in said.stdout + said.stderr
