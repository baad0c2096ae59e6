"""The one implementation of tolerance, data filter and error statistics for symtest comparators."""

from ._findings import Findings
from ._rules import EXACT, USUAL, DataFilter, NumberOptions, Rule, Tolerance
from ._spelling import NUMBER, is_number, is_whole, pair_numbers, split_numbers, to_float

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
    "is_whole",
    "pair_numbers",
    "split_numbers",
    "to_float",
]
