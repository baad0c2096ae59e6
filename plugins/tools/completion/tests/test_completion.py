import subprocess

import pytest

from symtest.testing import need_program


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("symtest sta", "stabilize"),
        ("symtest run --jun", "--junit-xml"),
        ("symtest run --execution-mode da", "dask"),
    ],
)
def test_bash_completes(project, line, wanted):
    script = 'eval "$(symtest completion bash)"; COMP_LINE=$1 COMP_POINT=${#1}; $(complete -p symtest | grep -o "_python\\S*") symtest; echo "${COMPREPLY[@]}"'
    done = subprocess.run(
        [need_program("bash"), "-c", script, "-", line],
        env=project.environment,
        capture_output=True,
        text=True,
    )
    assert done.stdout.split() == [wanted]
