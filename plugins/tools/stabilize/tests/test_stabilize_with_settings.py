"""Tests that use settings, streams as files, `include` and lists of baselines."""

import json
import sys
import uuid

import pytest

from symtest import SymtestError
from symtest_edit import Cure
from symtest_stabilize._variants import joined

TOOL = """
import json, os, random, sys, uuid
total = int(open(os.path.join(os.path.dirname(__file__), "total")).read())
noise = {"pid": f"pid {os.getpid()}", "id": uuid.uuid4(), "calm": "calm"}
if sys.argv[1] == "json":
    print(json.dumps({sys.argv[2]: str(uuid.uuid4()), "total": total}))
else:
    print(noise.get(sys.argv[1]) or os.environ["HOME"] + "/.rc", "total", total)
"""


@pytest.fixture
def tool(project):
    project.write("symtest.yaml", "defaults: {strict: true, hermetic: true}\n")
    project.write("total", "42")
    return f"{sys.executable} -IS {project.write('tool.py', TOOL)}"


def test_each_shared_line_is_cured_once_and_a_real_change_still_fails(project, tool):
    script = project.write(
        "variants.txtar",
        "with matrix: {what: [calm, pid, id]}\n"
        f"exec {tool} $what\noutput equals file want-$what\n"
        "-- want-calm --\ncalm total 42\n-- want-pid --\npid 1 total 42\n"
        f"-- want-id --\n{uuid.uuid4()} total 42\n",
    )
    included = project.write("common.inc", f"exec {tool} pid\noutput equals pid 1 total 42\n")
    for name in "ab":
        project.write(f"{name}.txtar", "include common.inc\n")
    project.write("home.txtar", f"exec {tool} home\ncompare @stdout want\n-- want --\nold\n")
    btest = project.write(
        "t.btest/def.yaml",
        f"""
        with: {{matrix: {{n: [1, 2]}}}}
        steps:
          - s:
            - run: {tool} json at
            - diff: "@stdout reference/want${{n}}.json"
        """,
    )
    comparison = {"actual": "@stdout", "baseline": ["w{n}.{platform}.json", "w{n}.json"]}
    case = {"name": "c{n}", "matrix": {"n": [1, 2]}, "isolate": True, "command": f"{tool} json at"}
    case["expected"] = {"compare_files": [comparison]}
    cases = project.write("test_cases.json", json.dumps({"test_cases": [case]}, indent=1))
    project.symtest("run", "home.txtar", "t.btest", "test_cases.json", "--update-baseline", "-y")

    said = project.symtest("stabilize", ".", "--write", "--runs=3").stdout
    assert "variants.txtar:3: variants.txtar, in all its variants: added: " in said
    assert sorted(line for line in script.read_text().splitlines() if "filter" in line) == [
        "filter off",
        "filter pids",
        "filter uuids",
    ]
    assert included.read_text().count("filter pids") == 1
    assert btest.read_text().count("ignore=") == 1
    (entry,) = json.loads(cases.read_text())["test_cases"][0]["expected"]["compare_files"]
    assert entry == comparison | {"ignore": ["at"]}
    project.write("total", "43")
    assert set(project.verdicts(".", exits=1).values()) == {"failed"}


def test_an_included_line_is_left_alone_if_another_script_needs_no_cure(project, tool):
    included = project.write("common.inc", before := "output equals file want\n")
    for name, want in (("pid", "pid 1"), ("calm", "calm")):
        script = f"exec {tool} {name}\ninclude common.inc\n-- want --\n{want} total 42\n"
        project.write(f"{name}.txtar", script)
    said = project.symtest("stabilize", "pid.txtar", "--write", "--runs=3", exits=1).stdout
    assert "would also change calm.txtar" in said
    assert included.read_text() == before


def test_the_cure_of_several_variants_is_the_widest():
    cures = [
        Cure(["pids", "sort"], {"rtol": 1e-9, "ignore": ["a"], "tolerances": {"x": {"atol": 2}}}),
        Cure(["uuids"], {"rtol": 1e-7, "ignore": ["b", "a"], "tolerances": {"x": {"atol": 1}}}),
    ]
    assert joined(cures) == Cure(
        ["pids", "uuids", "sort"],
        {"rtol": 1e-7, "ignore": ["a", "b"], "tolerances": {"x": {"atol": 2}}},
    )
    with pytest.raises(SymtestError, match="needs 'a', and another 'b'"):
        joined([Cure(options={"mode": "a"}), Cure(options={"mode": "b"})])
