"""The one supervisor that starts and stops the processes of a symtest run."""

from ._process import Launch, OnOutput, Process, background, cannot_start, find_program, run, start

__all__ = [
    "Launch",
    "OnOutput",
    "Process",
    "background",
    "cannot_start",
    "find_program",
    "run",
    "start",
]
