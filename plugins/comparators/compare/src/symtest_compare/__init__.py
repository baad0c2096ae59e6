"""File comparison for symtest: the compare action, and the text and binary comparators."""

from ._diff import diff_lines, diff_texts
from ._options import LISTED, FileOptions, Window
from ._request import Request, infer_type
from .action import parse_pairs

__all__ = [
    "LISTED",
    "FileOptions",
    "Request",
    "Window",
    "diff_lines",
    "diff_texts",
    "infer_type",
    "parse_pairs",
]
