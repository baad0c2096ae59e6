"""Which failures count as one, from real runs."""

import pytest

from symtest.testing import run_suite
from symtest_explain import causes, printable


def saying(said, wanted):
    return f"exec cat said\noutput equals file want\n-- said --\n{said}\n-- want --\n{wanted}\n"


def ending(script, check="return code == 0"):
    return f"exec sh s.sh\n{check}\n-- s.sh --\n{script}\n-- want --\nfine\n"


def numbers(column, value):
    return f"compare a.csv b.csv\n-- a.csv --\n{column}\n{value}\n-- b.csv --\n{column}\n0.5\n"


ALIKE = {
    "'colour' became 'color'": [
        saying("ann: color red", "ann: colour red"),
        saying("a\ncolor of bob", "a\ncolour of bob"),
    ],
    "after 'tool', '1.2' became '1.3'": [
        saying(f"tool 1.3\n{word}", f"tool 1.2\n{word}") for word in "ab"
    ],
    "the number after 'total' changed": [
        saying("total: 4", "total: 3"),
        saying("total: 90", "total: 7.5"),
    ],
    "the line 'took N ms' was added": [saying("a\ntook 3 ms", "a"), saying("took 41 ms\nb", "b")],
    "exit code 3: error: no licence for process N": [
        ending("echo error: no licence for process $$ >&2; echo see the manual >&2; exit 3"),
        ending("echo error: no licence for process $$; exit 3", "output equals file want"),
    ],
    "exit code 1: cat: FILE: No such file or directory": [
        f"exec cat {name}.txt\nreturn code == 0\n" for name in "ab"
    ],
    "values differ in u": [numbers("u", 1.5), numbers("u", 2.5)],
}
UNLIKE = [
    saying("color", "colour"),
    saying("color\nand more", "colour"),
    saying("colours", "colour"),
    saying("1", "2"),
    saying("3", "4"),
    saying("total 1", "total 2"),
    saying("count 1", "count 2"),
    ending("echo unknown option --a; echo try --help; exit 2"),
    ending("echo unknown option --b; echo try --help; exit 2"),
    ending("echo unknown option --b; exit 3"),
    ending("echo one; echo error: expected; exit 1", "output equals file want").replace(
        "fine", "error: expected"
    ),
    ending("echo two; echo error: expected; exit 1", "output equals file want").replace(
        "fine", "error: expected"
    ),
    ending("echo x", "output contains y"),
    ending("echo x", "output contains z"),
    numbers("u", 1.5),
    numbers("v", 1.5),
    numbers("u", "nan"),
    numbers("u", "1.5\n2.5"),
    numbers("u", "1.5,2.5"),
    *(
        ending(f"echo Error: no such {what}; echo ^--- error here; exit 1")
        for what in ("column", "table")
    ),
    *(saying("Hi\n" * 50 + last, "Hello\n" * 50 + "ok") for last in ("CORRUPT", "LOST")),
]


def causes_of(project, scripts):
    for number, script in enumerate(scripts):
        project.write(f"{number:02}.txtar", script)
    return causes(run_suite(project.folder).results)


@pytest.mark.parametrize("title", ALIKE)
def test_one_change_is_one_cause(project, title):
    [cause] = causes_of(project, [*ALIKE[title], "exec true\nreturn code == 0\n"])
    assert (cause.title, len(cause.results)) == (title, 2)


def test_a_failure_with_other_symptoms_is_never_hidden_in_a_group(project):
    found = causes_of(project, UNLIKE)
    assert [len(cause.results) for cause in found] == [1] * len(UNLIKE)
    assert len({cause.id for cause in found}) == len(UNLIKE)


def test_emoji_survive_but_a_joiner_between_letters_is_spelt_out():
    emoji = "👩🏽‍🔬 ❤️‍🔥 🏳️‍🌈 🫨 🏴󠁧󠁢󠁳󠁣󠁴󠁿"
    assert printable(f"{emoji}\x1b") == f"{emoji}␛"
    assert printable("a\u200db 👍\u200d \U000e0067") == r"a\u200db 👍\u200d \U000e0067"
