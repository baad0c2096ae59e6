"""The functions and structures of kernel32 that Python's own `_winapi` lacks."""

import ctypes
from collections.abc import Callable
from ctypes import c_int64, c_size_t, c_uint64, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPWSTR, UINT, WORD
from typing import Any

_library = ctypes.WinDLL("kernel32", use_last_error=True)


def _checked(result: Any, *_: Any) -> Any:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def _function(name: str, result: type, *arguments: type) -> Callable[..., Any]:
    """It raises OSError if it fails."""
    function = _library[name]
    function.restype, function.argtypes, function.errcheck = result, arguments, _checked
    return function


CreateEvent = _function("CreateEventW", HANDLE, c_void_p, BOOL, BOOL, LPCWSTR)
SetEvent = _function("SetEvent", BOOL, HANDLE)
CreateJobObject = _function("CreateJobObjectW", HANDLE, c_void_p, LPCWSTR)
SetInformationJobObject = _function("SetInformationJobObject", BOOL, HANDLE, UINT, c_void_p, DWORD)
QueryInformationJobObject = _function(
    "QueryInformationJobObject", BOOL, HANDLE, UINT, c_void_p, DWORD, c_void_p
)
TerminateJobObject = _function("TerminateJobObject", BOOL, HANDLE, UINT)
InitializeProcThreadAttributeList = _function(
    "InitializeProcThreadAttributeList", BOOL, c_void_p, DWORD, DWORD, c_void_p
)
UpdateProcThreadAttribute = _function(
    "UpdateProcThreadAttribute",
    BOOL,
    *(c_void_p, DWORD, c_size_t, c_void_p, c_size_t, c_void_p, c_void_p),
)
DeleteProcThreadAttributeList = _library["DeleteProcThreadAttributeList"]
CreateProcess = _function(
    "CreateProcessW",
    BOOL,
    *(LPCWSTR, LPWSTR, c_void_p, c_void_p, BOOL, DWORD, c_void_p, LPCWSTR, c_void_p, c_void_p),
)
GetProcessTimes = _function("GetProcessTimes", BOOL, HANDLE, *[c_void_p] * 4)
GetProcessMemoryInfo = _function("K32GetProcessMemoryInfo", BOOL, HANDLE, c_void_p, DWORD)
GenerateConsoleCtrlEvent = _function("GenerateConsoleCtrlEvent", BOOL, DWORD, DWORD)
CreateToolhelp32Snapshot = _function("CreateToolhelp32Snapshot", HANDLE, DWORD, DWORD)
Process32First = _function("Process32FirstW", BOOL, HANDLE, c_void_p)
Process32Next = _function("Process32NextW", BOOL, HANDLE, c_void_p)
GetShortPathName = _function("GetShortPathNameW", DWORD, LPCWSTR, LPWSTR, DWORD)
LockFileEx = _function("LockFileEx", BOOL, HANDLE, DWORD, DWORD, DWORD, DWORD, c_void_p)
UnlockFileEx = _function("UnlockFileEx", BOOL, HANDLE, DWORD, DWORD, DWORD, c_void_p)


def _fields(kind: type, names: str) -> list[tuple[str, type]]:
    return [(name, kind) for name in names.split()]


class StartupInfo(ctypes.Structure):
    """STARTUPINFOEXW."""

    _fields_ = (
        ("size", DWORD),
        *_fields(LPWSTR, "reserved desktop title"),
        *_fields(DWORD, "x y width height columns rows fill flags"),
        *_fields(WORD, "show reserved_size"),
        ("reserved_bytes", c_void_p),
        *_fields(HANDLE, "stdin stdout stderr"),
        ("attributes", c_void_p),
    )


class ProcessInformation(ctypes.Structure):
    _fields_ = (*_fields(HANDLE, "process thread"), *_fields(DWORD, "process_id thread_id"))


class ProcessEntry(ctypes.Structure):
    """PROCESSENTRY32W."""

    _fields_ = (
        *_fields(DWORD, "size usage pid"),
        ("heap", c_size_t),
        *_fields(DWORD, "module threads parent priority flags"),
        ("program", ctypes.c_wchar * 260),
    )


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        *_fields(c_int64, "process_time job_time"),
        ("flags", DWORD),
        *_fields(c_size_t, "least_working_set most_working_set"),
        ("most_processes", DWORD),
        ("affinity", c_size_t),
        *_fields(DWORD, "priority scheduling"),
    )


class JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    NUMBER = 9
    _fields_ = (
        ("basic", _BasicLimits),
        ("transfers", c_uint64 * 6),
        *_fields(c_size_t, "process_memory job_memory peak_of_a_process peak_of_the_job"),
    )


class JobAccounts(ctypes.Structure):
    """JOBOBJECT_BASIC_ACCOUNTING_INFORMATION. Times are in units of 100 ns."""

    NUMBER = 1
    _fields_ = (
        *_fields(c_int64, "user_time kernel_time period_user_time period_kernel_time"),
        *_fields(DWORD, "page_faults processes active_processes terminated_processes"),
    )


class JobMembers(ctypes.Structure):
    """JOBOBJECT_BASIC_PROCESS_ID_LIST."""

    NUMBER = 3
    _fields_ = (*_fields(DWORD, "assigned listed"), ("ids", c_size_t * 4096))


class MemoryCounters(ctypes.Structure):
    """PROCESS_MEMORY_COUNTERS."""

    _fields_ = (
        *_fields(DWORD, "size page_faults"),
        ("peak_working_set", c_size_t),
        ("others", c_size_t * 7),
    )


class Overlapped(ctypes.Structure):
    _fields_ = (
        *_fields(c_size_t, "status count"),
        *_fields(DWORD, "offset offset_high"),
        ("event", HANDLE),
    )
