import json
import os
import shutil
import socket
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from symtest.testing import need_program

pytestmark = pytest.mark.slow

PASSED, FAILED = "passed", "failed"


def test_a_file_that_only_a_grandchild_reads_is_an_input_and_its_time_is_not(project, cases, ran):
    for name in "ab":
        (
            project.write(f"{name}.data", "good\n"),
            project.write(f"{name}.sh", f"grep good {name}.data\n"),
        )
    cases(a="sh a.sh", b="sh b.sh")
    assert ran() == {"a": PASSED, "b": PASSED}
    said = project.symtest("run", "--changed", "--junit-xml=.r.xml").stdout
    assert said.strip().startswith("2 unchanged in") and "passed" not in said
    assert len(ElementTree.parse(project / ".r.xml").findall(".//skipped")) == 2
    (project / "a.data").touch(), project.write("b.data", "evil\n")
    said = project.symtest("run", "--changed", "-v", exits=1).stdout
    assert "1 failed, 1 unchanged" in said and "it ran because b.data changed" in said
    assert ran() == {"b": FAILED}


def test_each_kind_of_input(project, cases, ran):
    for name in ("list/a", "one/v", "bin/keep", "real/in"):
        project.write(name, "good\n")
    project.write("two/v", "bad\n"), project.write("tool", "#!/bin/sh\nexit 0\n")
    (project / "current").symlink_to("one")
    shutil.copy(need_program("true"), project / "interpreter")
    project.write("script", f"#!{project / 'interpreter'}\n")
    cases(
        missed="test ! -e flag",
        listed='test "$(ls list)" = a',
        linked="cd current && grep good v",
        mode="./tool",
        shadowed={"command": "true", "path": ["bin"]},
        interpreted="./script",
        through_its_own_link={
            "line": f"ln -s {project / 'real'} link && cd link && grep good in",
            "isolate": True,
        },
        writes="echo x >out",
        untouched="true",
    )
    assert set(ran().values()) == {PASSED} and ran() == {}
    project.write("flag", ""), project.write("list/b", ""), project.write("real/in", "bad\n")
    (project / "current").unlink(), (project / "current").symlink_to("two")
    (project / "tool").chmod(0o644), project.write("bin/true", "#!/bin/sh\nexit 1\n")
    shutil.copy(need_program("false"), project / "interpreter")
    (project / "out").unlink(), (project / "out").mkdir()
    verdicts = ran()
    assert len(verdicts) == 8 and set(verdicts.values()) == {FAILED} and "untouched" not in verdicts
    assert ran.reasons["missed"] == "flag has appeared"
    assert ran.reasons["listed"] == "the list of files in list changed"


def test_a_library_is_an_input(project, cases, ran):
    def build(code):
        project.write("lib.c", f"int answer(void) {{ return {code}; }}")
        subprocess.run(
            [need_program("gcc"), "-shared", "-fPIC", "-olibanswer.so", "lib.c"],
            cwd=project.folder,
            check=True,
        )

    build(0)
    project.write("main.c", "int answer(void); int main(void) { return answer(); }")
    subprocess.run(
        ["gcc", "-omain", "main.c", "-L.", "-lanswer", "-Wl,-rpath,$ORIGIN"],
        cwd=project.folder,
        check=True,
    )
    cases(t={"command": "./main"})
    assert (ran(), ran()) == ({"t": PASSED}, {})
    build(1)
    assert ran() == {"t": FAILED} and ran.reasons["t"] == "libanswer.so changed"


def test_a_python_module_counts_although_only_its_bytecode_is_read(project, cases, ran):
    project.environment.pop("PYTHONDONTWRITEBYTECODE", None)
    project.write("lib/main.py", "import code_of; raise SystemExit(code_of.CODE)")
    os.utime(project.write("lib/code_of.py", "CODE = 0"), (1e9, 1e9))
    subprocess.run(
        [sys.executable, "lib/main.py"], cwd=project.folder, env=project.environment, check=True
    )
    cases(t={"command": sys.executable, "args": ["lib/main.py"]})
    assert (ran(), ran()) == ({"t": PASSED}, {})
    project.write("lib/code_of.py", "CODE = 1")
    assert ran() == {"t": FAILED}


