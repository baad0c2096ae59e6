import datetime
import json
from decimal import Decimal
from unittest import mock

import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyarrow import feather, parquet

from symtest import SymtestError, configure
from symtest_fields import _boxes
from symtest_parquet import Parquet

quick = settings(
    derandomize=True, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)


def stream(table, path):
    with pa.ipc.new_stream(str(path), table.schema) as writer:
        writer.write_table(table, 2)


WRITERS = [
    lambda table, path: parquet.write_table(table, path, row_group_size=2, compression="zstd"),
    lambda table, path: feather.write_feather(table, path, chunksize=1),
    stream,
]


def compare(context, old, new, write=parquet.write_table, **options):
    paths = context.folder / "old.parquet", context.folder / "new.parquet"
    parquet.write_table(pa.table(old), paths[0])
    write(pa.table(new), paths[1])
    return configure(Parquet, options).compare(*paths, context)


def places(found):
    return [each.position for each in found.differences]


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize(
    ("old", "near", "wrong", "kind"),
    [
        (1.0, 1.0001, 1.01, None),
        (float("nan"), float("nan"), None, pa.float64()),
        (2**60, 2**60, 2**60 + 1, None),
        ("a", "a", "b", None),
        ("a", "a", "b", pa.dictionary(pa.int8(), pa.string())),
        (True, True, False, None),
        (5, 5, 6, pa.timestamp("ns", "UTC")),
        (5, 5, 6, pa.time64("ns")),
        (datetime.date(2020, 1, 1), datetime.date(2020, 1, 1), datetime.date(2020, 1, 2), None),
        (Decimal("1.50"), Decimal("1.50"), Decimal("1.51"), None),
        ([1.0, None], [1.0001, None], [1.0, 0.0], None),
        ([[1.0], []], [[1.0001], []], [[], [1.0]], None),
        ({"x": 1.0}, {"x": 1.0001}, {"x": 1.01}, None),
        ({"x": None}, {"x": None}, None, pa.struct([("x", pa.float64())])),
        ([("k", 1.0)], [("k", 1.0001)], [("j", 1.0)], pa.map_(pa.string(), pa.float64())),
    ],
    ids=repr,
)
def test_every_type_of_column_in_every_container(context, write, old, near, wrong, kind):
    def table(value):
        return {"heat": pa.array([old, None, value], kind)}

    assert compare(context, table(old), table(near), write, rtol=1e-3).identical
    found = compare(context, table(old), table(wrong), write, rtol=1e-3)
    assert places(found) and all(", row 3" in place for place in places(found))


def test_the_order_of_columns_is_free_but_namesakes_and_metadata_count(context):
    assert compare(context, {"a": [1], "a.b": [2]}, {"a.b": [2], "a": [1]}).identical
    twins = (pa.table([[1], [second]], ["a", "a"]) for second in (2, 3))
    assert places(compare(context, *twins)) == ["a#2, row 1"]
    noted = (
        pa.table({"a": [1]}, metadata={"units": u, "pandas": "{}" + " " * len(u)})
        for u in ("m", "km")
    )
    assert places(compare(context, *noted)) == ["attrs/units"]


def test_a_missing_row_is_one_difference(context):
    found = compare(context, {"a": [1, 2], "b": [3, 4]}, {"a": [1], "b": [3]})
    assert found.differences == (("row count", 2, 1, "row_count_mismatch"),)


@quick
@given(
    st.lists(
        st.tuples(st.integers(0, 2), st.sampled_from(["a", "b", None])), min_size=1, max_size=8
    ),
    st.randoms(),
    st.integers(8, 64),
)
def test_rows_pair_by_their_keys(context, keys, random, block):
    def table(rows):
        schema = pa.schema({"n": pa.int64(), "s": pa.string(), "u": pa.float64()})
        return pa.table(list(map(list, zip(*rows, strict=True))), schema=schema)

    rows = [(*key, float(number)) for number, key in enumerate(keys)]
    ranks = {key: random.random() for key in keys}
    shuffled = sorted(rows, key=lambda row: ranks[row[:2]])
    at = random.randrange(len(rows))
    wrong = [(*row[:2], -1.0) if row == rows[at] else row for row in shuffled]
    with mock.patch.object(_boxes, "BLOCK_BYTES", block):
        assert compare(context, table(rows), table(shuffled), key_columns=["n,s"]).identical
        found = compare(context, table(rows), table(wrong), WRITERS[0], key_columns=["n", "s"])
    assert places(found) == [f"u, row {at + 1}"]


def test_a_row_with_no_partner_is_named_by_its_key(context):
    found = compare(context, {"n": [1, 2]}, {"n": [3, 1]}, key_columns=["n"])
    kinds = [(each.position, each.kind) for each in found.differences]
    assert kinds == [("row 2 (key: 2)", "missing_row"), ("row 1 (key: 3)", "extra_row")]
    with pytest.raises(SymtestError, match="key_columns: unknown column 'm'"):
        compare(context, {"n": [1]}, {"n": [1]}, key_columns=["m"])


def test_a_long_table_is_read_ahead_and_interpolated(context):
    def table(steps, last):
        return {"t": list(map(float, steps)), "u": [*map(float, steps[:-1]), last]}

    old, steps = table(range(101), 100.0), range(0, 101, 2)
    with mock.patch.object(_boxes, "BLOCK_BYTES", 64):
        assert compare(context, old, table(steps, 100.0), WRITERS[0], interpolate="t").identical
        found = compare(context, old, table(steps, 101.0), WRITERS[0], interpolate="t")
    assert places(found) == ["u, row 100", "u, row 101"]


@pytest.mark.parametrize("write", WRITERS)
def test_a_truncated_file_is_an_error(context, write):
    def cut(table, path):
        write(table, path)
        path.write_bytes(path.read_bytes()[:-20])

    with pytest.raises(SymtestError, match=r"new\.parquet cannot be read as Parquet or Arrow"):
        compare(context, {"u": [1.0, 2.0]}, {"u": [1.0, 2.0]}, cut)


def test_an_exaggeration_fails_a_sound_tolerance_only(context):
    parquet.write_table(pa.table({"n": [1], "u": [1.0]}), source := context.folder / "a.parquet")
    assert Parquet(rtol=1e-3).exaggerate(source, target := context.folder / "b.parquet", context)
    assert not Parquet(rtol=1e-3).compare(source, target, context).identical
    assert Parquet(rtol=0.6).compare(source, target, context).identical


def test_an_index_that_pandas_only_describes_is_a_column(context):
    def indexed(step):
        index = {"kind": "range", "name": "step", "start": 0, "stop": 2 * step, "step": step}
        return pa.table(
            {"u": [1.0, 2.0]}, metadata={"pandas": json.dumps({"index_columns": [index]})}
        )

    assert places(compare(context, indexed(10), indexed(20))) == ["step, row 2"]
    assert compare(context, indexed(10), {"u": [1.0, 2.0], "step": [0, 10]}).identical
