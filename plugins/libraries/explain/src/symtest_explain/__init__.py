"""Formats a symtest result for reports, the same way for every reporter."""

from ._causes import FOLDED_FROM, Cause, causes, causes_of
from ._diffs import common_start, is_abridged, replacements
from ._evidence import Curve, ErrorStatistics, Evidence, FieldDifference, Map, MapAxis, Plot, Series
from ._failures import (
    Line,
    Style,
    difference_lines,
    explain,
    explain_text,
    failing_place,
    listed,
    sides,
)
from ._reports import report_path, strict, summary, write_report
from ._rerun import RerunFlags, rerun_command
from ._visible import inert, printable, visible
from ._written import Written

__all__ = [
    "FOLDED_FROM",
    "Cause",
    "Curve",
    "ErrorStatistics",
    "Evidence",
    "FieldDifference",
    "Line",
    "Map",
    "MapAxis",
    "Plot",
    "RerunFlags",
    "Series",
    "Style",
    "Written",
    "causes",
    "causes_of",
    "common_start",
    "difference_lines",
    "explain",
    "explain_text",
    "failing_place",
    "inert",
    "is_abridged",
    "listed",
    "printable",
    "replacements",
    "report_path",
    "rerun_command",
    "sides",
    "strict",
    "summary",
    "visible",
    "write_report",
]
