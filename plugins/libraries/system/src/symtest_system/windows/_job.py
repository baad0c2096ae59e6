"""A job object: one command, and every process that descends from it.

Only the runner holds the job's handle, so the system ends them all when the runner dies.
"""

import _winapi
import contextlib
import ctypes
import os
from collections.abc import Iterator, Mapping, Sequence
from ctypes import byref, sizeof
from ctypes.wintypes import HANDLE
from pathlib import Path
from typing import TypeVar

from . import _kernel, files
from ._lines import Start

_Facts = TypeVar("_Facts", _kernel.JobLimits, _kernel.JobAccounts, _kernel.JobMembers)
_KILL_ON_JOB_CLOSE, _DIE_ON_UNHANDLED_EXCEPTION = 0x2000, 0x400
_UNICODE_ENVIRONMENT, _EXTENDED_STARTUP_INFO = 0x400, 0x80000
_HANDLE_LIST, _JOB_LIST = 0x20002, 0x2000D
_CTRL_BREAK = 1
_TICKS_A_SECOND = 1e7
_LONGEST_FOLDER = 258
"""The most that a process may have as its current folder, even where long paths are on."""


class Job:
    def __init__(self) -> None:
        self._handle: int = _kernel.CreateJobObject(None, None)
        self.process = self.pid = 0
        """The command's handle, and its id."""
        limits = _kernel.JobLimits()
        # With the second, a crash opens no dialogue that would wait for a click.
        limits.basic.flags = _KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION
        _kernel.SetInformationJobObject(self._handle, limits.NUMBER, byref(limits), sizeof(limits))

    def start(self, start: Start, folder: str, streams: Sequence[int]) -> None:
        """The command is in the job from its first moment, and inherits only the three handles."""
        info, made = _kernel.StartupInfo(), _kernel.ProcessInformation()
        info.size, info.flags = sizeof(info), _winapi.STARTF_USESTDHANDLES
        info.stdin, info.stdout, info.stderr = streams
        for stream in streams:
            os.set_handle_inheritable(stream, True)
        # In a group of its own it does not get the user's Ctrl-C, and can be sent a Ctrl-Break.
        flags = _winapi.CREATE_NEW_PROCESS_GROUP | _UNICODE_ENVIRONMENT | _EXTENDED_STARTUP_INFO
        lists = {_HANDLE_LIST: [*{*streams}], _JOB_LIST: [self._handle]}
        with _attributes(lists) as info.attributes:
            _kernel.CreateProcess(
                start.program,
                ctypes.create_unicode_buffer(start.line),
                None,
                None,
                True,
                flags,
                _block(start.environment),
                _as_current_folder(folder),
                byref(info),
                byref(made),
            )
        _winapi.CloseHandle(made.thread)
        self.process, self.pid = made.process, made.process_id

    def _ask(self, facts: _Facts) -> _Facts:
        _kernel.QueryInformationJobObject(
            self._handle, facts.NUMBER, byref(facts), sizeof(facts), None
        )
        return facts

    def has_exited(self) -> bool:
        """Of the command itself."""
        return _winapi.WaitForSingleObject(self.process, 0) == _winapi.WAIT_OBJECT_0

    def is_empty(self) -> bool:
        return not self._ask(_kernel.JobAccounts()).active_processes

    def members(self) -> list[int]:
        listing = self._ask(_kernel.JobMembers())
        return list(listing.ids[: listing.listed])

    def peak_bytes(self) -> int:
        """Of the largest process. Wine keeps no figures for a job, but has the command's own."""
        own = _kernel.MemoryCounters()
        with contextlib.suppress(OSError):
            _kernel.GetProcessMemoryInfo(self.process, byref(own), sizeof(own))
        return int(max(self._ask(_kernel.JobLimits()).peak_of_a_process, own.peak_working_set))

    def cpu_seconds(self) -> float:
        """Of all its processes so far."""
        accounts = self._ask(_kernel.JobAccounts())
        created, exited, kernel, user = (ctypes.c_uint64() for _ in range(4))
        _kernel.GetProcessTimes(self.process, *map(byref, (created, exited, kernel, user)))
        ticks: int = max(accounts.user_time + accounts.kernel_time, user.value + kernel.value)
        return ticks / _TICKS_A_SECOND

    def send_break(self) -> bool:
        """False if it cannot be done, as when the runner has no console."""
        # Sent to a group that is gone, it could reach every process on the console.
        if self.has_exited():
            return False
        try:
            _kernel.GenerateConsoleCtrlEvent(_CTRL_BREAK, self.pid)
        except OSError:
            return False
        return True

    def kill(self, exit_code: int) -> None:
        _kernel.TerminateJobObject(self._handle, exit_code)

    def close(self) -> None:
        _winapi.CloseHandle(self._handle)
        if self.process:
            _winapi.CloseHandle(self.process)


@contextlib.contextmanager
def _attributes(lists: Mapping[int, Sequence[int]]) -> Iterator[int]:
    """The address of an attribute list, in which each value is a list of handles."""
    size = ctypes.c_size_t()
    with contextlib.suppress(OSError):  # It fails, and tells the size that it needs.
        _kernel.InitializeProcThreadAttributeList(None, len(lists), 0, byref(size))
    buffer = ctypes.create_string_buffer(size.value)
    _kernel.InitializeProcThreadAttributeList(buffer, len(lists), 0, byref(size))
    values = {key: (HANDLE * len(handles))(*handles) for key, handles in lists.items()}
    try:
        for key, value in values.items():
            _kernel.UpdateProcThreadAttribute(buffer, 0, key, value, sizeof(value), None, None)
        yield ctypes.addressof(buffer)
    finally:
        _kernel.DeleteProcThreadAttributeList(buffer)


def _block(environment: Mapping[str, str]) -> bytes:
    entries = [f"{name}={environment[name]}" for name in sorted(environment, key=str.upper)]
    if any("\0" in entry for entry in entries):
        raise ValueError("embedded null byte")
    return "\0".join([*entries, "", ""]).encode("utf-16-le", "surrogatepass")


def _as_current_folder(folder: str) -> str:
    if not os.path.isdir(folder):
        os.listdir(folder)  # It raises the error, with the folder's name.
    if len(folder) <= _LONGEST_FOLDER:
        return folder
    short = ctypes.create_unicode_buffer(len(folder) + 16)
    _kernel.GetShortPathName(str(files.of_any_length(Path(folder))), short, len(short))
    if len(name := files.in_usual_form(short.value)) > _LONGEST_FOLDER:
        raise ValueError(
            f"Windows starts no program in a folder whose path has over {_LONGEST_FOLDER}"
            f" characters: {folder}"
        )
    return name