def write_every_format(project):
    data = project.write("data", "good\n")
    project.write(
        "symtest.yaml",
        "cram: {files: [cram.t]}\ntestscript: {files: [go.txt]}\nmarkdown: {files: [page.md]}\n",
    )
    compared = {"compare_files": [{"actual": "out.txt", "baseline": "want.txt"}]}
    case = {
        "name": "case",
        "command": "sh",
        "args": ["-c", "cat data >out.txt"],
        "outputs": ["out.txt"],
        "expected": compared,
    }
    project.write("test_cases.json", json.dumps({"test_cases": [case]}))
    project.write("want.txt", "good\n")
    project.write("t.txtar", "exec cat ${root}/data\noutput regex ^good\n")
    project.write(
        "t.btest/def.yaml", f"steps: [s: [run: cat {data}, diff: result/transcript.s reference/s]]"
    )
    project.write("t.btest/reference/s", "good\n")
    project.write("cram.t", f"A note.\n  $ cat {data}\n  good\n")
    project.write("go.txt", f"exec cat {data}\nstdout good\n")
    project.write("page.md", f"```console\n$ cat {data}\ngood\n```\n")
    return ["case", "t.txtar", "t.btest", "cram.t", "go.txt", "page.md"]


@pytest.mark.parametrize("mode", [[], ["-j2"]])
def test_every_format(project, ran, mode):
    names = write_every_format(project)
    assert ran(*mode) == dict.fromkeys(names, PASSED)
    assert ran(*mode) == {}, ran.reasons
    project.write("want.txt", "other\n"), project.write("t.btest/reference/s", "other\n")
    assert ran(*mode) == {"case": FAILED, "t.btest": FAILED}
    project.write("data", "other\n")
    assert ran(*mode) == dict.fromkeys(names, FAILED) | {"case": PASSED, "t.btest": PASSED}


def test_the_spec_the_variables_and_the_environment_count(project, cases, ran):
    tests = {
        "variable": "test {n} = 1",
        "inherits": 'test -z "$MODE"',
        "sealed": {"line": "true", "hermetic": True},
    }
    cases(**tests)
    ran("--var=n=1")
    cases(new="true", **tests)
    assert ran("--var=n=1") == {"new": PASSED}
    project.environment["MODE"] = "on"
    assert ran("--var=n=1") == {"new": PASSED, "variable": PASSED, "inherits": FAILED}
    assert ran("--var=n=2")["variable"] == FAILED


def test_what_a_worker_loads_once_counts_for_each_test(project, ran):
    plugin = "from symtest import Action, Failed\nclass Judge(Action):\n    check = 'judge'\n    def run(self, context, call):\n        BODY\n"
    project.write("local.py", plugin.replace("BODY", "pass"))
    project.write("symtest.yaml", "plugins: {load: [local.py]}")
    project.write("a.txtar", "judge\n"), project.write("b.txtar", "judge\n")
    assert len(ran()) == 2 and ran() == {}
    project.write("local.py", plugin.replace("BODY", "raise Failed('no')"))
    assert ran() == {"a.txtar": FAILED, "b.txtar": FAILED}


def test_a_test_that_its_own_leftovers_would_fail_runs_again(project, cases, ran):
    project.write("count", "x\n"), project.write("victim", "")
    cases(
        makes="mkdir made",
        appends='echo x >>count; test "$(wc -l <count)" = 2',
        removes="rm victim",
    )
    assert set(ran().values()) == {PASSED}
    assert ran() == {"makes": FAILED, "appends": FAILED, "removes": FAILED}


def test_a_test_reads_what_an_earlier_one_has_just_written(project, cases, ran):
    project.write("source", "good\n")
    cases(
        make="cat source >built",
        use={"line": "grep good built", "depends_on": ["make"]},
        other="grep good built",
    )
    assert len(ran()) == 3 and ran() == {}
    (project / "built").unlink()
    assert ran() == {"make": PASSED}
    project.write("source", "bad\n")
    assert ran() == {"make": PASSED, "use": FAILED, "other": FAILED}


def test_a_dependant_runs_after_a_test_that_is_left_out(project, cases, ran):
    cases(make="echo a >built", use={"line": "cat built extra", "depends_on": ["make"]})
    project.write("extra", "1"), ran(), project.write("extra", "2")
    assert ran() == {"use": PASSED}


def test_a_socket_or_a_process_that_is_not_its_own_makes_a_test_run(project, cases, ran):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        own = "import socket; s = socket.create_server(('127.0.0.1', 0)); socket.create_connection(s.getsockname())"
        cases(
            own={"command": sys.executable, "args": ["-ISc", own]},
            outside={
                "command": sys.executable,
                "args": ["-ISc", f"import socket; socket.create_connection(('127.0.0.1', {port}))"],
            },
            daemon="sleep 60 >/dev/null 2>&1 &",
        )
        assert len(ran()) == 3 and ran() == {"outside": PASSED, "daemon": PASSED}
    assert (
        ran.reasons["outside"] == f"it reached localhost:{port}, which is not one of its fixtures"
    )


