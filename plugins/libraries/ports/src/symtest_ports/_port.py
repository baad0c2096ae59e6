from __future__ import annotations

import contextlib
import select
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

from symtest import Cancelled, Failed, Status, SymtestError

from ._links import MAX_FRAME, Link, has_unread_output
from ._neighbors import Neighbors
from ._outbox import Outbox

MAX_UNREAD_BYTES = 256 * 2**20
_MAX_WAITING_BYTES = 4 * 2**20
_REMEMBERED_FRAMES = 10_000
_SEND_SECONDS = 10
_POLL_SECONDS = 0.05
_READING_POLL_SECONDS = 0.002


class Frame(NamedTuple):
    data: bytes
    time: float


class Port:
    """One end of a wire. It is read at all times, since a full socket would freeze the sender."""

    def __init__(
        self,
        name: str,
        mac: str | None = None,
        cancelled: threading.Event | None = None,
        *,
        neighbors: Iterable[str] = (),
    ) -> None:
        self.name = name
        self.mac = mac
        """Of the device at the other end, if known."""
        self.history: deque[Frame] = deque(maxlen=_REMEMBERED_FRAMES)
        """The latest frames in both directions."""
        self.has_carrier = True
        self.fresh_since = 0.0
        self.forward: Callable[[bytes], object] | None = None
        """Set by a wire. It gets each frame from the device, and must not block."""
        self.on_carrier: Callable[[], object] = lambda: None
        """Set by a fixture that can show `has_carrier` to its device."""
        self.confirm_alive: Callable[[], object] = lambda: None
        """Set by a fixture that can ask its device. It raises Failed if there is no answer."""
        self.neighbors = Neighbors(neighbors)
        self.related: list[Port] = [self]
        """The ports of the same device and of those linked to it, with this one."""
        self._has_sent = False
        self._cancelled = cancelled or threading.Event()
        self._unread: deque[Frame] = deque()
        self._unread_bytes = 0
        self._has_overflowed = False
        self._news = threading.Condition(threading.RLock())
        self._trouble = "it is not connected"
        self._disconnect: Callable[[], None] = lambda: None

    def attach(self, link: Link, *, afresh: bool = True) -> None:
        """Use this link from now on. `afresh` leaves nothing over from the one before."""
        self.close()
        link.connection.setblocking(False)
        self._link, self._outbox = link, (outbox := Outbox(link))
        wake, woken = socket.socketpair()
        wake.setblocking(False)
        self._wake = wake
        if afresh:
            self._forget_unread()
            self.neighbors.open_questions.clear()
            self.fresh_since = time.monotonic()
        self._trouble = ""
        reader = threading.Thread(target=self._follow, args=(woken,), daemon=True)
        reader.start()

        def disconnect() -> None:
            wake.close()
            reader.join()
            woken.close()
            outbox.close()

        self._disconnect = disconnect

    def close(self, cause: str | None = None) -> None:
        """`cause` is what a later use of the port is told."""
        with self._news:
            self._trouble = cause or self._trouble or "it is closed"
        self._disconnect()

    def send(self, frame: bytes) -> None:
        if not 0 < len(frame) <= MAX_FRAME:
            raise SymtestError(f"a frame has 1 to {MAX_FRAME:,} bytes, not {len(frame):,}")
        self._check()
        self._enqueue(frame)
        self._has_sent = True
        try:
            while not self._outbox.flush():
                poller = select.poll()
                poller.register(self._link.connection, select.POLLOUT)
                if not poller.poll(_SEND_SECONDS * 1000):
                    raise self._down(f"nothing read from it for {_SEND_SECONDS} s")
        except OSError as error:
            raise self._down(error.strerror or str(error)) from None

    def relate(self, others: Iterable[Port]) -> None:
        """Note that a frame which is sent to one of these ports may come out of another."""
        members = (each for port in (self, *others) for each in port.related)
        related = list(dict.fromkeys(members))
        for port in related:
            port.related = related

    def await_device(self) -> bool:
        """Wait until the device has read what `send` gave it, and has had its turn to run.

        Returns False if it has stopped reading.
        """
        if not self._has_sent or self._trouble:
            return True
        self._has_sent = False
        deadline = time.monotonic() + _SEND_SECONDS
        while not self._trouble and has_unread_output(self._link.connection):
            if time.monotonic() >= deadline:
                return False
            if self._cancelled.wait(_READING_POLL_SECONDS):
                raise Cancelled
        # A test may crash one device on purpose, and then watch another.
        with contextlib.suppress(Failed):
            self.confirm_alive()
        return True

    def deliver(self, frame: bytes) -> None:
        """Send as a wire does: at once, and to nowhere if the device is gone or far behind."""
        if not self._trouble and self._outbox.size < _MAX_WAITING_BYTES:
            self._enqueue(frame)
            with contextlib.suppress(OSError):
                if not self._outbox.flush():
                    self._wake.send(b".")

    def receive(
        self,
        seconds: float,
        wanted: Callable[[bytes], object] = lambda frame: True,
        count: int | None = None,
        *,
        since: float = 0,
    ) -> list[Frame]:
        """Take the wanted frames that are unread or arrive in time, and stop early at `count`.

        Other frames stay unread, as do those from before the time `since`.
        A link that is down is a failure, never silence.
        """
        deadline = time.monotonic() + seconds
        taken: list[Frame] = []
        passed: list[Frame] = []
        try:
            while len(taken) != count and (frame := self._next(deadline)):
                (taken if frame.time >= since and wanted(frame.data) else passed).append(frame)
        finally:
            with self._news:
                self._unread.extendleft(reversed(passed))
                self._unread_bytes -= sum(len(frame.data) for frame in taken)
        return taken

    def unread(self) -> list[Frame]:
        with self._news:
            self._pump()
            return list(self._unread)

    def clear(self) -> None:
        """Forget the unread frames."""
        with self._news:
            self._pump()
            self._forget_unread()
            self.neighbors.forget_old_questions()

    def _forget_unread(self) -> None:
        self._unread.clear()
        self._unread_bytes, self._has_overflowed = 0, False

    def _enqueue(self, frame: bytes) -> None:
        self.history.append(Frame(frame, time.time()))
        self.neighbors.to_device(frame)
        self._outbox.add(frame)

    def _next(self, deadline: float) -> Frame | None:
        with self._news:
            while not self._cancelled.is_set():
                left = deadline - time.monotonic()
                if self._unread:
                    # Steady traffic must not keep the window open.
                    in_time = self._unread[0].time <= time.time() + left + _POLL_SECONDS
                    return self._unread.popleft() if in_time else None
                self._check_whole()
                if left > 0:
                    self._news.wait(min(left, _POLL_SECONDS))
                elif not self._pump():
                    self._check_whole()
                    return None
        raise Cancelled

    def _follow(self, woken: socket.socket) -> None:
        poller = select.poll()
        poller.register(woken, select.POLLIN)
        while not self._trouble:
            room = select.POLLOUT if self._outbox.size else 0
            poller.register(self._link.connection, select.POLLIN | room)
            if woken.fileno() in dict(poller.poll()):
                woken.recv(4096)
            with self._news:
                self._pump()
            if self._outbox.size:
                with contextlib.suppress(OSError):
                    self._outbox.flush()

    def _pump(self) -> bool:
        """Call it with the lock held. Says whether any frame is unread."""
        try:
            for data in () if self._trouble else self._link.read():
                self._take_in(Frame(data, time.time()))
        except BlockingIOError:
            pass
        except OSError as error:
            self._trouble = error.strerror or str(error)
        self._news.notify_all()
        return bool(self._unread)

    def _take_in(self, frame: Frame) -> None:
        self.history.append(frame)
        answer = self.neighbors.from_device(frame.data)
        if self.forward:
            self.forward(frame.data)
        if answer:
            self.deliver(answer)
        elif self._unread_bytes <= MAX_UNREAD_BYTES:
            self._unread.append(frame)
            self._unread_bytes += len(frame.data)
        elif self.forward:
            self._has_overflowed = True  # A busy link goes on working, though nobody watches it.
        else:
            raise OSError(f"over {MAX_UNREAD_BYTES >> 20} MiB of frames are unread")

    def _check(self) -> None:
        if self._trouble:
            raise self._down(self._trouble)

    def _check_whole(self) -> None:
        self._check()
        if self._has_overflowed:
            raise Failed(
                f"port {self.name} dropped frames, since over {MAX_UNREAD_BYTES >> 20} MiB were"
                " unread; clear it before you watch it",
                status=Status.ERROR,
            )

    def _down(self, cause: str) -> Failed:
        return Failed(f"port {self.name} is down: {cause}", status=Status.ERROR)
