import random
import subprocess

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symtest import SymtestError
from symtest.testing import need_program
from symtest_compare import binary, diff_lines, text

quick = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
LINES = st.lists(st.sampled_from(["a\n", "b\n", "\n", "c \n"]), max_size=30)


def compare(comparator, context, old, new):
    paths = context.folder / "old", context.folder / "new"
    for path, data in zip(paths, (old, new), strict=True):
        path.write_bytes(data)
    return comparator.compare(*paths, context)


@quick
@given(LINES, LINES, st.integers(1, 9))
def test_the_text_verdict_is_equality_whatever_the_block(context, monkeypatch, old, new, block):
    monkeypatch.setattr(text, "BLOCK_LINES", block)
    old, new = "".join(old).encode(), "".join(new).encode()
    assert compare(text.Text(), context, old, new).identical == (old == new)
    assert compare(text.Text(), context, old, old.replace(b"\n", b"\r\n")).identical


@quick
@given(LINES.filter(bool), st.data(), st.integers(1, 9))
def test_one_changed_line_is_located(context, monkeypatch, lines, data, block):
    monkeypatch.setattr(text, "BLOCK_LINES", block)
    index = data.draw(st.integers(0, len(lines) - 1))
    changed = [*lines[:index], "x\n", *lines[index + 1 :]]
    found = compare(text.Text(), context, "".join(lines).encode(), "".join(changed).encode())
    assert [(d.position, d.actual) for d in found.differences] == [(f"line {index + 1}", "x\n")]


@quick
@given(LINES, LINES)
def test_the_diff_is_a_patch_from_old_to_new(tmp_path, old, new):
    (path := tmp_path / "file").write_text("".join(old))
    if diff := diff_lines(old, new).diff:
        subprocess.run([need_program("patch"), "-sF0", path], input=diff, text=True, check=True)
    assert path.read_text() == "".join(new)


def test_files_that_differ_everywhere_or_very_late_still_differ():
    rng = random.Random(1)
    old, new = ([f"{rng.random()}\n" for _ in range(20_000)] for _ in range(2))
    assert diff_lines(old, new).summary.startswith("at least")
    assert diff_lines(old, old + new).differences[0].position == "line 20001"


def test_a_column_range_past_every_line_is_not_a_pass(context):
    with pytest.raises(SymtestError, match="nothing to compare"):
        compare(text.Text(start_column=50), context, b"a\n", b"b\n")


@quick
@given(st.binary(min_size=1), st.data(), st.integers(1, 9))
def test_one_changed_byte_is_located(context, monkeypatch, old, data, block):
    monkeypatch.setattr(binary, "BLOCK", block)
    index = data.draw(st.integers(0, len(old) - 1))
    new = bytearray(old)
    new[index] ^= 1
    assert compare(binary.Binary(), context, old, old).identical
    assert [d.position for d in compare(binary.Binary(), context, old, new).differences] == [
        f"byte {index}"
    ]


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("residual  1.0e-12 in 3.50s", "residual -1.0e-12 in 3.5001s", True),
        ("u=1.5D+00, nan", "u=1.50001, NaN", True),
        ("1.0E+00-2.0E+00", "1.0E+00-2.00001E+00", True),
        ("1.0E+00-2.0E+00", "1.0E+00+2.0E+00", False),
        ("v1.2.30000", "v1.2.30001", False),
        ("1.20000.3", "1.20001.3", False),
        ("node10000", "node10001", False),
        ("u 1.0", "u nan", False),
        ("u 1.0", "v 1.0", False),
        ("1.0 2.0", "1.0", False),
    ],
)
def test_a_tolerance_covers_numbers_and_nothing_else(context, old, new, same):
    found = compare(text.Text(rtol=1e-3, atol=1e-9), context, old.encode(), new.encode())
    assert found.identical == same


@pytest.mark.parametrize("block", [1, 2, 100])
def test_numbers_still_pair_up_after_an_extra_line(context, monkeypatch, block):
    monkeypatch.setattr(text, "BLOCK_LINES", block)
    old, new = b"a 1.0\nb 2.0\nc 3.0\nd 4.0\n", b"a 1.5\nb 2.0001\nwarning\nc 3.0001\nd 4.5\n"
    found = compare(text.Text(rtol=1e-3), context, old, new)
    assert [each.position for each in found.differences] == ["line 1", "line 3", "line 4"]
    assert "line 1: off by 0.5 (0.5 of the baseline)" in found.summary
