"""Time limits for the Python code and the regular expressions of a symtest run.

Nearly every run needs `deadline`, so it costs one module. `Regex` is imported on first use.
"""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING, Any

from symtest import Cancelled, Context, Failed, Session, Status
from symtest_processes.interrupts import NEVER, Interruptible, Overdue, this_thread

if TYPE_CHECKING:
    from ._regex import Regex
else:

    def __getattr__(name):
        if name != "Regex":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ._regex import Regex

        return Regex


__all__ = ["Regex", "deadline", "extend"]

_TICK_SECONDS = 0.02
_REPEAT_SECONDS = 0.5
"""Between interruptions of a block that swallowed one, or is slow to clean up."""
_IMPORT_SECONDS = 5
"""How long an import may delay an interruption. Many modules cannot be imported a second time."""

_innermost: dict[Interruptible, _Block] = {}


def deadline(context: Context, seconds: float | None, what: str) -> _Block:
    """For a `with` statement: raises Failed when time is up, and Cancelled when the run stops."""
    return _Block(context.session, seconds, what)


def extend(seconds: float) -> None:
    """Give every deadline that this thread is under so much more time."""
    if block := _innermost.get(thread := this_thread()):
        thread.due_at += seconds
    while block:
        block.due_at += seconds
        block.outer_due_at += seconds
        block = block.outer


def inside_deadline() -> bool:
    return this_thread() in _innermost


class _Block:
    def __init__(self, session: Session, seconds: float | None, what: str) -> None:
        self.session = session
        self.seconds = seconds
        self.what = what
        self.thread = this_thread()
        self.entered = False
        self.interrupted_at = -NEVER

    def __enter__(self) -> None:
        if self.session.cancelled.is_set():
            raise Cancelled
        self.session.shared(_Watchdog, lambda: _Watchdog(self.session)).ensure_running()
        self.outer = _innermost.get(self.thread)
        self.outer_due_at = self.thread.due_at
        own = NEVER if self.seconds is None else time.monotonic() + self.seconds
        self.due_at = min(own, self.outer_due_at)
        # No call may follow: Python could deliver an interruption there, and skip __exit__.
        self.entered = True
        self.thread.due_at = self.due_at
        _innermost[self.thread] = self

    @property
    def __exit__(self) -> Callable[[Any, Any, Any], None]:
        # An ordinary method can be interrupted on entry, before its first `try`. A generator
        # resumes inside one. `min` is only a way to send it the three arguments with no Python
        # function in between.
        next(leaving := self._leave())
        return partial(min, key=leaving.send)

    def _leave(self) -> Generator[int, Any, None]:
        error: BaseException | None = None
        try:
            try:
                yield 0  # Takes the type of the block's exception.
                error = yield 0
            finally:
                if self.entered:
                    self.thread.due_at = self.outer_due_at
                    if self.outer:
                        _innermost[self.thread] = self.outer
                    else:
                        del _innermost[self.thread]
                    self.thread.settle()
        except Overdue as late:
            error = late
        self._conclude(error)
        yield 0  # Takes the traceback.
        yield 0

    def _conclude(self, error: BaseException | None) -> None:
        """Raise what the block must raise, if anything."""
        interrupted = self.interrupted_at > -NEVER
        # An error that follows an interruption is most likely its consequence.
        consequence = interrupted and isinstance(error, Exception)
        if error is not None and not consequence and not isinstance(error, Overdue):
            raise error
        if interrupted and self.session.cancelled.is_set():
            raise Cancelled
        if (now := time.monotonic()) >= self.outer_due_at:
            raise Overdue
        if now >= self.due_at:
            message = f"{self.what} timed out after {self.seconds:g} s"
            raise Failed(message, kind="timeout", status=Status.TIMEOUT) from None
        if error is not None:
            raise error

    def interrupt_if_due(self) -> None:
        now = time.monotonic()
        cancelled = self.session.cancelled.is_set()
        if (now < self.due_at and not cancelled) or now < self.interrupted_at + _REPEAT_SECONDS:
            return
        if not cancelled and now < self.due_at + _IMPORT_SECONDS and _is_importing(self.thread):
            return
        self.thread.interrupt(Cancelled if cancelled else Overdue, self._claim)

    def _claim(self) -> bool:
        if _innermost.get(self.thread) is not self:
            return False
        self.interrupted_at = time.monotonic()
        return True


def _is_importing(thread: Interruptible) -> bool:
    frame = sys._current_frames().get(thread.ident)
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


class _Watchdog:
    """A session's one thread. It polls, so that entering a block need not wake it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._running = False
        self._starting = threading.Lock()

    def ensure_running(self) -> None:
        # A late cleanup may enter a block after the thread was stopped.
        with self._starting:
            if not self._running:
                stopped = threading.Event()
                threading.Thread(target=self._watch, args=(stopped,), daemon=True).start()
                self._running = True
                self._session.defer(partial(self._stop, stopped))

    def _stop(self, stopped: threading.Event) -> None:
        self._running = False
        stopped.set()

    def _watch(self, stopped: threading.Event) -> None:
        while not stopped.wait(_TICK_SECONDS):
            for block in _innermost.copy().values():
                block.interrupt_if_due()
