"""The one supervisor that starts and stops the processes of a symtest run."""

from ._launch import Launch, cannot_start, find_program
from ._process import OnOutput, Process, background, run, start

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
