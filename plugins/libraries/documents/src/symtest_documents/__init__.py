"""Reads JSON, JSONC and YAML specs with line numbers, and checks them against a JSON Schema."""

from ._dumping import dump_json, dump_yaml
from ._files import DOCUMENT_SUFFIXES, cache_folder, display, read_document, read_spec, read_text
from ._json import parse_json, without_comments
from ._modules import load_module, on_first_use
from ._saving import locked, replacing, save, state_folder, state_path
from ._schema import Violation, invalid, or_variable, violations
from ._values import Table, as_list, as_options, as_written, merged, plain, with_texts
from ._words import SUGGESTIONS, duration, nearest, trailing_duration
from ._yaml import parse_yaml

__all__ = [
    "DOCUMENT_SUFFIXES",
    "SUGGESTIONS",
    "Table",
    "Violation",
    "as_list",
    "as_options",
    "as_written",
    "cache_folder",
    "display",
    "dump_json",
    "dump_yaml",
    "duration",
    "invalid",
    "load_module",
    "locked",
    "merged",
    "nearest",
    "on_first_use",
    "or_variable",
    "parse_json",
    "parse_yaml",
    "plain",
    "read_document",
    "read_spec",
    "read_text",
    "replacing",
    "save",
    "state_folder",
    "state_path",
    "trailing_duration",
    "violations",
    "with_texts",
    "without_comments",
]
