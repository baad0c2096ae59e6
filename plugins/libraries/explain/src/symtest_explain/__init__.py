"""Formats a symtest result for reports, the same way for every reporter."""

from ._evidence import ErrorStatistics, Evidence, FieldDifference, Series
from ._failures import Line, Style, difference_lines, explain, explain_text
from ._reports import report_path, strict, summary, write_report
from ._rerun import RerunFlags, rerun_command
from ._visible import inert, printable, visible
from ._written import Written

__all__ = [
    "ErrorStatistics",
    "Evidence",
    "FieldDifference",
    "Line",
    "RerunFlags",
    "Series",
    "Style",
    "Written",
    "difference_lines",
    "explain",
    "explain_text",
    "inert",
    "printable",
    "report_path",
    "rerun_command",
    "strict",
    "summary",
    "visible",
    "write_report",
]
