"""With real cmake and ctest."""

import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from symtest.testing import need_program


class Build:
    """The project's folder `src`, configured in `the build`."""

    def __init__(self, project):
        self.project = project
        self.folder = project / "the build"
        project.write("src/Symtest.cmake", project.symtest("cmake").stdout)

    def write(self, name, content):
        return self.project.write(f"src/{name}", content)

    def cases(self, *cases, file="test_cases.json"):
        filled = [{"command": "true", "expected": {"return_code": 0}} | case for case in cases]
        self.write(file, json.dumps({"test_cases": filled}))

    def call(self, program, *args):
        done = subprocess.run(
            [need_program(program), *args],
            cwd=self.folder,
            env=self.project.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=120,
        )
        assert "CMake Warning" not in done.stdout, done.stdout
        return done

    def configure(self, code="symtest_discover_tests(.)", *args, fails=False):
        start = "cmake_minimum_required(VERSION 3.19)\nproject(p NONE)\nenable_testing()\n"
        self.write("CMakeLists.txt", f"{start}include(Symtest.cmake)\n{code}\n")
        self.folder.mkdir(exist_ok=True)
        done = self.call("cmake", "../src", *args)
        assert bool(done.returncode) == fails, done.stdout
        return done.stdout

    def listed(self, *args):
        """Each test's properties."""
        text = self.call("ctest", "--show-only=json-v1", *args).stdout
        assert '"tests"' in text, text
        return {
            test["name"]: {each["name"]: each["value"] for each in test["properties"]}
            for test in json.loads(text[text.index("{\n") :])["tests"]
        }

    def verdicts(self, *args):
        """By name, without that of the usual case file."""
        done = self.call("ctest", "-j2", "--output-junit", "report.xml", *args)
        verdicts = {}
        self.output = ""
        for test in ElementTree.parse(self.folder / "report.xml").iter("testcase"):
            verdict = {"run": "passed", "fail": "failed", "notrun": "not run"}[test.get("status")]
            if test.find("skipped[@message='SKIP_RETURN_CODE=77']") is not None:
                verdict = "skipped"
            verdicts[test.get("name").removeprefix("test_cases.json::")] = verdict
            self.output += test.findtext("system-out")
        assert (done.returncode == 0) == ({*verdicts.values()} <= {"passed", "skipped"})
        return verdicts

    def refusal(self, *args):
        done = self.call("ctest", *args)
        assert done.returncode != 0
        assert "Start" not in done.stdout
        assert "Traceback" not in done.stdout
        return " ".join(done.stdout.split())


@pytest.fixture
def build(project):
    need_program("cmake")
    return Build(project)


SKIPS = {"skip_unless": "env NO_SUCH_VARIABLE"}
FAILS = {"command": "false"}


def test_each_verdict_reaches_ctest(build):
    build.cases(
        {"name": "skips", **SKIPS},
        {"name": "poses", "command": "sh -c 'echo SKIP; exit 77'"},
        {"name": "xfail", "expected_failure": True, **FAILS},
        {"name": "xpass", "expected_failure": True},
        {"name": "hangs", "command": "sleep 60", "timeout": 0.1},
    )
    build.configure()
    assert build.verdicts() == {
        "skips": "skipped",
        "poses": "failed",
        "xfail": "passed",
        "xpass": "failed",
        "hangs": "failed",
    }
    assert "TIMEOUT hangs" in build.output


def test_each_test_of_each_format_runs_once_and_alone(build, project):
    log = project / "log"

    def note(word):
        return f'sh -c "echo {word} >> {log}"'

    build.cases(
        {"name": "twin", "command": note("first")},
        {"name": "twin", "command": note("second")},
    )
    formats = "{cram: {}, testscript: {files: [t/*.txt]}, markdown: {files: [t/*.md]}}"
    build.write("symtest.yaml", formats)
    build.write("t/a.txtar", f"with matrix: {{n: [1, 2]}}\nexec {note('$n')}\nreturn code == 0\n")
    build.write("t/b.btest/def.yaml", f"steps:\n- s:\n  - shell: echo btest >> {log}\n")
    build.write("t/c.t", f"Prose.\n  $ {note('cram')}\n")
    build.write("t/d.md", f"```console\n$ {note('page')}\n```\n")
    build.write("t/e.txt", f"exec sh -c 'echo testscript >> {log}'\n")
    build.configure("symtest_discover_tests(. WORKING_DIRECTORY .)")
    files = ["t/a.txtar[n=1]", "t/a.txtar[n=2]", "t/b.btest", "t/c.t", "t/d.md", "t/e.txt"]
    assert build.verdicts() == dict.fromkeys(["twin", "twin#2", *files], "passed")
    ran = sorted(log.read_text().split())
    assert ran == ["1", "2", "btest", "cram", "first", "page", "second", "testscript"]


