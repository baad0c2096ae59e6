"""Both fast readers are held against the plain way, which compares cell by cell."""

import csv
import io
import math
import sys
from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symtest import configure
from symtest_csv import Csv, _blocks, _tabular
from symtest_csv._arrow_table import ArrowTable
from symtest_csv._numpy_table import NumpyTable
from symtest_csv._rows import Dialect
from symtest_numbers import is_number, to_float

quick = settings(
    max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
each_reader = pytest.mark.parametrize("reader", [NumpyTable, ArrowTable])
USUAL = Dialect(",", '"', ".")
DIALECTS = [
    USUAL,
    Dialect(",", '"', ","),
    Dialect(";", '"', ","),
    Dialect("\t", "'", "."),
    Dialect(" ", '"', "."),
]
NUMBERS = [
    *("1", "1.0", "1.0000001", "1.5", "2", "+2", " 2", "2\t", "-0", "0", ".5", "5.", "1E3"),
    *("nan", "-NaN", "inf", "+Infinity", "-inf", "1e400", "2e400", "1e-400"),
    *("9007199254740992", "9007199254740993"),
]
AWKWARD = [
    *("1.0D+00", "1d0", "1_0", "0x1", "0x1p0", "nan(1)", "NAN()", "infinit", "1e", "+-1", "1j"),
    *("1,5", "1.5", "1,000.5", "1 2", "1#2", "#1", "١", "１", "NA", "true", "", " "),
    *("\xa01", "1\u2003", "1\f", "\x1f1", "1\x85", "\ufeff1", "1\0", "\x001", "a\0", "a"),
    *("a ", "a,b", "a.b", 'q"q', "q'q", '"1"', "two\nlines", "é"),
]


def compare(context, texts, reader, block=2**21, **options):
    """Without a reader, the files are compared the plain way."""
    paths = context.folder / "old.csv", context.folder / "new.csv"
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text.encode())
    fewest_lines = 1 if reader else sys.maxsize
    with (
        mock.patch.multiple(_tabular, BLOCK_CHARACTERS=block, WORTH_A_FAST_READER=fewest_lines),
        mock.patch.object(_blocks, "fastest_reader", return_value=reader),
    ):
        return configure(Csv, options).compare(*paths, context)


def written(rows, dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=dialect.delimiter, quotechar=dialect.quote).writerows(rows)
    return text.getvalue()


@st.composite
def pairs_of_files(draw, dialect):
    """Tables of numbers, with a few awkward cells and rows so that most blocks stay regular."""
    numbers = st.sampled_from([number.replace(".", dialect.decimal) for number in NUMBERS])
    awkward = st.sampled_from(AWKWARD)
    columns = draw(st.lists(st.sampled_from([numbers, numbers, awkward]), min_size=1, max_size=3))
    old = draw(st.lists(st.tuples(*columns).map(list), min_size=1, max_size=8))
    new = [
        [draw(st.just(cell) | kind) for cell, kind in zip(row, columns, strict=True)] for row in old
    ]
    for row in draw(st.lists(st.sampled_from(old + new), max_size=2)):
        row[-1:] = draw(st.tuples(awkward) | st.lists(numbers, max_size=2))
    header = list("xyz"[: len(columns)])
    return [written([header, *rows], dialect) for rows in (old, new)]


def findings(comparison):
    """Beside a long integer, the plain way lists numbers as written, and a reader as floats."""

    def shown(value):
        if not is_number(str(value)):
            return value
        number = to_float(str(value))
        return "nan" if math.isnan(number) else number

    return comparison.total, [
        (each.position, each.kind, shown(each.expected), shown(each.actual))
        for each in comparison.differences
    ]


def statistics(comparison):
    """Which of several equally bad cells is named depends on the size of the blocks."""
    found = comparison.details["error_stats"]
    return {name: value for name, value in found.items() if not name.endswith("_at")}


@each_reader
@quick
@given(
    data=st.data(),
    dialect=st.sampled_from(DIALECTS),
    block=st.sampled_from([1, 20, 1000]),
    rtol=st.sampled_from([0, 1e-5]),
    options=st.sampled_from([{}, {"error_analysis": True}, {"data_filter": "abs>1"}]),
)
def test_a_reader_finds_what_the_plain_way_finds(
    context, reader, data, dialect, block, rtol, options
):
    texts = data.draw(pairs_of_files(dialect))
    options = options | {
        "rtol": rtol,
        "atol": 0,
        "delimiter": dialect.delimiter,
        "quotechar": dialect.quote,
        "decimal": dialect.decimal,
    }
    plain = compare(context, texts, None, block, **options)
    fast = compare(context, texts, reader, block, **options)
    assert findings(fast) == findings(plain)
    if "error_analysis" in options:
        assert statistics(fast) == pytest.approx(statistics(plain), abs=0)


def read_as_number(reader, cell, dialect):
    line = written([[cell, "1"]], dialect).replace("\r\n", "\n")
    table = reader.read(line, [line], [True, True], dialect)
    return None if table is None else float(table.numbers(0)[0])


def check_is_refused_or_read_rightly(reader, cell, dialect):
    value = read_as_number(reader, cell, dialect)
    if value is not None:
        word = cell.translate(str.maketrans(",.", ".,")) if dialect.decimal == "," else cell
        assert is_number(word)
        assert repr(value) == repr(to_float(word))