@pytest.mark.parametrize("scope", ["test", "run"])
def test_what_a_fixture_reads_counts(project, ran, scope):
    project.write("site/page", "good")
    command = [
        sys.executable,
        "-m",
        "http.server",
        "${port}",
        "-b",
        "127.0.0.1",
        "-d",
        "${root}/site",
    ]
    web = {"type": "service", "scope": scope, "command": command, "ready": {"port": True}}
    project.write("symtest.yaml", json.dumps({"fixtures": {"web": web}}))
    for name in "ab":
        project.write(
            f"{name}.txtar", "fixtures web\nhttp get ${web.url}/page\nresp body equals good\n"
        )
    assert ran() == {"a.txtar": PASSED, "b.txtar": PASSED}
    assert ran() == {}, ran.reasons
    project.write("site/page", "evil")
    assert ran() == {"a.txtar": FAILED, "b.txtar": FAILED}


def test_a_shared_fixture_that_fails_to_stop_fails_the_run(project, ran):
    project.write(
        "local.py",
        """
        from symtest import Fixture, Resource
        class Leaky(Fixture):
            def start(self, name, context):
                context.defer(lambda: 1 / 0)
                return Resource()
    """,
    )
    project.write(
        "symtest.yaml", "plugins: {load: [local.py]}\nfixtures: {f: {type: leaky, scope: run}}"
    )
    project.write("t.txtar", "fixtures f\nexec true\nreturn code == 0\n")
    for _ in range(2):
        assert (
            "teardown failed: division by zero"
            in project.symtest("run", "--changed", exits=1).stdout
        )


def test_a_failure_while_traced_is_tried_untraced_and_never_left_out(project, cases, ran):
    cases(shy="grep -q 'TracerPid:.0$' /proc/self/status")
    assert (ran(), ran()) == ({"shy": PASSED}, {"shy": PASSED})


def test_a_failure_in_a_plain_run_is_not_forgotten(project, cases, ran):
    cases(t='test -z "$BREAK"')
    ran(), project.symtest("run", "--env=BREAK=1", exits=1)
    assert ran() == {"t": PASSED} and ran.reasons["t"] == "it failed last time"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-9],
        lambda data: data.replace(b"100644", b"100600"),
        lambda data: data.replace(b'"version": 1', b'"version": 2'),
        lambda data: b"",
    ],
)
def test_a_damaged_record_means_that_everything_runs(project, cases, ran, damage):
    cases(t="true"), ran()
    (record := project / ".symtest/changed.json").write_bytes(damage(record.read_bytes()))
    done = project.symtest("run", "--changed")
    assert "1 passed" in done.stdout and "so every test runs" in done.stderr


def test_without_a_working_strace_it_says_so_and_runs_everything(project, cases):
    cases(t={"command": "/bin/true"})
    project.environment["PATH"] = str(project / "bin")
    for cause in (
        "needs strace",
        "does not work here (no ptrace)",
        "does not work here (no ptrace)",
    ):
        done = project.symtest("run", "--changed")
        assert "1 passed" in done.stdout and f"{cause}, so every test runs" in done.stderr
        project.write("bin/strace", "#!/bin/sh\necho no ptrace >&2; exit 1\n")


def test_an_archive_keeps_what_was_left_out(project, cases, ran):
    cases(t="true"), ran()
    project.symtest("run", "--changed", "--archive=.run.zip")
    assert "1 unchanged" in project.symtest("merge", ".run.zip").stdout


def test_an_edit_to_one_spec_runs_no_other(project, ran):
    for name in "abc":
        project.write(f"{name}.txtar", "exec true\nreturn code == 0\n")
    ran(), project.write("a.txtar", "exec true a\nreturn code == 0\n")
    assert ran() == {"a.txtar": PASSED}


def test_under_against_both_builds_are_inputs(project, cases, ran):
    (
        project.write("old.sh", "echo 1"),
        project.write("new.sh", "echo 1"),
        project.write("want.txt", "2\n"),
    )
    compared = {"compare_files": [{"actual": "@stdout", "baseline": "want.txt"}]}
    cases(t={"command": "sh {build}.sh", "expected": compared})
    flags = "--var=build=new", "--against=build=old"
    assert (ran(*flags), ran(*flags)) == ({"t": PASSED}, {})
    project.write("old.sh", "echo 3")
    assert ran(*flags) == {"t": FAILED}
    project.write("old.sh", "echo 1"), ran(*flags)
    assert ran("--var=build=new") == {"t": FAILED}