def test_needs_become_properties(build):
    build.cases(
        {"name": "a", "tags": ["x", "y"], "locks": ["db"], "outputs": ["out"], "timeout": 5000},
        {"name": "b", "outputs": ["out"], "timeout": 5000, "retry_count": 2},
        {"name": "c", "timeout": None, "resources": {"cpu_cores": 3, "estimated_time": 9}},
    )
    build.write("d.txtar", "with timeout: 5000\nwith retry_count: 2\nexec true\nreturn code == 0\n")
    build.write("e.btest/def.yaml", "steps: [s: [timeout: 5000, run: ls]]")
    build.write("f.t", "Prose.\n  $ true\n")
    paths = "test_cases.json d.txtar e.btest f.t"
    build.configure(f'symtest_discover_tests({paths} PROPERTIES LABELS "p;q")')
    a, b, c, d, e, f = build.listed().values()
    out = str((build.project / "src/out").resolve())
    assert a["LABELS"] == ["p", "q", "x", "y"]
    assert ({*a["RESOURCE_LOCK"]}, b["RESOURCE_LOCK"]) == ({out, "db"}, [out])
    assert (c["PROCESSORS"], c["COST"]) == (3, 9)
    assert 5000 < a["TIMEOUT"] < 15000 < b["TIMEOUT"] < 100_000 < c["TIMEOUT"]
    assert 5000 < e["TIMEOUT"] < 15000 < d["TIMEOUT"] < 100_000 < f["TIMEOUT"]


def test_dependencies_run_first_and_must_pass(build):
    build.cases(
        {"name": "reads", "command": "test -f made", "depends_on": ["makes"]},
        {"name": "makes", "command": "touch made"},
        {"name": "fails", **FAILS},
        {"name": "after failure", "depends_on": ["fails"]},
        {"name": "skips", **SKIPS},
        {"name": "after skip", "depends_on": ["skips"]},
        {"name": "after that", "depends_on": ["after skip"]},
    )
    build.configure()
    assert build.verdicts("-R", "reads|after") == {
        "reads": "passed",
        "makes": "passed",
        "fails": "failed",
        "after failure": "not run",
        "skips": "skipped",
        "after skip": "skipped",
        "after that": "skipped",
    }
    build.project.environment["NO_SUCH_VARIABLE"] = "1"
    assert build.verdicts("-R", "after skip") == {"skips": "passed", "after skip": "passed"}


def test_a_choice_by_tag_keeps_its_dependencies(build):
    build.cases({"name": "a"}, {"name": "b", "tags": ["x"], "depends_on": ["a"]}, {"name": "c"})
    build.configure("symtest_discover_tests(. EXTRA_ARGS --tag x)")
    assert [*build.listed()] == ["test_cases.json::a", "test_cases.json::b"]


def test_text_stays_text(build):
    text = 'é a;b ]] [ ${CMAKE_VERSION} @CMAKE_VERSION@ "q" \\; \\'
    folder = "é ;]]$x@[ '"
    tags = [text, "[", "]", "z"]
    build.cases(
        {"name": text, "tags": tags, "locks": tags},
        {
            "name": "two\nlines",
            "depends_on": [text],
            "command": "printenv TEXT",
            "expected": {"output_contains": [text]},
        },
        file=f"{folder}/test_cases.json",
    )
    arguments = f"[=[{folder}]=] TEST_PREFIX [=[;[]=] EXTRA_ARGS --env [=[TEXT={text}]=]"
    build.configure(f"symtest_discover_tests({arguments})")
    (first, properties), (second, _) = build.listed().items()
    assert first == f";[{folder}/test_cases.json::{text}"
    assert properties["LABELS"] == properties["RESOURCE_LOCK"] == sorted(tags)
    assert build.verdicts("-R", "lines") == {first: "passed", second: "passed"}


def test_specs_are_read_when_ctest_starts(build):
    build.cases({"name": "old"})
    build.configure()
    assert [*build.listed()] == ["test_cases.json::old"]
    build.cases({"name": "new"})
    assert [*build.listed()] == ["test_cases.json::new"]
    build.write("test_cases.json", "{")
    assert "test_cases.json:1" in build.refusal("-L", "unrelated")


def test_a_test_that_has_gone_since_discovery_fails(build):
    build.cases(
        {"name": "a", "command": "cp later.json test_cases.json"},
        {"name": "b", "depends_on": ["a"]},
    )
    build.cases({"name": "c"}, file="later.json")
    build.configure()
    assert build.verdicts() == {"a": "passed", "b": "failed"}
    assert "no longer has the test" in build.output


