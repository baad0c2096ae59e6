"""The steps that every symtest format is made of: run a command, and check a subject.

A loader describes each step with the types here, and `run`, `check`, `check_code` or `check_exists`
makes the call. Text in which variables may stand goes through `symtest.Spelling.mark` first.
"""

from typing import TYPE_CHECKING

from symtest_documents import on_first_use

if TYPE_CHECKING:
    from ._checks import Check, Copies, Operator, Reading, check, check_exists
    from ._codes import Code, CodeCheck, ExitCode, check_code, must_exit_with, warn_of_exit_code
    from ._commands import (
        CANNOT_RUN,
        NOT_FOUND,
        Command,
        Dialogue,
        Input,
        Invocation,
        Lookup,
        Programs,
        Recording,
        Transcript,
        run,
        shell_operator_warning,
    )
    from ._latest import add_summary, add_terminal_output, joined, note_silent_line
    from ._subjects import File, Outputs, Stream, Subject, Text, subject_named
else:
    __getattr__ = on_first_use(
        __name__,
        CANNOT_RUN="._commands",
        Check="._checks",
        Code="._codes",
        CodeCheck="._codes",
        Command="._commands",
        Input="._commands",
        Copies="._checks",
        Dialogue="._commands",
        ExitCode="._codes",
        File="._subjects",
        Invocation="._commands",
        Lookup="._commands",
        NOT_FOUND="._commands",
        Operator="._checks",
        Outputs="._subjects",
        Programs="._commands",
        Reading="._checks",
        Recording="._commands",
        Stream="._subjects",
        Subject="._subjects",
        Text="._subjects",
        Transcript="._commands",
        add_summary="._latest",
        add_terminal_output="._latest",
        check="._checks",
        check_code="._codes",
        check_exists="._checks",
        joined="._latest",
        must_exit_with="._codes",
        note_silent_line="._latest",
        run="._commands",
        shell_operator_warning="._commands",
        subject_named="._subjects",
        warn_of_exit_code="._codes",
    )

__all__ = [
    "CANNOT_RUN",
    "NOT_FOUND",
    "Check",
    "Code",
    "CodeCheck",
    "Command",
    "Copies",
    "Dialogue",
    "ExitCode",
    "File",
    "Input",
    "Invocation",
    "Lookup",
    "Operator",
    "Outputs",
    "Programs",
    "Reading",
    "Recording",
    "Stream",
    "Subject",
    "Text",
    "Transcript",
    "add_summary",
    "add_terminal_output",
    "check",
    "check_code",
    "check_exists",
    "joined",
    "must_exit_with",
    "note_silent_line",
    "run",
    "shell_operator_warning",
    "subject_named",
    "warn_of_exit_code",
]
