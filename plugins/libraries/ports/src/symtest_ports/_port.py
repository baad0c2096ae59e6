from __future__ import annotations

import select
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from symtest import Cancelled, Context, Failed, Resource, Status, SymtestError

from ._links import MAX_FRAME, Link
from ._pcap import pcap_bytes

MAX_UNREAD_BYTES = 256 * 2**20
_REMEMBERED_FRAMES = 10_000
_SEND_SECONDS = 10
_POLL_SECONDS = 0.05


class Frame(NamedTuple):
    data: bytes
    time: float


class Port:
    """One end of a wire. It is read at all times, since a full socket would freeze the sender."""

    def __init__(
        self, name: str, mac: str | None = None, cancelled: threading.Event | None = None
    ) -> None:
        self.name = name
        self.mac = mac
        """Of the device at the other end, if known."""
        self.history: deque[Frame] = deque(maxlen=_REMEMBERED_FRAMES)
        """The latest frames in both directions."""
        self._cancelled = cancelled or threading.Event()
        self._unread: deque[Frame] = deque()
        self._unread_bytes = 0
        self._news = threading.Condition(threading.RLock())
        self._trouble = "it is not connected"
        self._disconnect: Callable[[], None] = lambda: None

    def attach(self, link: Link) -> None:
        """Use this link from now on, with nothing left over from the one before."""
        self.close()
        link.connection.setblocking(False)
        self._link, self._trouble = link, ""
        self._unread.clear()
        self._unread_bytes = 0
        wake, woken = socket.socketpair()
        reader = threading.Thread(target=self._follow, args=(woken,), daemon=True)
        reader.start()

        def disconnect() -> None:
            wake.close()
            reader.join()
            woken.close()
            link.connection.close()

        self._disconnect = disconnect

    def close(self) -> None:
        with self._news:
            self._trouble = self._trouble or "it is closed"
        self._disconnect()

    def send(self, frame: bytes) -> None:
        if not 0 < len(frame) <= MAX_FRAME:
            raise SymtestError(f"a frame has 1 to {MAX_FRAME:,} bytes, not {len(frame):,}")
        self._check()
        self.history.append(Frame(frame, time.time()))
        rest = memoryview(self._link.encode(frame))
        while rest:
            try:
                rest = rest[self._link.connection.send(rest) :]
            except BlockingIOError:
                poller = select.poll()
                poller.register(self._link.connection, select.POLLOUT)
                if not poller.poll(_SEND_SECONDS * 1000):
                    raise self._down(f"nothing read from it for {_SEND_SECONDS} s") from None
            except OSError as error:
                raise self._down(error.strerror or str(error)) from None

    def receive(
        self,
        seconds: float,
        wanted: Callable[[bytes], object] = lambda frame: True,
        count: int | None = None,
    ) -> list[Frame]:
        """Take the wanted frames that are unread or arrive in time, and stop early at `count`.

        Other frames stay unread. A link that is down is a failure, never silence.
        """
        deadline = time.monotonic() + seconds
        taken: list[Frame] = []
        passed: list[Frame] = []
        try:
            while len(taken) != count and (frame := self._next(deadline)):
                (taken if wanted(frame.data) else passed).append(frame)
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
            self._unread.clear()
            self._unread_bytes = 0

    def _next(self, deadline: float) -> Frame | None:
        with self._news:
            while not self._cancelled.is_set():
                left = deadline - time.monotonic()
                if self._unread:
                    # Steady traffic must not keep the window open.
                    in_time = self._unread[0].time <= time.time() + left + _POLL_SECONDS
                    return self._unread.popleft() if in_time else None
                self._check()
                if left > 0:
                    self._news.wait(min(left, _POLL_SECONDS))
                elif not self._pump():
                    self._check()
                    return None
        raise Cancelled

    def _follow(self, woken: socket.socket) -> None:
        poller = select.poll()
        poller.register(woken, select.POLLIN)
        poller.register(self._link.connection, select.POLLIN)
        while not self._trouble:
            poller.poll()
            with self._news:
                self._pump()

    def _pump(self) -> bool:
        """Call it with the lock held. Says whether any frame is unread."""
        try:
            for data in () if self._trouble else self._link.read():
                self._unread.append(frame := Frame(data, time.time()))
                self.history.append(frame)
                self._unread_bytes += len(data)
                if self._unread_bytes > MAX_UNREAD_BYTES:
                    raise OSError(f"over {MAX_UNREAD_BYTES >> 20} MiB of frames are unread")
        except BlockingIOError:
            pass
        except OSError as error:
            self._trouble = error.strerror or str(error)
        self._news.notify_all()
        return bool(self._unread)

    def _check(self) -> None:
        if self._trouble:
            raise self._down(self._trouble)

    def _down(self, cause: str) -> Failed:
        return Failed(f"port {self.name} is down: {cause}", status=Status.ERROR)


class Ports(Resource):
    """A resource with packet ports. Subclass it, and the packet action can use yours."""

    name: str
    ports: Sequence[Port]

    def port(self, index: int) -> Port:
        if not 0 <= index < len(self.ports):
            valid = f"its last is {len(self.ports) - 1}" if self.ports else "it has none"
            raise SymtestError(f"{self.name} has no port {index}; {valid}")
        return self.ports[index]

    def explain(self, context: Context) -> None:
        for index, port in enumerate(self.ports):
            if port.history:
                capture = pcap_bytes(port.history.copy())
                context.attach(f"{self.name}-{index}.pcap", capture, "application/vnd.tcpdump.pcap")
