"""A cure changes the check that needs it and no other, and leaves JSON as JSON."""

import json
from argparse import Namespace

import pytest

from symtest import Session, SymtestError
from symtest_comparing import Chain
from symtest_edit import Cure
from symtest_run import Run
from symtest_stabilize._json import cure_json
from symtest_stabilize._sampling import Watched, all_calls
from symtest_stabilize._text import cure_text
from symtest_stabilize._writing import write_cures

CHECK = "{compare_files: [{actual: o, baseline: '{name}.txt'}]}"
BASE = f"- {{name: base, abstract: true, command: x, expected: {CHECK}}}"
NOISY = "- {name: noisy, extends: base, variables: {name: a}}"
STEADY = "- {name: steady, extends: base, variables: {name: b}}"


def cases(*entries):
    return "\n".join(["test_cases:", *entries, ""])


@pytest.fixture
def cure(project, monkeypatch):
    """Writes files, and gives `pids` to the first check of each test in `chosen` that is named
    noisy. Returns the refusals, and the filters of each test's checks in all the files."""
    monkeypatch.chdir(project.folder)

    def checks(case):
        return [call for call in all_calls(case) if call.check in ("compare_files", "output")]

    def cure(files, chosen="."):
        paths = [str(project.write(name, text)) for name, text in files.items()]
        with Session(options=Namespace()) as session:
            run, cures = Run(session), []
            for case in run.load([chosen]).cases:
                if case.name.startswith("noisy"):
                    call = checks(case)[0]
                    watched = Watched(case, call, all_calls(case).index(call), None)
                    cures.append((watched, Cure(["pids"])))
            refusals = [why for _, _, why in write_cures(cures, run) if why]
            specs = [path.removesuffix("/def.yaml") for path in paths]
            return refusals, {
                case.name: [
                    [*(call.request.filters if call.request else call.options.get("filters", ()))]
                    for call in checks(case)
                ]
                for case in run.load(specs).cases
            }

    return cure


ALONE = {
    "extends": {"test_cases.yaml": cases(BASE, NOISY, STEADY)},
    "alias": {
        "test_cases.yaml": cases(
            f"- {{name: steady, command: x, expected: &e {CHECK}}}",
            "- name: noisy\n  command: x\n  expected: *e  # kept",
        )
    },
    "merge": {
        "test_cases.yaml": cases(
            f"- &t {{name: steady, command: x, expected: {CHECK}}}", "- <<: *t\n  name: noisy"
        )
    },
    "alias of one comparison": {
        "test_cases.yaml": cases(
            "- {name: steady, command: x, expected: {compare_files: [&c {actual: o, baseline: b}]}}",
            "- name: noisy\n  command: x\n  expected:\n    compare_files:\n    - *c",
        )
    },
    "alias in a step": {
        "test_cases.yaml": cases(
            f"- {{name: steady, command: x, expected: &e {CHECK}}}",
            "- {name: noisy, steps: [{command: x, expected: {}}, {command: x, expected: *e}]}",
        )
    },
    "import": {
        "test_cases.yaml": cases("- import: base.yaml", NOISY),
        "base.yaml": cases(BASE),
        "other.yaml": cases("- import: base.yaml", STEADY),
    },
    "an importer that no search finds": {
        "test_cases.yaml": cases(BASE, NOISY),
        "far/suite.yaml": cases("- import: ../test_cases.yaml", STEADY),
    },
}


@pytest.mark.parametrize("way", ALONE)
def test_a_test_that_shares_its_check_is_cured_alone(cure, way):
    assert cure(ALONE[way]) == ([], {"noisy": [["pids"]], "steady": [[]]})


def test_the_copy_keeps_variables_and_the_other_checks(cure, project):
    base = BASE.replace("}]}", "}, {actual: p, baseline: q, filters: [trim]}], return_code: 0}")
    found = cure({"test_cases.yaml": cases(base, NOISY, STEADY)})
    assert found == ([], {"noisy": [["pids"], ["trim"]], "steady": [[], ["trim"]]})
    assert (project / "test_cases.yaml").read_text().count("{name}.txt") == 2


def test_a_base_is_cured_once_if_all_its_tests_need_it(cure, project):
    base = BASE.replace("o, ", "o, filters: ['drop {name}'], ")
    found = cure({"test_cases.yaml": cases(base, NOISY, STEADY.replace("steady", "noisy 2"))})
    assert found == ([], {"noisy": [["drop a", "pids"]], "noisy 2": [["drop b", "pids"]]})
    assert (project / "test_cases.yaml").read_text().count("pids") == 1


