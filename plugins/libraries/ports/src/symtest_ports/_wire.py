"""A cable between two ports, or a hub between more."""

from __future__ import annotations

import random
import threading
import time
from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from symtest import Resource, SymtestError

from ._port import Port

_MAX_BYTES_IN_FLIGHT = 64 * 2**20


class _InFlight(NamedTuple):
    sent_at: float
    due: float
    source: Port
    frame: bytes


class Wire(Resource):
    """Carries each frame that a device sends to all the other ends, for as long as they live.

    `delay` is in seconds, each way. `loss` is the share of frames that are dropped, from 0 to 1.
    """

    def __init__(
        self, ends: Sequence[Port], *, delay: float = 0, loss: float = 0, seed: int = 0
    ) -> None:
        _check_ends(ends)
        self.ends = tuple(ends)
        ends[0].relate(ends)
        self._is_up = True
        self._delay = self._loss = 0.0
        self._in_flight: deque[_InFlight] = deque()
        self._bytes_in_flight = 0
        self._has_courier = False
        self._change = threading.Condition()
        self.set(delay=delay, loss=loss)
        for index, port in enumerate(ends):
            # Each end has its own dice, so that what it loses does not depend on the others.
            port.forward = partial(self._carry, port, random.Random(f"{seed} {index}"))

    def set(self, *, delay: float | None = None, loss: float | None = None) -> None:
        are_numbers = all(isinstance(each, int | float | None) for each in (delay, loss))
        if not (are_numbers and 0 <= (loss or 0) <= 1 and (delay or 0) >= 0):
            raise SymtestError("a link's loss is a number from 0 to 1, and its delay is in seconds")
        with self._change:
            self._delay = self._delay if delay is None else delay
            self._loss = self._loss if loss is None else loss

    def down(self) -> None:
        """Pull the cable. Delayed frames are lost with it."""
        with self._change:
            self._is_up = False
            self._in_flight.clear()
            self._bytes_in_flight = 0
            self._change.notify_all()
        self._show_carrier()

    def up(self) -> None:
        self._is_up = True
        self._show_carrier()

    def _show_carrier(self) -> None:
        for port in self.ends:
            port.has_carrier = self._is_up
            port.on_carrier()

    def _carry(self, source: Port, dice: random.Random, frame: bytes) -> None:
        with self._change:
            if not self._is_up or (self._loss and dice.random() < self._loss):
                return
            now = time.monotonic()
            # Frames keep their order, even when the delay has just been shortened.
            if not self._delay and not self._in_flight:
                self._spread(_InFlight(now, now, source, frame))
            elif self._bytes_in_flight < _MAX_BYTES_IN_FLIGHT:
                self._in_flight.append(_InFlight(now, now + self._delay, source, frame))
                self._bytes_in_flight += len(frame)
                if not self._has_courier:
                    self._has_courier = True
                    threading.Thread(target=self._deliver_when_due, daemon=True).start()

    def _deliver_when_due(self) -> None:
        with self._change:
            while self._in_flight:
                if (early := self._in_flight[0].due - time.monotonic()) > 0:
                    self._change.wait(early)
                else:
                    self._bytes_in_flight -= len(self._in_flight[0].frame)
                    self._spread(self._in_flight.popleft())
            self._has_courier = False

    def _spread(self, flight: _InFlight) -> None:
        for port in self.ends:
            # A machine that has been restored meanwhile neither sent this frame nor awaits it.
            is_stale = flight.sent_at < max(port.fresh_since, flight.source.fresh_since)
            if port is not flight.source and not is_stale:
                port.deliver(flight.frame)


def _check_ends(ends: Sequence[Port]) -> None:
    if len(ends) < 2:
        raise SymtestError("a link needs two ends or more")
    for index, port in enumerate(ends):
        if port.forward or port in ends[:index]:
            raise SymtestError(
                f"port {port.name} is linked twice; a hub lists all its ends at once"
            )
        for other in ends[:index]:
            if port.mac and port.mac == other.mac:
                raise SymtestError(
                    f"ports {other.name} and {port.name} both have the address {port.mac};"
                    " give them different 'macs'"
                )
