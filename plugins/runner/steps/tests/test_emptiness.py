"""Nothing compared is never a silent pass."""

import pytest

from symtest.testing import run_suite


@pytest.mark.parametrize(
    ("lines", "status", "said"),
    [
        (
            "filter keep ^total\noutput contains success",
            "failed",
            "leave nothing of the text that is sought",
        ),
        (
            "filter keep ^total\noutput not contains success",
            "failed",
            "leave nothing of the text that is sought",
        ),
        ("filter keep ^totl\noutput equals file want", "passed", "leave nothing to compare"),
        ("filter replace .*\noutput equals file want", "passed", "leave nothing to compare"),
        ("filter keep ^total\noutput not contains total", "passed", "leave nothing of output"),
        ("output regex ''", "passed", "is empty, so this checks nothing"),
        ('compare got want "filters=keep zz"', "passed", "leave no line to compare"),
        ("file got equals file ./got", "passed", "is compared with itself"),
        ("filter keep ^ERROR\noutput equals ''", "passed", None),
    ],
)
def test_a_side_with_nothing_in_it(project, lines, status, said):
    project.write("t.txtar", f"exec echo CRASH\n{lines}\n-- want --\ntotal 5\n-- got --\n")
    (result,) = run_suite(project.folder).results
    assert result.status == status
    told = " ".join([result.message, *(warning.message for warning in result.warnings)])
    assert said in told if said else not told


@pytest.mark.parametrize(
    ("output", "check", "forbidden", "status"),
    [
        (b"ERROR: x", "contains file bad", "\ufeffERROR", "failed"),
        ("\ufeffERROR".encode(), "regex ^ERROR", "", "failed"),
        (b"a\nb", "contains file bad", "a\r\nb", "passed"),
        ("ERROR".encode("utf-16"), "contains ERROR", "", "passed"),
    ],
)
def test_an_encoding_hides_no_forbidden_text_in_silence(project, output, check, forbidden, status):
    project.write("o", output)
    project.write(
        "t.txtar", f"exec cat ${{root}}/o\noutput not {check}\n-- bad --\n{forbidden}\n".encode()
    )
    (result,) = run_suite(project.folder).results
    assert result.status == status
    assert ["does hold that text" in each.message for each in result.warnings] == [True] * (
        status == "passed"
    )
