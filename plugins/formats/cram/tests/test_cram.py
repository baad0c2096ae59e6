import json

import psutil
import pytest

from symtest import Baseline, Invalid, Status, SymtestError
from symtest.testing import run_suite
from symtest_cram.loader import Cram


def outcome(project, text, *args):
    project.write("x.t", text.encode() if isinstance(text, str) else text)
    (result,) = run_suite(project.folder, "x.t", *args).results
    return result


def test_the_shell_keeps_its_state_and_accept_keeps_prose_and_patterns(project):
    text = (
        'Some prose.\n\n  $ greet() { echo "hello $1"; }\n  $ greet $$\n  hello \\d+ (re)\n'
        "  $ printf 'old'; false\n  old (no-eol)\n  [1]\n"
    )
    project.write("t.t", text.encode())
    project.write("perl.t", "use Test::More;\n  $ ok(0);\n")
    assert "\n1 passed" in project.symtest("run", ".").stdout
    project.write("t.t", text.replace("'old'", "'new'").encode())
    said = project.symtest("run", "t.t", exits=1).stdout
    assert "t.t:6: " in said and "-  old (no-eol)\n  +  new (no-eol)\n" in said
    assert "warning" not in project.symtest("accept", "--all").stdout
    assert (project / "t.t").read_text() == text.replace("old", "new")


@pytest.mark.parametrize(
    "text",
    [
        "  $ alias hi='echo hi'\n  $ mkdir d; cd d; X=1\n  $ hi $X ${PWD##*/}\n  hi 1 d\n",
        "  $ cat <<E\n  > a\n  > \n  > E\n  a\n  \n",
        "  $ cat\n  $ test -p /dev/stdin\n" + "  $ : some padding\n" * 600 + "  $ echo a\n  a\n",
        "  $ if true; then\n  $ echo a\n  a\n  $ fi\n",
        "  $ false\n  [1]\n  $ echo $?\n  0\n",
        "  $ true\nprose\n  $ no-such-program\n  /bin/sh: *4: no-such-program: * (glob)\n  [127]\n",
        "  $ echo $LANG $LC_ALL $LANGUAGE $TZ $COLUMNS ${CDPATH-x}${GREP_OPTIONS-x}\n  C C C GMT 80\n",
        '  $ test -f "$TESTDIR/$TESTFILE" -a "$PWD" = "$CRAMTMP/x.t" -a $TESTSHELL = /bin/sh\n',
        '  $ test -d "$TMPDIR" -a "$TEMP" = "$CRAMTMP/tmp" -a "$TMP" = "$TEMP"\n',
        "  $ set -x\n  $ echo a\n  + echo a\n  a\n",
        "  $ trap 'echo bye' EXIT\n  $ exit 3\n  bye\n  [3]\n",
        "  $ echo '(esc) a (esc)'\n  (esc) a \\x28esc\\x29 (esc)\n",
        "  $ printf 'a\\r\\n'\n  a\r\n",
        "  $ basename $0\n  sh\n",
        "  $ echo 'a+ (re)'\n  a+ (re)\n",
        "  $ echo '${root} $$'\n  ${root} $$\n",
    ],
    ids=lambda text: text[4:30],
)
def test_these_pass(project, text):
    result = outcome(project, text)
    assert (result.status, result.message, result.warnings) == (Status.PASSED, "", ())


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("  $ set -e\n  $ exit 0\n  $ true\n", 3, "the shell exited 0 before it got here"),
        ("  $ set -e\n  $ false\n", 2, "the output differs"),
        ("  $ exec >/dev/null\n  $ false\n", 2, "has redirected its output"),
        ("  $ cat <<E >/dev/null\n  > a\n  $ false\n", 3, "before it got here"),
        ("  $ cat <<E\n  > a\n", 1, "the command is incomplete"),
        ("  $ echo a; echo; echo b\n  a\n\n  b\n", 1, "even an empty one, ends the output"),
        ("  $ cat <<E >/dev/null\n  > a\n", 1, "the command is incomplete"),
        ("  $ echo a\n  a\r\n", 1, "the output differs"),
        ("  $ (sleep 0.2; echo late) &\n", 1, "the output differs"),
        ("  $ echo a\n  ( (re)\n", 1, "invalid regex"),
        ("  $ echo a\n  ^a (re)\n", 1, "^ never matches"),
        ("  $ echo a; echo b\n  * (glob)\n", 1, "the output differs"),
    ],
)
def test_these_fail(project, text, line, cause):
    result = outcome(project, text)
    assert result.status is Status.FAILED
    assert result.failures[0].location.line == line and cause in result.message


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("  $ false\n  * (glob)\n", "matched the exit code [1]"),
        ("  $ echo ok, not\n  ok|fine (re)\n", "only the start of its line"),
        ("  $ if false; then\n  $ false\n  $ fi\n", "passed over"),
        ("a\r\n  $ true\n", "only some lines end in CRLF"),
        ("  $ false |\n", "this command is incomplete"),
        ("  $ true\n $ false\n", "this is prose"),
        ("  $ true\n\xa0\xa0$\xa0false\n", "this is prose"),
    ],
)
def test_what_cram_passes_by_accident_fails_a_strict_test(project, text, doubt):
    assert outcome(project, text).status is Status.PASSED
    assert doubt in outcome(project, text, "--strict").message


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (b"", "x.t:1: there is no command"),
        (b"prose\n  stray\n  $ true\n", "x.t:2: this is indented"),
        (b"  $ echo a\n  a\n  > b\n", "x.t:3: this continues a command"),
        ("  $ true\n".encode("utf-16"), "x.t:1: not UTF-8"),
        (b"  $ true\r  $ false\r", "x.t:1: the line ends are CR alone"),
        (b"  $ echo \0\n", "x.t:1: a command cannot hold a NUL"),
    ],
)
def test_a_malformed_file_is_an_error_that_stops_no_other(project, text, complaint):
    with pytest.raises(Invalid, match=complaint):
        outcome(project, text)
    project.write("y.t", b"  $ true\n")
    results = run_suite(project.folder, "x.t", "y.t").results
    assert [each.status for each in results] == [Status.ERROR, Status.PASSED]