def test_a_test_that_writes_in_a_shared_fixture_brings_its_users_along(project, cases, ran):
    project.write(
        "symtest.yaml", "fixtures: {f: {type: command, scope: run, command: [touch, built]}}"
    )
    project.write("seed", "good\n"), project.write("other", "")

    def user(line):
        return {"line": line, "fixtures": ["f"]}

    cases(
        early=user("cat ${f.folder}/built"),
        load=user("cat seed >${f.folder}/state"),
        query=user("grep good ${f.folder}/state other"),
    )
    assert len(ran()) == 3 and ran() == {}
    project.write("other", "new")
    assert ran() == {"load": PASSED, "query": PASSED}
    project.write("seed", "bad\n")
    assert ran() == {"load": PASSED, "query": FAILED}


def test_renamed_and_removed_folders_and_the_umask(project, cases, ran):
    project.write("conf/f", "good\n"), (project / "empty").mkdir()
    cases(
        renames="mv conf live; grep good live/f; code=$?; mv live conf; exit $code",
        removes="rmdir empty && mkdir empty",
    )
    ran(), ran()
    project.write("conf/f", "bad\n"), project.write("empty/new", "")
    assert ran() == {"renames": FAILED, "removes": FAILED}
    cases(t='test "$(umask)" != 0077'), ran()
    usual = os.umask(0o077)
    try:
        assert ran() == {"t": FAILED}
    finally:
        os.umask(usual)


def test_a_hard_link_or_a_file_that_comes_and_goes_is_no_change(project, cases, ran):
    project.write("data", "")
    cases(links={"line": f"ln {project / 'data'} mine", "isolate": True}, journal=": <>log; rm log")
    ran(), ran()
    assert ran() == {}, ran.reasons


def test_an_update_hears_every_test_that_shares_the_baseline(project, cases, ran):
    compared = {"compare_files": [{"actual": "@stdout", "baseline": "want.txt"}]}
    for name in ("a", "b", "want.txt"):
        project.write(name, "1\n")
    cases(**{name: {"line": f"cat {name}", "expected": compared} for name in "ab"}), ran()
    project.write("b", "2\n")
    assert ran("--update-baseline", "--yes") == {"a": PASSED, "b": FAILED}


def test_a_fixtures_user_runs_if_the_tests_before_it_are_others(project, cases, ran):
    project.write("symtest.yaml", "fixtures: {f: {type: command, scope: run, command: ['true']}}")
    reader = {"line": "grep good ${f.folder}/state", "fixtures": ["f"]}

    def writer(word):
        return {"line": f"echo {word} >${{f.folder}}/state", "fixtures": ["f"]}

    cases(w=writer("good"), r=reader), ran()
    assert ran() == {}
    cases(w=writer("bad"), r=reader), ran("-t", "w")
    assert ran() == {"w": PASSED, "r": FAILED}
    cases(w=writer("good"), r=reader), ran(), cases(r=reader)
    assert ran() == {"r": FAILED}


def test_a_writer_runs_for_whoever_might_see_its_files(project, cases, ran):
    (project / "d").mkdir()
    tests = {"add": "echo x >>log", "count": 'test "$(wc -l <log)" = 1', "make": "echo a >out"}
    cases(**tests), ran()
    assert ran() == {"add": PASSED, "count": FAILED}
    cases(make=tests["make"], new="grep tampered out"), project.write("out", "tampered")
    assert ran() == {"make": PASSED, "new": FAILED}
    (
        cases(litter=": >d/x", empty='test -z "$(ls d)"'),
        ran(),
        (project / "d/x").unlink(),
        ran("-t", "empty"),
    )
    assert ran() == {"litter": PASSED, "empty": FAILED}


def test_tests_that_write_one_file_in_turn_are_left_out_one_by_one(project, cases, ran):
    for name in "abc":
        project.write(name, name)
    cases(**{name: f"cat {name} >out; grep . out" for name in "abc"}), ran()
    project.write("b", "new")
    assert ran() == {"b": PASSED} and ran() == {}


def test_no_secret_is_stored_in_a_path(project, cases, ran):
    project.environment["TOKEN"] = "hunter2-hunter2"
    cases(t={"line": "test ! -e cache-$TOKEN", "secrets": ["TOKEN"]})
    assert ran() == ran() == {"t": PASSED}
    assert b"hunter2" not in (project / ".symtest/changed.json").read_bytes()


def test_a_strict_test_does_not_pass_on_what_its_traced_run_left(cases, ran):
    cases(a={"line": "test -e left || { touch left; exit 1; }", "strict": True})
    assert ran() == {"a": FAILED}