def test_a_malformed_script_among_others_stops_ctest(build):
    build.write("symtest.yaml", "testscript: {files: ['*.txt']}\n")
    build.write("good.txt", "exec true\n")
    build.write("bad.txt", "exec 'unclosed\n")
    build.configure()
    assert "bad.txt:1" in build.refusal("-R", "good")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (". empty", "empty: no tests found here"),
        (". absent", "no such file or folder"),
        ('. ""', "a PATH is missing or empty"),
        (". EXTRA_ARGS --tag nothing", "none of the 1 tests matches"),
        (". EXTRA_ARGS --junit-xml=r.xml", "--junit-xml=r.xml is not an option that"),
        (". PROPERTIES SKIP_RETURN_CODE 1", "cannot set SKIP_RETURN_CODE"),
        (". PROPERTIES LABELS a b", "takes pairs"),
        (".)\nsymtest_discover_tests(.", "two tests are named test_cases.json::a"),
    ],
)
def test_a_bad_call_stops_ctest(build, arguments, message):
    build.cases({"name": "a"})
    build.write("empty/notes", "")
    build.configure(f"symtest_discover_tests({arguments})")
    assert message in build.refusal()


def test_a_missing_symtest_is_an_error(build):
    build.cases({"name": "a"})
    for program in (build.project / "absent", shutil.which("true")):
        build.configure("symtest_discover_tests(.)", f"-DSYMTEST_EXECUTABLE={program}")
        assert "could not list its tests" in build.refusal()
    code = "set(SYMTEST_EXECUTABLE NOTFOUND)\nsymtest_discover_tests(.)"
    assert "symtest was not found" in build.configure(code, fails=True)


def test_each_configuration_has_its_own_program(build):
    need_program("ninja")
    for name in ("debug", "release"):
        build.write(f"sub/{name}", f"#!/bin/sh\necho {name}\n")
    build.write("sub/a.txtar", "exec $solver\nreturn code == 0\noutput equals release\n")
    build.write(
        "sub/CMakeLists.txt",
        """
        add_executable(solver IMPORTED)
        set_target_properties(solver PROPERTIES
          IMPORTED_LOCATION "${CMAKE_CURRENT_SOURCE_DIR}/debug"
          IMPORTED_LOCATION_RELEASE "${CMAKE_CURRENT_SOURCE_DIR}/release")
        symtest_discover_tests(a.txtar
          EXTRA_ARGS --var solver=$<TARGET_FILE:solver> $<$<CONFIG:Debug>:--strict>)
        """,
    )
    build.configure("add_subdirectory(sub)", "-G", "Ninja Multi-Config")
    assert build.verdicts("-C", "Release") == {"a.txtar": "passed"}
    assert build.verdicts("-C", "debug") == {"a.txtar": "failed"}
    assert "ctest -C CONFIG" in build.refusal()


def test_a_test_gets_its_cores_and_keeps_the_secrets_of_others(build):
    build.project.environment["TOKEN"] = "open-sesame"
    build.project.environment.pop("OMP_NUM_THREADS", None)
    command = "sh -c 'echo $TOKEN threads=$OMP_NUM_THREADS; exit 1'"
    build.cases({"name": "leaks", "command": command, "resources": {"cpu_cores": 1}})
    build.cases({"name": "declares", "secrets": ["TOKEN"]}, file="other/test_cases.json")
    build.configure()
    assert build.verdicts("-R", "leaks") == {"leaks": "failed"}
    assert "threads=1" in build.output
    assert "open-sesame" not in build.output


def test_the_proposals_of_parallel_tests_can_be_accepted(build):
    for name in "ab":
        build.write(f"{name}.txtar", "exec echo new\noutput equals file want\n-- want --\nold\n")
    build.configure()
    assert build.verdicts() == {"a.txtar": "failed", "b.txtar": "failed"}
    build.project.symtest("accept", "--all", "-w", "src")
    assert build.verdicts() == {"a.txtar": "passed", "b.txtar": "passed"}


def test_a_result_from_before_its_dependency_began_is_stale(build):
    build.write("want.txt", "1\n"), build.write("out.txt", "1\n")
    check = {"name": "check", "depends_on": ["solve"], "strict": True}
    check["expected"] = {"compare_files": [{"actual": "out.txt", "baseline": "want.txt"}]}
    build.cases({"name": "solve"}, check), build.configure()
    assert build.verdicts() == {"solve": "passed", "check": "failed"}
    build.cases({"name": "solve", "command": "cp want.txt out.txt"}, check)
    assert build.verdicts() == {"solve": "passed", "check": "passed"}


def test_a_variable_of_against_must_be_used_by_some_test_and_not_by_each(build):
    build.cases({"name": "uses", "command": "echo {v}"}, {"name": "other"})
    build.configure("symtest_discover_tests(. EXTRA_ARGS --var v=1 --against v=2)")
    assert build.verdicts() == {"uses": "passed", "other": "passed"}
    build.configure("symtest_discover_tests(. EXTRA_ARGS --var v=1 --against w=2)")
    done = build.call("ctest")
    assert done.returncode != 0 and "'w'" in done.stdout