OWN = f"- {{name: noisy, command: x, expected: &e {CHECK}}}"
REFUSED = {
    "the test is a base": {"test_cases.yaml": cases(OWN, "- {name: steady, extends: noisy}")},
    "it holds the anchor": {
        "test_cases.yaml": cases(OWN, "- {name: steady, command: y, expected: *e}")
    },
    "another suite runs it otherwise": {
        "test_cases.yaml": cases("- import: common.yaml"),
        "common.yaml": cases(OWN),
        "other.yaml": "setup: {environment_variables: {A: b}}\n" + cases("- import: common.yaml"),
    },
    "a btest's alias": {
        "noisy.btest/def.yaml": "steps:\n- a:\n  - &d {diff: result/o reference/o}\n- b:\n  - *d\n"
    },
}


@pytest.mark.parametrize("way", REFUSED)
def test_a_cure_that_would_reach_another_check_is_refused(cure, project, way):
    (refusal,), _ = cure(REFUSED[way])
    assert "which shares the check" in refusal and "filter pids" in refusal
    assert {name: (project / name).read_text() for name in REFUSED[way]} == REFUSED[way]


def test_a_scripts_filter_reaches_no_later_check(cure, project):
    script = "exec x\nfilter trim\noutput equals a\noutput regex b\n"
    assert cure({"noisy.txtar": script}) == ([], {"noisy.txtar": [["trim", "pids"], ["trim"]]})


NUMBERS = [4711, 8150, 23017, 977, 31415]


@pytest.mark.parametrize(
    "noise",
    [
        lambda n: {"created": 1700000000.5 + n},
        lambda n: {"pid": n},
        lambda n: {"energy": -3.14159 - n * 1e-12},
        lambda n: {"log": f"job {n} gave 42", "at": f"10:15:{n % 60:02}"},
        lambda n: {"id": f"run-{n * 7919**3:x}"},
    ],
)
def test_cured_json_is_json_in_any_layout_and_keeps_its_data(context, noise):
    documents = [{"total": 42, **noise(n)} for n in NUMBERS]
    chain = Chain.parse(cure_json([[json.dumps(each)] for each in documents], context).filters)
    first = chain.text(json.dumps(documents[0]), context)
    other = json.dumps(documents[1], indent=1, separators=(",", ":"), sort_keys=True)
    assert json.loads(first) == json.loads(chain.text(other, context))
    assert first.count("42") == json.dumps(documents[0]).count("42")


def test_json_in_which_everything_varies_is_not_cured(context):
    with pytest.raises(SymtestError, match="everything varies"):
        cure_json([[json.dumps({"a": n})] for n in NUMBERS], context)


def test_a_json_check_in_a_script_is_cured_and_still_sees_a_change(project):
    script = project.write(
        "t.txtar",
        """
        exec sh -c "printf '{""name"": ""x"", ""created"": %s}' `date +%s.%N`"
        stdout equals_json {"created":1700000000.5,"name":"x"}
        """,
    )
    project.symtest("stabilize", "--write", "--runs=3")
    script.write_text(script.read_text().replace('""x""', '""y""'))
    project.symtest("run", exits=1)


@pytest.mark.parametrize(
    "lines",
    [
        lambda n, order: [f"token {n * 7919}", *order],
        lambda n, order: [f"job {job} used {n * int(job)} bytes" for job in order],
        lambda n, order: [f"used {n * 7919 % (9973 * int(job))} for job {job}" for job in order],
    ],
    ids=["noise in another line", "noise after the number", "noise before the number"],
)
def test_numbers_that_change_places_amid_noise_are_sorted_and_not_masked(context, lines):
    orders = ["12345", "31452", "54213", "25134", "43521"]
    runs = [lines(n, order) for n, order in zip(NUMBERS, orders, strict=True)]
    chain = Chain.parse(cure_text(runs, context, takes_tolerance=False).filters)
    first = [*chain.lines(runs[0], context)]
    assert [*chain.lines(lines(271, "52341"), context)] == first
    assert [*chain.lines(lines(271, "52349"), context)] != first


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["at 17 ids 1 2 3", "at 52 ids 3 1 2", "at 96 ids 2 3 1"], "words within a line"),
        (["errors: 0", "errors: 3", "errors: 1"], "hide that count"),
        (["ran, 0 failed", "ran, 2 failed", "ran, 1 failed"], "hide that count"),
    ],
)
def test_numbers_that_are_results_are_not_masked(context, lines, reason):
    with pytest.raises(SymtestError, match=reason):
        cure_text([[line] for line in lines], context, takes_tolerance=False)
