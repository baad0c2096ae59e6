"""Puts a symtest result into words, the same way for every reporter."""

from ._failures import Line, Style, difference_lines, explain, explain_text
from ._reports import report_path, rerun_command, strict, summary, write_report
from ._visible import printable, visible

__all__ = [
    "Line",
    "Style",
    "difference_lines",
    "explain",
    "explain_text",
    "printable",
    "report_path",
    "rerun_command",
    "strict",
    "summary",
    "visible",
    "write_report",
]
