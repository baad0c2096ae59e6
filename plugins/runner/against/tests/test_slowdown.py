"""`--max-slowdown`. Real runs differ widely here, and the close calls use made-up times."""

import json
import sys

import pytest

from symtest import Status, SymtestError
from symtest.testing import run_suite
from symtest_against._model import Timing, Timings
from symtest_against._verdicts import (
    MOST_PAIRS,
    against_history,
    against_reference,
    load_could_hide,
)
from symtest_flags import Usage


def write(project, command):
    case = {"name": "a", "command": command, "expected": {"return_code": 0}}
    project.write("test_cases.json", json.dumps({"test_cases": [case]}))


def one(project, *flags):
    (result,) = run_suite(project.folder, *flags).results
    return result


def history(project):
    return json.loads((project / "h/history.json").read_text())["cases"]["a"]


def test_a_slowdown_is_measured_again_in_turns_and_fails(project):
    write(project, "sh -c 'echo {t} >>log; sleep {t}'")
    result = one(project, "--var=t=0.4", "--against=t=0", "--max-slowdown=2")
    assert (result.status, result.failures[0].kind) == (Status.FAILED, "slowdown")
    assert "new: 0." in result.message and "reference: 0." in result.message
    assert (project / "log").read_text().split()[:6] == ["0", "0.4"] * 3


def test_a_slowdown_fails_until_the_history_accepts_it(project):
    write(project, "sleep {t}")
    project.write("h/history.json", '{"cases": {"a": {"avg_duration": 0.01, "run_count": 4}}}')
    flags = "--var=t=0.1", "--history-dir=h", "--max-slowdown=5"
    for _ in range(2):
        assert "--update-history accepts it" in one(project, *flags).message
    assert history(project)["run_count"] == 4
    assert one(project, *flags, "--update-history").status is Status.PASSED
    assert one(project, *flags).status is Status.PASSED
    assert len(history(project)["recent_durations"]) == 2


def test_a_pass_that_rests_on_the_references_waiting_is_doubted(project):
    project.write("work.py", "import time\nwhile time.process_time() < 0.08: pass\n")
    write(project, "sh -c '{script}'")
    working, waiting = f"script={sys.executable} work.py", "script=sleep 0.5"
    result = one(project, f"--var={working}", f"--against={waiting}", "--max-slowdown=1.01")
    assert result.status is Status.PASSED
    assert "a busy machine can hide a slowdown" in result.warnings[-1].message


def test_a_failure_while_measuring_again_is_not_lost(project):
    write(project, "sh -c 'sleep 0.1; mkdir once'")
    project.write("h/history.json", '{"cases": {"a": {"avg_duration": 0.01, "run_count": 4}}}')
    result = one(project, "--history-dir=h", "--max-slowdown=2")
    assert result.status is Status.FAILED and "measured again" in result.failures[-1].message


@pytest.mark.parametrize(
    ("factor", "message"), [("1.2", "give --against or"), ("0", "1 or more"), ("nan", "1 or more")]
)
def test_a_limit_that_cannot_work_is_refused(project, factor, message):
    write(project, "true")
    with pytest.raises(SymtestError, match=message):
        one(project, f"--max-slowdown={factor}")


def test_usage_includes_descendants_and_is_in_the_report_and_the_history(project):
    work = "import time\ndata = b'x' * (80 << 20)\nwhile time.process_time() < 0.2: pass\n"
    project.write("work.py", work)
    write(project, f"sh -c '{sys.executable} work.py; true'")
    done = project.symtest("run", "--output-format=json", "--history-dir=h")
    (detail,) = json.loads(done.stdout)["details"]
    assert detail["cpu_seconds"] >= 0.19 and 80 < detail["peak_memory_mb"] < 200
    assert history(project)["last_cpu_seconds"] == detail["cpu_seconds"]
    assert history(project)["last_peak_memory_mb"] == detail["peak_memory_mb"]


def test_usage_includes_what_outlives_its_command(project):
    work = "import time\nwhile time.process_time() < 0.2: pass\nopen('done', 'w')\n"
    project.write(
        "a.txtar",
        f'exec sh -c "{sys.executable} work.py >/dev/null 2>&1 &"\n'
        'exec sh -c "until [ -e done ]; do sleep 0.05; done"\n'
        f"-- work.py --\n{work}",
    )
    assert Usage.of(one(project)).cpu_seconds >= 0.19


def test_a_small_program_has_a_peak(project):
    write(project, "true")
    assert Usage.of(one(project)).peak_memory_mb > 0


def verdict(pairs, cpu=(1, 1)):
    """Also gives the number of pairs that it took. The last pair repeats."""
    runs = []
    while True:
        old, new = pairs[min(len(runs), len(pairs) - 1)]
        runs.append(Timings(Timing(old, cpu[0]), Timing(new, cpu[1])))
        if (is_slow := against_reference(runs, 1.2)) is not None:
            return is_slow, len(runs)


def test_verdicts_against_a_reference():
    assert verdict([(1, 1.05)]) == (False, 1)
    assert verdict([(0.01, 0.03)]) == (False, 1)
    assert verdict([(1, 3), (1, 1)]) == (False, 2)
    assert verdict([(1, 1.15)]) == (False, MOST_PAIRS)
    assert verdict([(1, 1.3)]) == (True, 5)
    assert verdict([(1, 2)]) == (True, 3)


def test_cpu_time_raises_a_suspicion_but_fails_nothing():
    assert verdict([(1.6, 1.5), (1, 1.5)], cpu=(1, 1.5)) == (True, 3)
    assert verdict([(1, 0.5)], cpu=(1, 2)) == (False, 4)


@pytest.mark.parametrize(
    ("reference", "new", "is_doubted"),
    [
        pytest.param((0.23, 0.18), (0.27, 0.27), True, id="the reference waited for a core"),
        pytest.param((0.23, 0.18), (0.18, 0.18), False, id="the same work"),
        pytest.param((1, 1), (0.5, 2), False, id="more cores"),
        pytest.param((1, 0.1), (1, 0.2), False, id="both mostly wait"),
        pytest.param((0.05, 0.01), (0.03, 0.03), False, id="too brief to tell"),
    ],
)
def test_which_passes_load_could_explain(reference, new, is_doubted):
    assert load_could_hide([Timings(Timing(*reference), Timing(*new))], 1.2) is is_doubted


def test_verdicts_against_a_history():
    assert against_history([1, 1, 9], [1.3], 1.2) is None
    assert against_history([1, 1, 9], [1.3, 1.1], 1.2) is False
    assert against_history([1, 1, 9], [1.3] * 5, 1.2) is True
