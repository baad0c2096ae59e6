"""The one implementation of tolerance, data filter and error statistics for symtest comparators."""

from ._findings import Findings, split_numbers
from ._rules import (
    EXACT,
    NUMBER,
    USUAL,
    DataFilter,
    NumberOptions,
    Rule,
    Tolerance,
    is_number,
    to_float,
)

__all__ = [
    "EXACT",
    "NUMBER",
    "USUAL",
    "DataFilter",
    "Findings",
    "NumberOptions",
    "Rule",
    "Tolerance",
    "is_number",
    "split_numbers",
    "to_float",
]
