"""The steps that every symtest format is made of: run a command, and check a subject.

A loader describes each step with the types here, and `run`, `check`, `check_code` or `check_exists`
makes the call. Text in which variables may stand goes through `symtest.Spelling.mark` first.
"""

from ._checks import Check, Copies, Operator, Reading, check, check_exists
from ._codes import Code, CodeCheck, ExitCode, check_code, must_exit_with, warn_of_exit_code
from ._commands import (
    NOT_FOUND,
    Command,
    Dialogue,
    Invocation,
    Lookup,
    Recording,
    Transcript,
    run,
    shell_operator_warning,
)
from ._subjects import File, Outputs, Stream, Subject, Text

__all__ = [
    "NOT_FOUND",
    "Check",
    "Code",
    "CodeCheck",
    "Command",
    "Copies",
    "Dialogue",
    "ExitCode",
    "File",
    "Invocation",
    "Lookup",
    "Operator",
    "Outputs",
    "Reading",
    "Recording",
    "Stream",
    "Subject",
    "Text",
    "Transcript",
    "check",
    "check_code",
    "check_exists",
    "must_exit_with",
    "run",
    "shell_operator_warning",
    "warn_of_exit_code",
]
