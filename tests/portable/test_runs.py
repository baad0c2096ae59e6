"""The formats, the executors, the reports and the tools."""

import json
import subprocess
import sys
import threading
from xml.etree import ElementTree

import pytest

AWKWARD = [
    "a b",
    'q"r',
    '"&exit 7',
    "x\\",
    "a b\\",
    'a\\\\"b',
    "",
    "%PATH%",
    "100%",
    "%1",
    "^",
    "!OS!",
    "<|>",
    "a,b;c=d",
    "(é)",
]


def write_one_of_each(suite, answer):
    suite.project.write("want.csv", "x\n1.0\n")
    compared = {"compare_files": [{"actual": "got.csv", "baseline": "want.csv", "rtol": 1e-3}]}
    suite.cases(
        suite.case("case", "write", "got.csv", "x", answer, expected=compared, outputs=["got.csv"])
    )
    suite.script(
        f"exec TOOL say x {answer}\noutput equals file dir/want\n-- dir/want --\nx\n1.0\n",
        "sub/t.txtar",
    )
    suite.btest(
        {"run": f"TOOL say x {answer}"}, {"diff": "result/transcript.s reference/transcript.s"}
    )
    suite.project.write("t.btest/reference/transcript.s", "x\n1.0\n")


@pytest.mark.parametrize(
    "mode",
    [[], ["-j2"], ["-j2", "--execution-mode=process"]],
    ids=["serial", "threads", "processes"],
)
def test_each_format_fails_a_wrong_result_and_passes_it_after_an_update(suite, project, mode):
    write_one_of_each(suite, "2.0")
    names = ("case", "sub/t.txtar", "t.btest")
    assert suite.statuses(*mode) == dict.fromkeys(names, "failed")
    project.symtest("run", ".", *mode, "--update-baseline", "--yes")
    assert (project / "sub/t.txtar").read_bytes().endswith(b"-- dir/want --\nx\n2.0\n")
    assert (project / "want.csv").read_text() == "x\n2.0\n"
    assert suite.statuses(*mode) == dict.fromkeys(names, "passed")


def test_arguments_arrive_as_written(suite, project):
    suite.cases(suite.case("t", "words", *AWKWARD, "two\nlines"))
    assert json.loads(project.verdicts(exits=0)["t"]["output"]) == [*AWKWARD, "two\nlines"]


def test_echo_prints_its_arguments_and_runs_none(suite, project):
    words = ["a b", "&", "exit", "7", '"q"', "%PATH%", ">x", "^"]
    suite.cases({"name": "t", "command": "echo", "args": words, "expected": {"return_code": 0}})
    assert project.verdicts(exits=0)["t"]["output"].strip() == " ".join(words)


def test_reports_hold_any_name_and_any_text(suite, project):
    name = 'con: <a>/b\\c*? "é→✓".'
    suite.cases(
        suite.case(
            name,
            "bytes",
            "✓ done".encode().hex(),
            expected={"output_contains": ["✗"]},
            output_encoding="utf-8",
        )
    )
    flags = [
        "--junit-xml=r.xml",
        "--html-report=r.html",
        "--text-report=r.txt",
        "--archive=r.zip",
        "--history-dir=history",
    ]
    said = project.symtest("run", *flags, exits=1).stdout
    assert name in said and "✓ done" in said and "✓ done" in (project / "r.txt").read_text("utf-8")
    assert ElementTree.parse(project / "r.xml").find(".//testcase").get("name") == name
    assert "é→✓" in (project / "r.html").read_text("utf-8")
    assert list(project.verdicts("--last-failed", exits=1)) == [name]
    assert name in project.symtest("merge", "r.zip", exits=1).stdout


def test_the_printed_command_reruns_its_test_in_the_systems_shell(suite, project):
    name = 'a "b" & c\\ <d>^'
    suite.cases(suite.case(name, "exit", "1"), suite.case("other", "exit", "1"))
    how = {
        "shell": True,
        "cwd": project.folder,
        "env": project.environment,
        "capture_output": True,
        "encoding": "utf-8",
    }
    start = f'"{sys.executable}" -m '
    said = subprocess.run(f"{start}symtest run -v", **how).stdout
    command = said.partition("rerun: ")[2].partition("\n")[0]
    again = subprocess.run(f"{start}{command} --output-format=json", **how).stdout
    assert [each["name"] for each in json.loads(again)["details"]] == [name]


def test_a_condition_names_this_system(suite):
    for system in ("linux", "darwin", "windows"):
        suite.script(f"skip if {system}\nexec TOOL say a\noutput equals a\n", f"{system}.txtar")
    here = "windows" if sys.platform == "win32" else sys.platform
    assert [name for name, status in suite.statuses().items() if status != "passed"] == [
        f"{here}.txtar"
    ]


