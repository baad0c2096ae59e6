"""One value of a spec, which a variable may have filled in as text. Each raises SymtestError."""

import math
from typing import Any

from symtest import Needs, SymtestError
from symtest_documents import Table, as_list, as_written, plain

_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def words(table: Table, key: str) -> tuple[str, ...]:
    """A list of scalars, or a lone one."""
    return tuple(map(as_written, as_list(table.get(key))))


def switch(table: Table, key: str) -> bool | None:
    if not isinstance(value := table.get(key), str):
        return value
    if (word := value.strip().lower()) not in _SWITCHES:
        raise SymtestError(f"{key!r} must be true or false, not {value!r}", table.at(key))
    return _SWITCHES[word]


def number(
    table: Table,
    key: str,
    *,
    whole: bool = False,
    least: float = -math.inf,
    above: float | None = None,
) -> Any:
    """None if there is none."""
    if (value := table.get(key)) is None:
        return None

    def refusal(wanted: str) -> SymtestError:
        shown = "NaN" if value != value else repr(value)
        return SymtestError(f"{key!r} must be {wanted}, not {shown}", table.at(key))

    try:
        found = (int if whole else float)(value) if isinstance(value, str) else plain(value)
    except ValueError:
        raise refusal("a whole number" if whole else "a number") from None
    # NaN gets past a schema's bounds, since it is neither above nor below them.
    if isinstance(found, float) and math.isnan(found):
        raise refusal("a number")
    if found < least:
        raise refusal(f"{least:g} or more")
    if above is not None and found <= above:
        raise refusal(f"above {above:g}")
    return int(found) if whole else found


def needs(table: Table) -> Needs:
    """From its `locks`, `resources` and `depends_on`."""
    resources = table.table("resources")
    return Needs(
        depends_on=words(table, "depends_on"),
        cores=number(resources, "cpu_cores", whole=True, least=1),
        seconds=number(resources, "estimated_time", least=0),
        min_memory_mb=number(resources, "min_memory_mb", least=0) or 0,
        max_memory_mb=number(resources, "max_memory_mb", above=0),
        priority=number(resources, "priority") or 0,
        locks=words(table, "locks"),
    )