def test_80_skips(project):
    assert outcome(project, "  $ false\n  $ exit 80\n  $ false\n").status is Status.SKIPPED
    assert outcome(project, "  $ (exit 80)\n").status is Status.FAILED


def test_the_timeout_is_for_each_command_and_ends_every_descendant(project):
    project.write("symtest.yaml", "defaults: {timeout: 2}")
    text = "  $ sleep 0.8\n" * 3 + '  $ sleep 60 & echo $! >"$TESTDIR/pid"; wait\n  $ true\n'
    result = outcome(project, text)
    assert result.status is Status.TIMEOUT
    assert [each.location.line for each in result.failures] == [4]
    assert not psutil.pid_exists(int((project / "pid").read_text()))


def test_a_regex_that_backtracks_for_ever_ends_at_the_timeout(project):
    project.write("symtest.yaml", "defaults: {timeout: 2}")
    result = outcome(project, f"  $ echo {'a' * 50}\n  (a*)*b (re)\n")
    assert result.status is Status.TIMEOUT
    assert "the check of the output timed out after 2 s" in result.message


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"  $ echo a", b"  $ echo a\n  a\n"),
        (b"\xef\xbb\xbf  $ echo a\r\n  b\r\nend", b"\xef\xbb\xbf  $ echo a\r\n  a\r\nend"),
        (b"caf\xe9\n  $ echo a\n", b"caf\xe9\n  $ echo a\n  a\n"),
        (b"  $ echo '$ a'\n", b"  $ echo '$ a'\n  \\x24 a (esc)\n"),
        (b"  $ echo '> b'\n", b"  $ echo '> b'\n  \\x3e b (esc)\n"),
    ],
)
def test_an_update_changes_only_what_it_must(project, old, new):
    assert outcome(project, old, "--update-baseline", "--yes").updated
    assert (project / "x.t").read_bytes() == new
    assert run_suite(project.folder, "x.t").ok


@pytest.mark.parametrize("command", ["sh -c 'kill -SEGV $$'", "exit"])
def test_no_update_comes_from_a_crash_or_half_a_run(project, command):
    text = f"  $ echo a\n  $ {command}\n  $ true\n"
    assert outcome(project, text, "--update-baseline", "--yes").status is Status.FAILED
    assert (project / "x.t").read_text() == text


def test_variants_that_disagree_update_nothing(project):
    project.write("symtest.yaml", "defaults: {matrix: {n: [1, 2]}, env: {N: '${n}'}}")
    project.write("x.t", b"  $ echo $N\n  1\n")
    assert not run_suite(project.folder, "--update-baseline", "--yes").ok
    assert (project / "x.t").read_text() == "  $ echo $N\n  1\n"


