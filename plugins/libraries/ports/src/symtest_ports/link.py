"""The `link` fixture and the `link` action."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from symtest import (
    Action,
    Call,
    Context,
    Fixture,
    FixtureSpec,
    Resource,
    Session,
    SymtestError,
    configure,
    unknown,
)
from symtest_documents import duration
from symtest_system import need_linux

from ._ports import Ports
from ._wire import Wire

_USAGE = "usage: link NAME down | up | set [loss=PERCENT] [delay=DURATION]"


@dataclass(frozen=True, kw_only=True)
class LinkFixture(Fixture):
    offers = ()

    ends: tuple[str, ...]
    """Each is FIXTURE:PORT."""
    delay: str = "0s"
    loss: str = "0%"
    seed: int = 0

    def __post_init__(self) -> None:
        if len(set(self.addresses())) < max(len(self.ends), 2):
            raise SymtestError("option 'ends': expected two or more different ports")
        for key, read in _SETTINGS.items():
            try:
                read(getattr(self, key))
            except SymtestError as error:
                raise SymtestError(f"option {key!r}: {error}") from None

    @classmethod
    def fixtures_needed(cls, config: Mapping[str, Any]) -> list[str]:
        return [fixture for fixture, _ in configure(cls, config).addresses()]

    def addresses(self) -> list[tuple[str, int]]:
        addresses = []
        for end in self.ends:
            if not (match := re.fullmatch(r"\s*(.+?)\s*:\s*([0-9]{1,9})\s*", end)):
                raise SymtestError(f"option 'ends': expected FIXTURE:PORT, not {end!r}")
            addresses.append((match[1], int(match[2])))
        return addresses

    def start(self, name: str, context: Context) -> Resource:
        need_linux("a link between packet ports")
        return _Cabling(name, self)


@dataclass
class _Cabling(Resource):
    """Each test gets a wire of its own, whatever the fixture's scope."""

    name: str
    settings: LinkFixture

    def enter(self, context: Context) -> None:
        link = self.settings
        ends = [context.resource(name, Ports).port(port) for name, port in link.addresses()]
        context.resources[self.name] = Wire(
            ends, delay=duration(link.delay), loss=_loss(link.loss), seed=link.seed
        )


def linked_ports(fixture: str, specs: Iterable[FixtureSpec], session: Session) -> set[int]:
    """The numbers of a fixture's ports that are ends of these links."""
    return {
        port
        for spec in specs
        if spec.type == "link" and session.plugins.find(Fixture, spec.type) is LinkFixture
        for name, port in configure(LinkFixture, spec.config).addresses()
        if name == fixture
    }


class LinkAction(Action):
    """Pulls a link, plugs it in again, or changes its loss and delay."""

    prints = False

    def validate(self, call: Call, session: Session) -> None:
        if not any("$" in arg for arg in call.args):
            _changes(call.args)

    def run(self, context: Context, call: Call) -> None:
        changes = _changes(call.args)
        wire = context.resource(call.args[0], Wire)
        if changes:
            wire.set(**changes)
        elif call.args[1] == "down":
            wire.down()
        else:
            wire.up()


def _changes(args: tuple[str, ...]) -> dict[str, float]:
    """What `set` sets; nothing for `down` and `up`."""
    if args[1:] in (("down",), ("up",)):
        return {}
    if len(args) < 3 or args[1] != "set":
        raise SymtestError(_USAGE)
    changes = {}
    for word in args[2:]:
        key, has_value, text = word.partition("=")
        if not has_value or key in changes:
            raise SymtestError(_USAGE)
        if key not in _SETTINGS:
            raise SymtestError(unknown("link setting", key, _SETTINGS))
        changes[key] = _SETTINGS[key](text)
    return changes


def _loss(text: str) -> float:
    # A bare 0.1 could be a share or a percentage.
    match = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) *%|0", text.strip())
    if not match or (percent := float(match[1] or 0)) > 100:
        raise SymtestError(f"expected a loss from 0% to 100%, with the % sign, not {text!r}")
    return percent / 100


_SETTINGS = {"delay": duration, "loss": _loss}
