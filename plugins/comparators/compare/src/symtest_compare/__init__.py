"""The text, binary and directory comparators of symtest, and `symtest compare`."""

# Released names, which now live in symtest_comparing.
from symtest_comparing import Request, infer_type, parse_pairs
from symtest_comparing.diff import LISTED, diff_lines, diff_texts
from symtest_comparing.files import FileOptions, Window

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