@each_reader
@quick
@given(
    parts=st.lists(st.sampled_from([*"019+-.,eEdx_() \t\0", "nan", "inf", "inity"]), max_size=5),
    dialect=st.sampled_from(DIALECTS),
)
def test_a_reader_takes_nothing_else_for_a_number(reader, parts, dialect):
    check_is_refused_or_read_rightly(reader, "".join(parts), dialect)


@each_reader
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_reader_takes_no_awkward_cell_for_another_number(reader, dialect):
    for cell in NUMBERS + AWKWARD:
        check_is_refused_or_read_rightly(reader, cell, dialect)


@each_reader
def test_only_spaces_and_tabs_pad_a_number(reader):
    spaces = set(filter(str.isspace, map(chr, range(0x10000)))) - set("\r\n")
    padding = {space for space in spaces if read_as_number(reader, f"{space}1{space}", USUAL)}
    assert padding == {" ", "\t"}


@each_reader
@quick
@given(value=st.floats(), form=st.sampled_from(["", ".17g", ".25e", ".3f"]))
def test_a_reader_rounds_as_python_does(reader, value, form):
    cell = format(value, form)
    assert repr(read_as_number(reader, cell, USUAL)) == repr(float(cell))


@each_reader
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_reader_takes_regular_rows(reader, dialect):
    rows = [["#é,\xa01.", f"1{dialect.decimal}5"], [f" {dialect.quote}", "-2e3"]]
    text = written(rows, dialect).replace("\r\n", "\n")
    table = reader.read(text, text.splitlines(keepends=True), [False, True], dialect)
    assert table.texts(0) == [row[0] for row in rows]
    assert table.numbers(1).tolist() == [1.5, -2000]


@each_reader
def test_equal_rows_are_passed_over_as_in_the_plain_way(context, reader):
    texts = "x,y\n1,2\n3,4\n5,6\n7,8\n", "x,y\n1,2\n3,4.5\n5,6\n7,10\n"
    plain, fast = compare(context, texts, None), compare(context, texts, reader)
    assert [each.position for each in fast.differences] == ["row 3, column 2", "row 5, column 2"]
    assert fast.summary == plain.summary
    assert fast.details["error_stats"] == plain.details["error_stats"]
    assert fast.details["fields"] == plain.details["fields"]


@each_reader
@quick
@given(start=st.integers(1, 9), length=st.integers(1, 9), block=st.integers(1, 30))
def test_only_the_rows_in_the_range_are_compared(context, reader, start, length, block):
    end = start + length - 1
    found = compare(context, ["1\n" * 9, "2\n" * 9], reader, block, start_line=start, end_line=end)
    rows = range(start, min(end, 9) + 1)
    assert [each.position for each in found.differences] == [f"row {n}, column 1" for n in rows]


@each_reader
def test_long_integers_keep_every_digit(context, reader):
    texts = "x\n9007199254740992\n", "x\n9007199254740993\n"
    assert compare(context, texts, reader, rtol=0, atol=0).total == 1
    assert statistics(compare(context, texts, reader, error_analysis=True))["max_abs_error"] == 1


@pytest.mark.parametrize("reader", [None, NumpyTable, ArrowTable])
@pytest.mark.parametrize(
    ("old", "new", "options", "same"),
    [
        ("20260301", "20260331", {}, False),
        ("20260301", " +20260301", {}, True),
        ("20260301", "20260331", {"rtol": 1e-5}, True),
        ("20260301", "20260331", {"atol": 1}, False),
        ("20260301", "20260331", {"tolerances": {"x": {"atol": 30}}}, True),
        ("20260301", "20260331", {"data_filter": ">0"}, False),
        ("20260301.0", "20260331.0", {}, True),
        ("2.0260301e7", "20260331", {}, True),
        ("9007199254740992", "9007199254740993", {}, False),
        ("1" * 400, "1" * 399 + "2", {}, False),
        ("52000000000.000001", "52000000000.000002", {"rtol": 0, "atol": 0}, False),
        ("0.1", "0.10000000000000001", {"rtol": 0, "atol": 0}, True),
        ("1e-400", "2e-400", {"atol": 0}, False),
        ("0.2500000+130", "0.2500001+130", {}, True),
        ("0.2500000+130", "0.2500000+131", {"rtol": 0.01}, False),
        ("1.5-100", "1.5-200", {}, False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_spelling_of_a_number_counts_alike(context, reader, old, new, options, same):
    texts = f"x\n{old}\n1.5\n", f"x\n{new}\n1.50\n"
    assert compare(context, texts, reader, **options).identical == same


@pytest.mark.parametrize("reader", [None, NumpyTable, ArrowTable])
def test_a_quote_between_tabs_is_text(context, reader):
    old = 'load\tnote\n1\t"tall\n2\tok\n3\tpipe 5"\n'
    texts = old, old.replace("2", "999")
    found = compare(context, texts, reader, delimiter="\t", ignore=["note"])
    assert [each.position for each in found.differences] == ["row 3, column 1"]
    texts = 'x\ty\n"a"\t1\n', "x\ty\na\t1\n"
    assert "'quotechar'" in compare(context, texts, reader, delimiter="\t").summary
    assert compare(context, texts, reader, delimiter="\t", quotechar='"').identical


@quick
@given(st.text('a,"\n', max_size=12))
def test_lines_are_taken_for_rows_only_if_they_are(text):
    if USUAL.has_a_row_per_line(text):
        lines = text.splitlines(keepends=True)
        assert list(USUAL.rows(lines)) == [next(USUAL.rows([line])) for line in lines]
