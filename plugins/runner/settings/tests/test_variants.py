import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest import Session, Suite, SymtestError
from symtest.testing import run_suite
from symtest_documents import dump_yaml, parse_yaml
from symtest_settings import Spec


def names(project, *args):
    return [line.split("  ")[0] for line in project.symtest("list", *args).stdout.splitlines()]


def test_a_test_runs_once_for_each_combination(project):
    log = project / "ran"
    matrix = "{n: [1, 2.50], mode: [x, no], exclude: [{n: 1, mode: no}]}"
    project.write(
        "t.txtar",
        f"with matrix: {matrix}\nshell echo s${{n}}${{mode}} >>'{log}'\nreturn code == 0\n",
    )
    project.write(
        "b/def.yaml",
        f"with: {{matrix: {matrix}}}\nsteps: [a: [shell: 'echo b${{n}}${{mode}} >>{log}']]",
    )
    project.write(
        "test_cases.yaml",
        f"""
        test_cases:
          - name: c
            matrix: {matrix}
            command: sh -c "echo c{{n}}${{mode}} >>ran"
            expected: {{return_code: 0}}
        """,
    )
    found = project.verdicts("-j2", exits=0)
    assert {"c[n=1,mode=x]", "b[n=2.50,mode=no]", "t.txtar[n=2.50,mode=x]"} < found.keys()
    wanted = [kind + each for kind in "bcs" for each in ("1x", "2.50no", "2.50x")]
    assert sorted(log.read_text().split()) == wanted


