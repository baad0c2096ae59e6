"""The one supervisor that starts and stops the processes of a symtest run."""

from ._launch import Launch, cannot_start, find_program
from ._pool import warm_up
from ._process import Activity, OnOutput, Process
from ._running import background, has_left_processes, run, start

__all__ = [
    "Activity",
    "Launch",
    "OnOutput",
    "Process",
    "background",
    "cannot_start",
    "find_program",
    "has_left_processes",
    "run",
    "start",
    "warm_up",
]
