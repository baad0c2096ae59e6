"""The one implementation of tolerance, data filter and error statistics for symtest comparators."""

from ._findings import FieldName, Findings
from ._passes import Pass, in_passes
from ._policy import Policy
from ._rules import (
    EXACT,
    USUAL,
    DataFilter,
    FieldOptions,
    FieldTolerance,
    NumberOptions,
    Rule,
    Rules,
    Tolerance,
)
from ._spelling import NUMBER, is_number, is_whole, pair_numbers, split_numbers, to_float

__all__ = [
    "EXACT",
    "NUMBER",
    "USUAL",
    "DataFilter",
    "FieldName",
    "FieldOptions",
    "FieldTolerance",
    "Findings",
    "NumberOptions",
    "Pass",
    "Policy",
    "Rule",
    "Rules",
    "Tolerance",
    "in_passes",
    "is_number",
    "is_whole",
    "pair_numbers",
    "split_numbers",
    "to_float",
]
