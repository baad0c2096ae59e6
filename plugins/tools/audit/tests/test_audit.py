import h5py
import pytest


@pytest.mark.parametrize(
    ("script", "finding"),
    [
        ("exec echo 1\n", "t.txtar:1: t.txtar: this test has no check"),
        ("exec echo 1\noutput regex .*\n", "t.txtar:2: t.txtar: this check passes when the output"),
        (
            "exec echo a 1\nfilter replace .+ X\noutput equals a 1\n",
            "t.txtar:3: t.txtar: the filters hide everything",
        ),
        (
            "compare a.csv b.csv rtol=0.6\n-- a.csv --\nx1\n2.5\n-- b.csv --\nx1\n2.5\n",
            "t.txtar:1: t.txtar: the tolerance passes",
        ),
        (
            "compare a.csv b.csv\n-- a.csv --\nx\n1e-12\n-- b.csv --\nx\n1e-12\n",
            "the tolerance passes",
        ),
        (
            'compare a.xml b.xml atol=99\n-- a.xml --\n<?xml version="1.0"?><a>3</a>\n-- b.xml --\n<a>3</a>\n',
            "the tolerance passes",
        ),
        (
            "exec echo 1\noutput equals 1\n-- want.txt --\n1\n",
            "t.txtar:3: no line uses the baseline want.txt",
        ),
        ("exec echo 1\noutput equals 2\n", "t.txtar:2: t.txtar: it fails"),
        ("exec echo 1\noutput not contains error\nreturn code != 7\nfile x not exists\n", None),
        ("exec echo a 1\noutput matches [..] [..]\n", "t.txtar:2: t.txtar: the wildcards hide"),
        (
            "compare a b type=pattern\n-- a --\nx 1\n-- b --\n[..]\n",
            "t.txtar:1: t.txtar: the wildcards hide",
        ),
        ("exec echo a 1\noutput matches a [..]\noutput not matches ${root}/[..]\n", None),
        ("exec true\noutput equals ''\noutput not regex ^fatal.*error\n", None),
        (
            "exec echo pid 1 of 2\nfilter pids\noutput equals file want\n-- want --\npid 3 of 2\n-- input --\n",
            None,
        ),
        ("compare a.csv b.csv rtol=0.01\n-- a.csv --\nx\n2.5\n-- b.csv --\nx\n2.5\n", None),
    ],
)
def test_a_script(project, script, finding):
    path = project.write("t.txtar", script)
    assert (finding or "no finding") in project.symtest("audit", exits=int(bool(finding))).stdout
    assert path.read_text() == script


def test_a_wide_tolerance_on_hdf5_and_a_spare_baseline(project):
    (project / "baseline").mkdir()
    for name in ("out.h5", "baseline/a.h5", "baseline/b.h5", "baseline/old.h5"):
        with h5py.File(project / name, "w") as file:
            file["x"], file["scalar"] = [1.0, 2.0], 3
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - {name: wide, command: "true", expected: {compare_files: [{actual: out.h5, baseline: baseline/a.h5, atol: 10}]}}
          - {name: tight, command: "true", expected: {compare_files: [{actual: out.h5, baseline: baseline/b.h5}]}}
        """,
    )
    before = (project / "out.h5").read_bytes()
    assert project.symtest("audit", exits=1).stdout.splitlines()[:-1] == [
        "baseline/old.h5:1: no test uses this baseline",
        "test_cases.yaml:2: wide: the tolerance passes when every number is doubled",
    ]
    (project / "baseline/old.h5").unlink()
    project.symtest("audit", "-t", "tight")
    assert (project / "out.h5").read_bytes() == before


def test_a_btest(project):
    project.write(
        "a.btest/def.yaml",
        "steps:\n  - s:\n      - run: echo 1\n      - diff: result/transcript.s reference/transcript.s | replace . x\n",
    )
    project.write("a.btest/reference/transcript.s", "1\n")
    project.write("a.btest/reference/transcript.gone", "1\n")
    said = project.symtest("audit", exits=1).stdout
    assert "def.yaml:4: a.btest: the filters hide everything" in said
    assert "reference/transcript.gone:1: no test uses" in said
    assert not list((project / "a.btest/result").glob("*.diff"))


def test_a_comparators_doubler_is_still_asked(project):
    source = """
        from symtest import Comparator, Comparison, Difference

        class Level(Comparator):
            compares_lines = False

            def compare(self, baseline, actual, context):
                old, new = (path.read_bytes() for path in (baseline, actual))
                is_near = len(old) == len(new) and abs(old[0] - new[0]) < 50
                return Comparison(() if is_near else (Difference("level"),))

        def double(path):
            path.write_bytes(bytes(2 * byte for byte in path.read_bytes()))
    """
    project.install("level", source, {"comparator:level": "Level", "doubler:level": "double"})
    project.write("t.txtar", "compare a b type=level\n-- a --\n0\n-- b --\n0\n")
    assert "every number is doubled" in project.symtest("audit", exits=1).stdout
