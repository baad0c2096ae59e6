"""Our end of a named pipe. Unlike an anonymous one, it can be waited for beside other things."""

import _winapi
import contextlib
import msvcrt
import os
from typing import BinaryIO

_PIPES = "\\\\.\\pipe\\"
_OUTBOUND = 2
_OPEN_ALWAYS = 4
_SHARED_WITH_ALL = 7
_REJECT_REMOTE_CLIENTS = 8
_CHUNK = 1 << 16


def open_handle(path: str, *, writing: bool = False) -> int:
    """Unlike a file that Python opens, it can be removed meanwhile. One to write is created."""
    access = _winapi.GENERIC_WRITE if writing else _winapi.GENERIC_READ
    creation = _OPEN_ALWAYS if writing and not path.startswith(_PIPES) else _winapi.OPEN_EXISTING
    try:
        return _winapi.CreateFile(path, access, _SHARED_WITH_ALL, 0, creation, 0, 0)
    except OSError as error:
        error.filename = path
        raise


def open_to_append(path: str) -> BinaryIO:
    return open(msvcrt.open_osfhandle(open_handle(path, writing=True), os.O_APPEND), "ab")


class Stream:
    """It has at most one read or write under way."""

    def __init__(self, *, inbound: bool) -> None:
        self.path = f"{_PIPES}symtest-{os.urandom(16).hex()}"
        access = _winapi.PIPE_ACCESS_INBOUND if inbound else _OUTBOUND
        flags = access | _winapi.FILE_FLAG_OVERLAPPED | _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
        self._handle = _winapi.CreateNamedPipe(
            self.path, flags, _REJECT_REMOTE_CLIENTS, 1, _CHUNK, _CHUNK, 0, 0
        )
        self._connecting: _winapi.Overlapped | None = _winapi.ConnectNamedPipe(self._handle, True)
        self._transfer: _winapi.Overlapped | None = None

    @property
    def event(self) -> int | None:
        """It is set when what is under way is done."""
        pending = self._connecting or self._transfer
        return pending.event if pending else None

    def wait(self, seconds: float) -> bool:
        event = self.event
        return not event or _winapi.WaitForSingleObject(event, int(seconds * 1000)) == 0

    def _is_connected(self) -> bool:
        if self._connecting and self.wait(0):
            self._connecting = None
        return not self._connecting

    def read(self) -> bytes | None:
        """None if nothing has come, and empty at the end. It does not wait."""
        if not self._is_connected():
            return None
        try:
            while True:
                self._transfer = self._transfer or _winapi.ReadFile(self._handle, _CHUNK, True)[0]
                if not self.wait(0):
                    return None
                done, self._transfer = self._transfer, None
                done.GetOverlappedResult(True)
                if data := done.getbuffer():  # A write of no bytes is not the end.
                    return data
        except BrokenPipeError:
            return b""

    def write(self, data: bytes | bytearray | memoryview) -> int:
        """How many bytes have gone. Offer the rest again. Raises OSError if the reader is gone."""
        if not self._is_connected():
            return 0
        if not self._transfer:
            self._transfer = _winapi.WriteFile(self._handle, bytes(data[:_CHUNK]), True)[0]
        if not self.wait(0):
            return 0
        done, self._transfer = self._transfer, None
        return done.GetOverlappedResult(True)[0]

    def close(self) -> None:
        for pending in filter(None, (self._connecting, self._transfer)):
            with contextlib.suppress(OSError):
                pending.cancel()
                pending.GetOverlappedResult(True)
        self._connecting = self._transfer = None
        if self._handle:
            _winapi.CloseHandle(self._handle)
            self._handle = 0
