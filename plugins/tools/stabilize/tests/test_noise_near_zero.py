import pytest

from symtest import SymtestError
from symtest_compare.text import Text
from symtest_comparing.noise import scale_tolerance
from symtest_csv import Table

PROGRAM = """
import gzip, os, random, sys
stress = [value * float(os.environ.get("FACTOR", 1)) + random.uniform(0, 1e-6) for value in (1e8, 0, -1e8)]
if sys.argv[2:]:
    lines = ["stress,took", *(f"{value!r},{random.random()}" for value in stress)]
else:
    lines = map(repr, stress)
with (gzip.open if sys.argv[1].endswith("gz") else open)(sys.argv[1], "wt") as file:
    file.writelines(f"{line}\\n" for line in lines)
"""


@pytest.mark.parametrize("arguments", ["out.txt", "out.csv.gz timed"])
def test_a_field_that_crosses_zero_gets_a_scale_tol_and_stays_checked(project, arguments):
    name = arguments.split()[0]
    project.write("solve.py", PROGRAM)
    project.write(
        "test_cases.yaml",
        f"""
        test_cases:
          - name: solve
            command: python solve.py {arguments}
            expected:
              compare_files:
                - {{actual: {name}, baseline: want-{name}}}
        """,
    )
    project.symtest("run", "--update-baseline", "--yes")
    project.symtest("stabilize", "--write")
    assert "scale_tol" in (project / "test_cases.yaml").read_text()
    project.symtest("run")
    project.symtest("run", "--env=FACTOR=1.001", exits=1)


def test_no_scale_tol_is_offered_that_would_hide_a_small_quantity(context):
    samples = [context.folder / name for name in "ab"]
    for path, noise in zip(samples, ("1e-6", "-2e-6"), strict=True):
        path.write_text(f"1e8 3.5e-7\n{noise} 4.5e-7\n")
    assert scale_tolerance(Table(), samples, context) == {"scale_tol": 1e-12}
    with pytest.raises(SymtestError, match="small and steady values"):
        scale_tolerance(Text(), samples, context)
