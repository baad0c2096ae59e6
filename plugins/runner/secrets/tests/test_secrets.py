"""Each test runs symtest on programs that print a made-up secret, and then searches for it."""

import base64
import json
import re
import subprocess
import zipfile

import pytest

from symtest import SymtestError, api

TOKEN = "zq7Kx2-Vw9_pLm4Rt8Yb"
PIECES = re.compile("|".join(TOKEN[at : at + 4] for at in range(len(TOKEN) - 3)).encode())
REPORTS = ("--junit-xml=r.xml", "--html-report=r.html", "--text-report=r.txt", "--archive=r.zip")
PRINTS = "exec printenv TOKEN\n"
REFUSAL = "would hold the secret TOKEN"


@pytest.fixture
def suite(project):
    project.environment["TOKEN"] = TOKEN
    project.write("symtest.yaml", "defaults: {secrets: [TOKEN]}\n")
    return project


def contents(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        data = b"".join(map(archive.read, archive.namelist()))
    return data + b"".join(map(base64.b64decode, re.findall(rb'"data": "(.*?)"', data)))


def said(project, *args, exits, but=()):
    """What the command printed. Fails if a piece of the secret is in that, or in any file."""
    done = project.symtest(*args, exits=exits)
    text = done.stdout + done.stderr
    assert not PIECES.search(text.encode()), text
    files = (path for path in project.folder.rglob("*") if path.is_file() and path.name not in but)
    assert [path for path in files if PIECES.search(contents(path))] == []
    return text


def shell(project, line):
    return subprocess.run(
        line,
        shell=True,
        cwd=project.folder,
        env=project.environment,
        capture_output=True,
        text=True,
    )


def rerun_commands(text):
    return re.findall(r"symtest run .*", text)


def test_a_secret_is_in_nothing_that_is_printed_or_stored(suite):
    suite.write("t.txtar", f"{PRINTS}return code == 1\n")
    assert "***" in said(suite, "run", "t.txtar", *REPORTS, exits=1)
    for name in ("r.xml", "r.html", "r.txt", "r.zip", ".symtest/last_run.json"):
        assert b"***" in contents(suite / name)


@pytest.mark.parametrize("mode", ["thread", "process"])
def test_no_cut_diff_or_stream_lets_it_through(suite, mode):
    suite.write(
        "say",
        """
        #!/bin/sh
        half=$(printf %s "$TOKEN" | cut -c-10) rest=$(printf %s "$TOKEN" | cut -c11-)
        case $1 in
          blocks) printf %s "$half"; sleep 0.05; echo "$rest" ;;
          streams) printf %s "$half"; printf %s "$rest" >&2 ;;
          long) yes "$TOKEN" | head -n 3000 | tr -d '\\n' ;;
          json) echo "{\\"$TOKEN\\": 1, \\"key\\": \\"$TOKEN\\"}" ;;
          *) printf 'a,b\\n1,%0290d%s\\n' 0 "$TOKEN" ;;
        esac
        """,
    )
    suite.environment["PATH"] += f":{suite.folder}"
    for how in ("blocks", "streams", "long"):
        suite.write(f"{how}.txtar", f"exec say {how}\noutput equals file want\n-- want --\nold\n")
    suite.write("apart.txtar", "exec say streams\nstdout contains other\n")
    for kind, old in (("json", '{"key": 2}'), ("csv", "a,b\n1,2"), ("bin", "=" * 316)):
        script = f'exec sh -c "say {kind} >got.{kind}"\ncompare got.{kind} want.{kind}\n'
        suite.write(f"{kind}.txtar", f"{script}-- want.{kind} --\n{old}\n")
    suite.environment["GITHUB_ACTIONS"] = "true"
    flags = ("-v", "-j2", f"--execution-mode={mode}", "--output-format=json", *REPORTS)
    text = said(suite, "run", *flags, exits=1)
    assert "7 failed" in text and "::error" in text


def test_verdicts_come_from_the_real_text(suite):
    suite.environment["OTHER"] = "an0ther-s3cret"
    suite.write("real.txtar", f"{PRINTS}output regex ^zq.{{16}}Yb$\n")
    suite.write("stars.txtar", f"{PRINTS}output equals ***\n")
    suite.write("absent.txtar", f"{PRINTS}output not contains zq7\n")
    both = 'exec sh -c "echo $$OTHER >want"\n'
    suite.write("two.txtar", f"{both}{PRINTS}output equals file want\n")
    verdicts = suite.verdicts("--secret", "OTHER", exits=1)
    assert [name for name, each in verdicts.items() if each["status"] == "passed"] == ["real.txtar"]


@pytest.mark.parametrize("mode", ["thread", "process"])
def test_a_value_that_a_test_sets_is_secret_too(suite, mode):
    del suite.environment["TOKEN"]
    suite.write("given", TOKEN)
    read = f"exec cat {suite / 'given'}\n"
    suite.write("a.txtar", f"{read}capture_re t .+\nsetenv TOKEN $t\n{PRINTS}return code == 1\n")
    suite.write("b.txtar", f"{read}return code == 1\n")
    flags = ("-j1", f"--execution-mode={mode}", *REPORTS)
    assert "2 failed" in said(suite, "run", *flags, exits=1, but=["given"])


@pytest.mark.parametrize("source", ["variables: {TOKEN: %s}", "matrix: {TOKEN: [%s]}"])
def test_a_variable_of_a_case_is_secret_too(suite, source):
    del suite.environment["TOKEN"]
    case = f"name: a, {source % TOKEN}, command: 'echo {{TOKEN}}', expected: {{return_code: 1}}"
    suite.write("test_cases.yaml", f"test_cases: [{{{case}}}]")
    assert "***" in said(suite, "run", *REPORTS, exits=1, but=["test_cases.yaml"])


def test_the_runner_learns_a_value_while_its_test_still_runs(suite):
    del suite.environment["TOKEN"]
    given, log = suite.write("given", TOKEN), suite / "log"
    wait = "shell until {}; do sleep 0.02; done\n".format
    # `b` ends first: `a` waits until the runner has started `c` in its place.
    writes = f"exec cat {given}\ncapture_re TOKEN .+\nexec cp {given} {log}\n"
    suite.write("a.txtar", writes + wait(f"test -e {suite / 'over'}"))
    suite.write("b.txtar", f"{wait(f'grep -s . {log}')}return code == 1\n")
    suite.write("c.txtar", f"exec touch {suite / 'over'}\n")
    flags = ("-j2", "--execution-mode=process", *REPORTS)
    assert "| ***" in said(suite, "run", *flags, exits=1, but=["given", "log"])


def test_a_capture_that_fails_or_is_not_reached_lets_nothing_through(suite):
    del suite.environment["TOKEN"]
    suite.write("symtest.yaml", "defaults: {secrets: [TOKEN]}\nfixtures: {m: {type: http-mock}}\n")
    answer = "fixtures m\nserver m stub get /\nreply body file {}\nhttp get ${{m.url}}/\n".format
    prints = "exec cat {}\n".format
    want = "want.json\n{}\n-- want.json --\n{{}}\n".format
    scripts = [
        (answer, "resp code == 201\nresp capture_jq TOKEN .token"),
        (answer, "resp capture_jq TOKEN .tokn"),
        (answer, f"compare @body {want('resp capture_jq TOKEN .token')}"),
        (answer, f"compare @body {want('resp capture_header TOKEN X-None')}"),
        (prints, f"output equals file {want('capture_jq TOKEN .token')}"),
        (prints, "capture_jq TOKEN .tokn\nexec true\nreturn code == 1"),
    ]
    for number, (start, rest) in enumerate(scripts):
        # No two are alike, or one test would give away the value for all.
        value = f"{number}y{number}Q" * 4
        body = suite.write(f"{number}.given", json.dumps({"token": value, "user": "bob"}))
        suite.write(f"{number}.txtar", f"{start(body)}{rest}\n")
    text = suite.symtest("run", *REPORTS, exits=1).stdout
    assert '{"token": "***", "user": "bob"}' in text and "resp code is 200, expected 201" in text
    assert "6 failed" in text and text.count("finds no value for the secret TOKEN") == 3
    assert text.count("no baseline is proposed") == 3
    stored = (contents(suite / name) for name in ("r.html", "r.zip", ".symtest/last_run.json"))
    assert not re.search(rb"\dy\dQ", b"".join([text.encode(), *stored]))
    assert not [*suite.folder.glob(".symtest/pending/*.zip")]


def test_a_capture_from_a_later_command_hides_nothing(suite):
    suite.write("t.txtar", "exec echo broken\nreturn code == 1\nexec true\ncapture_re TOKEN .+\n")
    assert "| broken" in said(suite, "run", exits=1)


def test_a_table_or_colours_hide_no_value_and_a_small_piece_is_told_of(suite):
    scripts = {
        "table": "fold -w 3 | sed 's/.*/| & |/'",
        "colours": "grep --color=always '[0-9]'",
        "piece": "cut -c-5",
    }
    for name, line in scripts.items():
        script = f"shell printenv TOKEN | {line}\noutput equals file want\n-- want --\nold\n"
        suite.write(f"{name}.txtar", script)
    text = said(suite, "run", "--update-baseline", "--yes", *REPORTS, exits=1, but=["piece.txtar"])
    assert text.count(REFUSAL) == 2 and "would share a few characters with a secret" in text
    assert not re.search(rb"Kx|Vw|Rt", text.encode() + contents(suite / ".symtest/last_run.json"))


def test_a_baseline_that_would_hold_one_is_refused(suite):
    script = f"exec echo new\noutput equals file a\n{PRINTS}output equals file b\n"
    script += "-- a --\nold\n-- b --\nold\n"
    suite.write("t.txtar", script)
    suite.write(
        "test_cases.yaml",
        """
        test_cases:
          - name: new
            command: sh -c "printenv TOKEN >got"
            expected: {compare_files: [{actual: got, baseline: new.txt}]}
        """,
    )
    text = said(suite, "run", "--update-baseline", "--yes", exits=1, but=["got"])
    assert f"t.txtar: b {REFUSAL}" in text and f"new.txt {REFUSAL}" in text
    assert (suite / "t.txtar").read_text() == script and not (suite / "new.txt").exists()


def test_a_baseline_without_one_is_updated(suite):
    script = f"{PRINTS}exec echo new\noutput equals file want\n-- want --\n"
    suite.write("t.txtar", f"{script}old\n")
    assert "still fails" not in said(suite, "run", "--update-baseline", "--yes", exits=0)
    assert (suite / "t.txtar").read_text() == f"{script}new\n"


@pytest.mark.parametrize("source", [(), ("--from=r.zip",)])
def test_a_change_from_before_it_was_declared_is_masked_and_refused(suite, source):
    (suite / "symtest.yaml").unlink()
    script = suite.write("t.txtar", f"{PRINTS}output equals file want\n-- want --\nold\n")
    assert TOKEN in suite.symtest("run", "--archive=r.zip", exits=1).stdout
    suite.write("symtest.yaml", "defaults: {secrets: [TOKEN]}\n")
    done = shell(suite, f"printf 'd\\na\\n' | symtest review {' '.join(source)}")
    assert done.returncode == 1 and REFUSAL in done.stderr
    assert done.stdout.count("+***") == 2 and TOKEN not in done.stdout + script.read_text()


def test_record_writes_no_secret(suite):
    assert REFUSAL in said(suite, "record", "t.txtar", "--", "printenv", "TOKEN", exits=2)
    (suite / "symtest.yaml").unlink()
    words = ("record", "--secret=TOKEN", "t.txtar", "--", "true", TOKEN)
    assert REFUSAL in said(suite, *words, exits=2)
    assert not (suite / "t.txtar").exists()
    said(suite, *words[:4], "sh", "-c", "printenv TOKEN | wc -c", exits=0)
    assert "secrets" in (suite / "t.txtar").read_text()
    said(suite, "run", exits=0)


def test_a_btest_is_judged_on_real_transcripts_and_leaves_masked_ones(suite):
    suite.write("symtest.yaml", "{}\n")
    suite.write(
        "t.btest/def.yaml",
        """
        with: {secrets: [TOKEN]}
        steps:
          - s:
              - background: sh -c "printenv TOKEN; exec sleep 60"
              - ready: log zq7
              - run: printenv TOKEN
              - diff: result/transcript.s reference/s
        """,
    )
    reference = suite.write("t.btest/reference/s", "***\n")
    suite.environment["BFAN_TOKEN"] = TOKEN
    assert "export TOKEN=***" in said(suite, "run", "--stdout", exits=1)
    for name in ("transcript.s", "transcript.background", "transcript.s.diff"):
        assert "***\n" in (suite / "t.btest/result" / name).read_text()
    assert shell(suite, "bfan diff t.btest").returncode == 1
    assert "have been masked" in shell(suite, "bfan update t.btest").stderr
    assert reference.read_text() == "***\n"
    reference.write_text(f"{TOKEN}\n")
    said(suite, "run", exits=0, but=["s"])


def test_a_step_that_printed_one_is_run_again_instead_of_saved(suite):
    suite.write(
        "test_cases.yaml",
        """
        test_cases:
          - name: t
            steps:
              - {command: sh -c "echo >>plain", expected: {return_code: 0}}
              - {command: sh -c "echo >>telling; printenv TOKEN", expected: {return_code: 0}}
              - {command: test -e cured, expected: {return_code: 0}}
        """,
    )
    said(suite, "run", exits=1)
    suite.write("cured", "")
    said(suite, "run", "--resume", exits=0)
    assert [(suite / name).read_text() for name in ("plain", "telling")] == ["\n", "\n\n"]


def test_a_rerun_command_holds_no_value_and_runs_as_printed(suite):
    (suite / "symtest.yaml").unlink()
    suite.environment["TOKEN"] = value = f"{TOKEN},a=b"
    suite.write("t.txtar", f'exec sh -c "echo $auth $$COPY >{suite / "seen"}"\nreturn code == 1\n')
    flags = ("--secret", "TOKEN", f"--var=auth=Bearer {value}", f"--env=COPY={TOKEN}\\,a=b")
    [command] = rerun_commands(said(suite, "run", *flags, "--archive=r.zip", exits=1, but=["seen"]))
    assert rerun_commands(suite.symtest("merge", "r.zip", exits=1).stdout) == [command]
    (suite / "seen").unlink()
    assert rerun_commands(shell(suite, command).stdout) == [command]
    assert (suite / "seen").read_text() == f"Bearer {value} {value}\n"


def test_a_rerun_command_asks_for_a_value_that_only_a_flag_gave(suite):
    del suite.environment["TOKEN"]
    suite.write("t.txtar", f"{PRINTS}return code == 1\n")
    [command] = rerun_commands(said(suite, "run", f"--env=TOKEN={TOKEN}", exits=1))
    done = shell(suite, command)
    assert done.returncode and "TOKEN" in done.stderr and not done.stdout


def test_names_lists_and_errors_are_masked(suite):
    suite.write(
        "test_cases.yaml",
        """
        test_cases:
          - {name: "as {key}", tags: ["{key}"], command: "echo {key}", expected: {return_code: 1}}
        """,
    )
    given = f"--var=key={TOKEN}"
    assert "as ***" in said(suite, "list", given, exits=0)
    assert "echo" in said(suite, "find", ".", given, "--output-format=json", exits=0)
    assert "***" in said(suite, "audit", given, exits=1)
    [command] = rerun_commands(said(suite, "run", given, exits=1))
    assert "1 failed" in shell(suite, command).stdout
    (suite / "test_cases.yaml").unlink()
    suite.write("t.txtar", "with timeout: ${key}\nexec true\n")
    assert "***" in said(suite, "run", given, exits=2)
    assert "***" in said(suite, "validate", given, exits=1)


def test_stabilize_writes_no_secret_into_a_filter(project):
    project.environment["WORD"] = "correcthorse"
    project.write(
        "say", "import os, secrets; print(os.environ['WORD'], secrets.token_hex(), 'end')"
    )
    script = "exec python ${root}/say\noutput equals correcthorse 0123456789abcdef end\n"
    project.write("t.txtar", script)
    done = project.symtest("stabilize", "--runs=3", "--write", "--secret=WORD", exits=1)
    assert "its cure would spell out a secret" in done.stdout
    assert (project / "t.txtar").read_text() == script


def test_the_rescued_copy_of_an_overwritten_baseline_is_masked(suite):
    suite.write("want", f"old {TOKEN}\n")
    overwrite = 'exec sh -c "echo new | tee ${root}/want"'
    suite.write("t.txtar", f"{overwrite}\noutput equals file ${{root}}/want\n")
    said(suite, "run", exits=1)
    [copy] = (suite / ".symtest/overwritten").iterdir()
    assert copy.read_text() == f"old {'*' * len(TOKEN)}\n"


def test_python_gets_masked_results_whose_cases_can_run_again(project, monkeypatch):
    monkeypatch.setenv("TOKEN", TOKEN)
    case = {"name": "t", "secrets": ["TOKEN"], "command": f"test {TOKEN} = $TOKEN"}
    case |= {"command": f"sh -c '{case['command']}'", "expected": {"return_code": 0}}
    spec = project.write("test_cases.json", json.dumps({"test_cases": [case]}))
    options = {"workspace": project.folder}
    report = api.run(api.load(spec, **options), **options)
    assert report.ok and "test *** =" in repr(report) and TOKEN not in repr(report)
    assert api.run([report.results[0].case], **options).ok
    broken = project.write("t.txtar", f"exec true\n{TOKEN}\n")
    with pytest.raises(SymtestError, match=r"t.txtar:2: .*\*\*\*"):
        api.load(broken, secret=["TOKEN"], **options)


def test_pytest_shows_none(suite):
    suite.write("t.txtar", f"{PRINTS}return code == 1\n")
    suite.write(
        "symtest.yaml",
        """
        defaults: {secrets: [TOKEN]}
        fixtures:
          app: {type: service, command: [sh, -c, "echo log $TOKEN; sleep 60"], ready: {log: log}}
        """,
    )
    suite.write(
        "test_it.py", "def test_it(symtest_fixture):\n    assert not symtest_fixture('app')"
    )
    text = shell(suite, "pytest -p symtest_pytest t.txtar --symtest-args=--strict").stdout
    assert "***" in text and "--strict" in text and TOKEN not in text
    text = shell(suite, "pytest -p symtest_pytest test_it.py").stdout
    assert "log ***" in text and TOKEN not in text


def test_a_run_without_secrets_imports_none_of_the_search(project):
    project.write("t.txtar", "exec true\nreturn code == 0\n")
    project.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    imports = project.symtest("run").stderr
    private = re.findall(r"symtest_(?:masking|secrets)\.(_\w+)", imports)
    assert sorted(private) == ["_secrets", "_showing"]
