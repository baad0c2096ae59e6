"""Under `strict`, two texts may differ in nothing that an editor shows."""

from collections.abc import Callable
from dataclasses import replace

from symtest import Comparison

MARK = "\ufeff"


def explained(found: Comparison, leniently: Callable[[], Comparison]) -> Comparison:
    """Says so if only line ends or a byte order mark differ."""
    pairs = [(str(each.expected or ""), str(each.actual or "")) for each in found.differences]
    causes = []
    if any(old.count("\r") != new.count("\r") for old, new in pairs):
        causes.append("line ends (CRLF or CR against LF)")
    if any(old.startswith(MARK) != new.startswith(MARK) for old, new in pairs):
        causes.append("a byte order mark")
    if not causes or not leniently().identical:
        return found
    note = f"they differ only in {' and '.join(causes)}, which a strict test counts"
    return replace(found, summary=f"{found.summary}\n{note}".lstrip())