def test_an_archive_cannot_add_a_command(project):
    baseline = Baseline(str(project.write("x.t", b"   $ true\n   a\n")), (10, 15))
    Cram().check_update(baseline, b"   b\n")
    with pytest.raises(SymtestError, match="would change the test's commands"):
        Cram().check_update(baseline, b"   $ false\n")


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("symtest.yaml", "cram: {shell: [bash, -f], indent: 4}"),
        (
            ".cramrc",
            b"\xef\xbb\xbf[cram]\r\nShell = bash\r\nshell-opts = -f\r\nindent=4\r\nquiet=1",
        ),
        ("CRAM", "-v --shell=bash --shell-opts=-f --indent 4"),
    ],
)
def test_the_shell_and_the_indent_can_be_set(project, monkeypatch, file, content):
    if file == "CRAM":
        monkeypatch.setenv(file, content)
    else:
        project.write(file, content)
    project.write("tests/x.t", b"    $ touch a; echo * ${BASH_VERSION:+bash}\n    * bash\n")
    assert run_suite(project.folder, "tests").ok


@pytest.mark.parametrize(
    ("content", "complaint"),
    [("[cram]\nindent = two\n", "indent takes a whole number"), ("\nindent = 4\n", ".cramrc:2: ")],
)
def test_a_bad_cramrc_is_an_error(project, content, complaint):
    project.write(".cramrc", content.encode())
    with pytest.raises(Invalid, match=complaint):
        outcome(project, "  $ true\n")


@pytest.mark.parametrize("sign", ["", ".cramrc", "symtest.yaml"])
def test_beside_other_tests_a_search_wants_a_sign(project, sign):
    project.write("a.t", b"use a shell;\n  $ true\n")
    project.write("b.t", b"#!/usr/bin/perl\n  $ x = 1\n")
    project.write("c.txtar", "exec true\n")
    if sign:
        project.write(sign, "[cram]\n" if sign == ".cramrc" else "cram:\n")
    done = project.symtest("list", "--output-format=json")
    names = [row["name"] for row in json.loads(done.stdout)]
    assert names == (["a.t", "c.txtar"] if sign else ["c.txtar"])
    assert done.stderr.count("cram tests: a.t; ") == (0 if sign else 1)


def test_settings_and_fixtures_reach_a_test(project):
    project.write("data/in.txt", "tea\n")
    project.write(
        "symtest.yaml",
        """
        fixtures: {api: {type: http-mock}}
        defaults: {inputs: [data], hermetic: true, env: {TZ: CET}}
        cram: {fixtures: [api], env: {URL: "${api.url}", MODE: off, HERE: "${work}"}}
        """,
    )
    text = '  $ cat "$HERE/data/in.txt"; echo $TZ $MODE $URL\n  tea\n  CET off http://* (glob)\n'
    result = outcome(project, text, "--execution-mode=process", "-j2")
    assert (result.status, result.message) == (Status.PASSED, "")


@pytest.mark.parametrize("text", [b"use Foo::Bar;\n  $ false\n", b"    $ false\n"])
def test_a_search_says_why_it_leaves_a_file_with_commands(project, text):
    project.write("a.t", text)
    project.write("b.t", b"  $ true\n")
    assert "a.t: not taken as a cram test, since " in project.symtest("run").stderr


def test_a_process_that_keeps_the_output_open_is_named_and_ended(project):
    project.write("symtest.yaml", "defaults: {timeout: 1.5}")
    result = outcome(project, '  $ sleep 60 & echo $! >"$TESTDIR/pid"\n')
    assert result.status is Status.PASSED and "had the output open" in result.warnings[0].message
    assert not psutil.pid_exists(int((project / "pid").read_text()))


def test_a_missing_program_is_not_the_expected_failure(project):
    project.write("symtest.yaml", "defaults: {expected_failure: true}")
    assert outcome(project, "  $ false\n").status is Status.XFAILED
    assert outcome(project, "  $ no-such-program\n").status is Status.ERROR


def test_audit_finds_a_pattern_that_hides_everything(project):
    project.write("x.t", b"  $ echo a 1\n  a * (glob)\n  $ echo a 1\n  * (glob)\n  $ true\n")
    said = project.symtest("audit", exits=1).stdout
    assert "x.t:3: " in said and "1 finding" in said
