"""Interrupting a thread from outside, but never while it talks to a keeper.

`symtest-deadlines` decides when. An exception that arrived halfway through a message would break
the keeper, so this package's functions are `sheltered`, and their waits watch the time themselves.
"""

from __future__ import annotations

import functools
import threading
import time
from collections.abc import Callable
from typing import ParamSpec, TypeVar

_P = ParamSpec("_P")
_T = TypeVar("_T")
NEVER = float("inf")


class Overdue(BaseException):
    """The thread's time is up. Not an Exception, so that no plugin swallows it by accident."""


class Interruptible:
    """One thread's state."""

    def __init__(self) -> None:
        self.ident = threading.get_ident()
        self.due_at = NEVER
        """The monotonic time at which its waits raise Overdue."""
        self.sheltered = False
        self._lock = threading.Lock()

    def interrupt(self, error: type[BaseException], still_wanted: Callable[[], bool]) -> bool:
        """From another thread: raise the error in this one. False if that may not be done now."""
        import ctypes

        with self._lock:
            if self.sheltered or not still_wanted():
                return False
            ident = ctypes.c_ulong(self.ident)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(error))
            return True

    def settle(self) -> None:
        """If an interruption is on its way, raise it here and not later."""
        with self._lock:
            _take_delivery()

    def check_time(self) -> None:
        if time.monotonic() >= self.due_at:
            raise Overdue

    def call(self, work: Callable[[], _T], *, sheltered: bool) -> _T:
        before = self.sheltered
        try:
            self.sheltered = sheltered
            self.settle()
            return work()
        finally:
            self.sheltered = before
            self.settle()


def _take_delivery() -> None:
    """Python looks for a pending exception whenever it enters a function."""


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.state = Interruptible()


_local = _PerThread()


def this_thread() -> Interruptible:
    return _local.state


def sheltered(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """No interruption arrives while the decorated function runs."""

    @functools.wraps(function)
    def in_shelter(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        if (thread := _local.state).sheltered:
            return function(*args, **kwargs)
        return thread.call(lambda: function(*args, **kwargs), sheltered=True)

    return in_shelter