def test_a_hermetic_test_has_a_home_of_its_own_and_few_variables(suite, project):
    project.environment["MINE"] = "1"
    ask = "import os, pathlib, socket, tempfile; socket.socket(); print(pathlib.Path.home(), tempfile.gettempdir(), os.getenv('MINE'), sep='|')"
    suite.cases(
        {
            "name": "t",
            "command": sys.executable,
            "args": ["-c", ask],
            "hermetic": True,
            "expected": {"return_code": 0},
        }
    )
    home, temporary, mine = project.verdicts(exits=0)["t"]["output"].strip().split("|")
    assert "symtest-" in home and "symtest-" in temporary and home != temporary and mine == "None"


def test_a_service_a_mock_and_a_job(suite, project):
    web = {
        "type": "service",
        "command": [sys.executable, "-m", "http.server", "${port}", "--bind", "127.0.0.1"],
        "ready": {"http": "/"},
    }
    project.write(
        "symtest.yaml", json.dumps({"fixtures": {"web": web, "mock": {"type": "http-mock"}}})
    )
    suite.script(
        f"""
        fixtures web mock
        http get ${{web.url}}/hello.txt
        resp body equals hello
        server mock stub GET /a 201 made
        http get ${{mock.url}}/a
        resp code == 201
        job j start "{sys.executable}" -u -c "print('name?'); print('hi', input())"
        job j expect name\\?
        job j type Ada
        job j expect hi Ada
        job j wait
        return code == 0
        -- hello.txt --
        hello
        """
    )
    project.symtest("run", "--strict")


def test_a_testscript_finds_its_files_and_updates_them(suite, project):
    project.write(
        "symtest.yaml",
        json.dumps({"testscript": {"files": ["*.txt"], "commands": {"tool": suite.argv}}}),
    )
    project.write(
        "t.txt",
        "stdin in\ntool cat\ncmp stdout a/want\nexists $WORK/a/want\n-- in --\nnew\n-- a/want --\nold\n",
    )
    assert suite.statuses() == {"t.txt": "failed"}
    project.symtest("accept", "--all")
    assert (project / "t.txt").read_bytes().endswith(b"-- a/want --\nnew\n")


def test_a_recorded_test_passes_with_its_input(suite, project):
    project.write("a.txt", "a\n"), project.write("b/c.bin", b"\0\xff")
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "symtest",
            "record",
            "t.txtar",
            "--input=a.txt",
            "--input=b/c.bin",
            "--",
            *suite.argv,
            "cat",
        ],
        input=b"piped\n",
        cwd=project.folder,
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert (project / "t.txtar").read_bytes().count(b"piped") == 2
    project.symtest("run", "t.txtar")


def test_a_slow_regex_ends_at_its_deadline(suite, project):
    def case(name, text, timeout):
        return suite.case(
            name, "say", text, expected={"output_matches": "^(a+)+$"}, timeout=timeout
        )

    suite.cases(case("slow", "a" * 60 + "b", 6), case("quick", "a" * 60, 60))
    verdicts = project.verdicts("-j2", exits=1)
    assert verdicts["slow"]["message"] == "the check of output timed out after 6 s"
    assert verdicts["quick"]["status"] == "passed"


def test_the_paths_filter_masks_this_systems_folders(suite, project):
    ask = "import os, tempfile; print(os.getcwd(), tempfile.mkdtemp())"
    suite.script(
        f'with hermetic: true\nfilter paths\nexec "{sys.executable}" -c "{ask}"\noutput matches <WORK> <TMP>[..]\n'
    )
    project.symtest("run")


def test_an_old_build_stands_in_for_a_baseline(suite, project):
    compared = {"compare_files": [{"actual": "got.txt", "baseline": "none.txt"}]}
    suite.cases(suite.case("t", "write", "got.txt", "{word}", expected=compared))
    assert suite.statuses("--var=word=a", "--against=word=a") == {"t": "passed"}
    assert suite.statuses("--var=word=b", "--against=word=a") == {"t": "failed"}


def test_watch_reruns_a_test_whose_file_is_saved(suite, project):
    project.write("data", "old")
    suite.cases(suite.case("t", "cat", "data", expected={"output_contains": ["old"]}))
    argv = [sys.executable, "-m", "symtest", "watch"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(argv, cwd=project.folder, **pipes) as watch:
        (watchdog := threading.Timer(120, watch.kill)).start()
        lines = (line[:4] for line in watch.stdout if line.startswith(("PASS", "FAIL", "watching")))
        seen = [next(lines, None), next(lines, None)]
        project.write("data", "new")
        seen.append(next(lines, None))
        watchdog.cancel(), watch.kill()
    assert seen == ["PASS", "watc", "FAIL"]
