from pathlib import Path

import pytest

from symtest import SymtestError
from symtest_compare.binary import Binary
from symtest_compare.text import Text


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        (" 4.000000E+00-2.000000E-17", " 4.000000E+00 3.000000E-17", True),
        (" 4.000000E+00-2.000000E+00", " 4.000000E+00 2.000000E+00", False),
        (" flux  0.2500000+130", " flux  0.2500000+131", False),
        (" flux  0.2500000+130", " flux  0.2500001+130", True),
        (" flux  0.9999999E+99", " flux  0.1000000+100", True),
        (" flux  0.2500000-130", " flux  0.0000000E+00", True),
        ("sizes 1.5-100", "sizes 1.5-200", False),
        ("sizes 1.5-100", "sizes 1.5-101", False),
        ("sizes 1.5-100", "sizes 2.5-100", False),
        ("[1. 2.]", "[1.00000001 2.]", True),
        ("[1. 2.]", "[1.00000001 2.        ]", True),
        ("[1. 2.]", "[1. 3.]", False),
        ("from 1-2", "from 1-2.001", True),
        ("from 1-2", "from 1 2.0", False),
        ("from 1- 2", "from 1-2.5", False),
        ("It took 5.", "It took 5.001.", True),
        ("It took 5.001.", "It took 5.001", False),
    ],
)
def test_numbers_as_programs_print_them(project, context, old, new, same):
    paths = project.write("old.out", f"{old}\n"), project.write("new.out", f"{new}\n")
    assert Text(rtol=1e-2, atol=1e-12).compare(*paths, context).identical == same


@pytest.mark.skipif(not Path("/proc/version").exists(), reason="needs /proc")
def test_a_file_that_only_seems_empty_does_not_match_an_empty_one(project, context):
    with pytest.raises(SymtestError, match="does not hold the 0 bytes"):
        Binary().compare(project.write("empty", ""), Path("/proc/version"), context)
