import pytest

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