def test_one_case_covers_a_folder_of_inputs(project):
    for stem in ("a", "b", "it's c"):
        project.write(f"decks/{stem}.inp", f"{stem}\n")
        project.write(f"ref/{stem}.txt", f"{stem}\n")
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - name: deck
            each: decks/*.inp
            isolate: true
            inputs: ["{path}"]
            command: cp {file} log.txt
            expected: {return_code: 0, compare_files: [{actual: log.txt, baseline: "ref/{stem}.txt"}]}
        """,
    )
    assert [*project.verdicts("-j3", exits=0)] and names(project) == [
        "deck[a]",
        "deck[b]",
        "deck[it's c]",
    ]
    assert not (project / "log.txt").exists()
    project.write("decks/b.inp", "changed\n")
    assert "+changed" in project.symtest("run", "-t", "deck[b]", exits=1).stdout
    assert [*project.verdicts("-t", "deck[a]", exits=0)] == ["deck[a]"]


def test_a_name_takes_all_variants_and_a_variable_fills_a_number(project):
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - {name: after, depends_on: [exits], command: ls 0 1, expected: {return_code: 0}}
          - name: exits
            matrix: {n: [0, 1]}
            timeout: "6{n}"
            resources: {priority: "{n}", cpu_cores: "0{n}1"}
            command: sh -c "touch {n}; exit {n}"
            expected: {return_code: "{n}"}
        """,
    )
    project.write("t.txtar", "with matrix: {n: [0, 1]}\nshell exit $n\nreturn code == $n\n")
    project.write(
        "b/def.yaml",
        "with: {matrix: {n: [0, 1]}}\nsteps: [a: [exitCode: '${n}', shell: 'exit ${n}']]",
    )
    assert len(project.verdicts(exits=0)) == 7
    assert names(project, "-t", "exits", "-t", "t.txtar") == [
        "t.txtar[n=0]",
        "t.txtar[n=1]",
        "exits[n=0]",
        "exits[n=1]",
    ]
    assert names(project, "t.txtar", "--var=n=7") == ["t.txtar[n=7]"]


MISTAKES = [
    ("hermetc: true", "did you mean 'hermetic'"),
    ("skip-if: linux", "did you mean 'skip_if'"),
    ("strict: maybe", "true or false"),
    ("strict:", "'strict' is empty"),
    ("matrix: {}", "the matrix is empty"),
    ("matrix: {n: []}", "must not be empty"),
    ("matrix: {n: [1, 1]}", "twice"),
    ("matrix: {n: [1], exclude: [{m: 1}]}", "unknown variable 'm'"),
    ("matrix: {n: [1], exclude: [{n: 2}]}", "unknown value of n '2'"),
    ("matrix: {n: [1], exclude: [{n: 1}]}", "leaves nothing"),
    (
        f"matrix: {{{', '.join(f'{name}: [1, 2, 3]' for name in 'abcdefghijklmnopqrstuvwxyz')}}}",
        "too many",
    ),
    ("each: none/*.inp", "nothing matches none/*.inp"),
    ("each: ../twins/*", "would both be the test [a]"),
    ("inputs: none.txt", "nothing matches none.txt"),
    ("skip_if: linus", "not 'linus'"),
    ("path: ['${rot}/bin']", "did you mean 'root'"),
]


@pytest.mark.parametrize(
    ("setting", "complaint"), MISTAKES, ids=[each[0][:30] for each in MISTAKES]
)
@pytest.mark.parametrize(
    ("name", "spec"),
    [
        ("t.txtar", "with isolate: true\nwith {}\nexec true\n"),
        ("def.yaml", "with:\n  {}\nsteps: [a: [run: 'true']]\n"),
        (
            "test_cases.yaml",
            "test_cases:\n- {}\n  isolate: true\n  name: a\n  command: 'true'\n  expected: {{}}\n",
        ),
        ("symtest.yaml", "defaults:\n  {}\n"),
    ],
    ids=["script", "btest", "case", "defaults"],
)
def test_a_mistake_is_an_error_with_its_line(project, name, spec, setting, complaint):
    project.write("twins/a.in", "")
    project.write("twins/a.out", "")
    path = project.write(f"suite/{name}", spec.format(setting))
    if name == "symtest.yaml":
        project.write("suite/t.txtar", "exec true\n")
    with pytest.raises(SymtestError) as caught:
        run_suite(path.parent)
    assert f"{name}:2: " in str(caught.value) and complaint in str(caught.value)


WORDS = st.lists(st.text("ab1 .-", min_size=1, max_size=3), min_size=1, max_size=3, unique=True)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.dictionaries(st.sampled_from("xyz"), WORDS, min_size=1), st.data())
def test_a_matrix_is_its_product_less_what_is_excluded(tmp_path_factory, axes, data):
    everything = [dict(zip(axes, each, strict=True)) for each in itertools.product(*axes.values())]
    rule = dict(
        list(data.draw(st.sampled_from(everything)).items())[: data.draw(st.integers(1, 3))]
    )
    wanted = [each for each in everything if not rule.items() <= each.items()]
    own = parse_yaml(dump_yaml({"matrix": axes | {"exclude": [rule]}}), "spec")
    folder = tmp_path_factory.getbasetemp()
    with Session() as session:
        spec = Spec(folder, folder, Suite(session))
        if wanted:
            assert [plan.variables for plan in spec.plans(own)] == wanted
        else:
            with pytest.raises(SymtestError, match="leaves nothing"):
                spec.plans(own)


def test_a_platform_has_its_own_baseline_in_scripts_and_btests(project):
    script = """
        with strict: true
        shell ls; echo own | tee out.txt
        stdout equals file [{platform}.txt, any.txt]
        compare out.txt "[${root}/{arch}.txt, {platform}.txt, any.txt]"
        -- any.txt --
        shared
        -- linux.txt --
        own
        """
    project.write("own.txtar", script)
    project.write(
        "shared.txtar", script.replace("linux", "darwin").replace("ls; echo own", "echo shared")
    )
    project.write(
        "b/def.yaml", "steps: [a: [shell: echo own >x, diff: 'result/x [{platform},any]']]"
    )
    project.write("b/linux", "own\n")
    project.write("b/any", "shared\n")
    assert len(project.verdicts(exits=0)) == 3
