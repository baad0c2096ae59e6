"""Tests that use settings, streams as files, `include` and lists of baselines."""

import h5py
import pytest

from symtest import Case, Context, Location, SymtestError
from symtest_edit import Cure
from symtest_flags import Settings
from symtest_h5 import H5
from symtest_stabilize._variants import joined

TOOL = """
read total < "${0%/*}/total"
case $1 in
  json) echo '{"at": "run-'$$'", "total": '$total'}';;
  pid) echo pid $$ total $total;;
  home) echo $HOME/.rc total $total;;
  calm) echo calm total $total;;
esac
"""
SPECS = {
    "symtest.yaml": "defaults: {strict: true, hermetic: true}\n",
    "variants.txtar": """
        with matrix: {what: [calm, pid, home]}
        exec TOOL $what
        compare @stdout want-$what
        -- want-calm --
        calm total 42
        -- want-pid --
        pid 1 total 42
        -- want-home --
        HOME
    """,
    "a.txtar": "include both.inc\n",
    "b.txtar": "include both.inc\n",
    "both.inc": "exec TOOL pid\noutput equals pid 1 total 42\n",
    "noisy.txtar": "exec TOOL pid\ninclude one.inc\n-- want --\npid 1 total 42\n",
    "calm.txtar": "exec TOOL calm\ninclude one.inc\n-- want --\ncalm total 42\n",
    "one.inc": "output equals file want\n",
    "t.btest/def.yaml": """
        with: {matrix: {n: [1, 2]}}
        steps:
          - s:
            - run: TOOL json
            - diff: "@stdout [{platform}.json,../want.json]"
    """,
    "test_cases.yaml": """
        test_cases:
          - name: c
            matrix: {n: [1, 2]}
            isolate: true
            command: TOOL json
            expected:
              compare_files:
                - actual: "@stdout"  # kept
                  baseline: [none.json, want.json]
    """,
    "want.json": '{"at": "", "total": 42}',
}


def test_each_shared_line_is_cured_once_and_a_real_change_still_fails(project):
    def failing():
        verdicts = project.verdicts(exits=1)
        return {name for name in verdicts if verdicts[name]["status"] != "passed"}, len(verdicts)

    tool = f"sh {project.write('tool.sh', TOOL)}"
    for name, text in SPECS.items():
        project.write(name, text.replace("TOOL", tool))
    project.write("total", "42\n")
    project.symtest("run", "-t", "variants.txtar[what=home]", "--update-baseline", "-y")

    said = project.symtest("stabilize", "--write", "--runs=3", exits=1).stdout
    assert "variants.txtar:3: variants.txtar, in all its variants: added: filter pids; " in said
    assert "noisy.txtar: not cured: the cure would also change calm.txtar" in said
    assert (project / "one.inc").read_text() == SPECS["one.inc"]
    for name, part in [
        ("variants.txtar", "pids"),
        ("both.inc", "pids"),
        ("t.btest/def.yaml", "ignore"),
        ("test_cases.yaml", "ignore"),
        ("test_cases.yaml", "# kept"),
    ]:
        assert (project / name).read_text().count(part) == 1
    assert failing() == ({"noisy.txtar"}, 11)
    project.write("total", "43\n")
    assert len(failing()[0]) == 11


@pytest.mark.parametrize(("strict", "limits"), [(False, {"rtol"}), (True, {"rtol", "atol"})])
def test_under_strict_a_cure_makes_up_for_the_default_that_it_ends(context, strict, limits):
    samples = [context.new_path(".h5") for _ in range(3)]
    for step, path in zip((0, 2, 1), samples, strict=True):
        with h5py.File(path, "w") as file:
            file["big"], file["tiny"] = [5.5 + step * 1e-3], [step * 1e-12]
    case = Case("t", Location("t"), (), traits=(Settings(strict=strict),))
    with Context(context.session, case) as own:
        assert H5().cure_noise(samples, own).keys() == limits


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
