"""What a target is, and what it hands to the campaign."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

FORMATS = ("cases", "btest", "txtar")
"""Those that have filters and comparators."""

Writer = Callable[[Path, Any], Path]
"""Writes a test into an empty folder, with a program that gives this result. Returns the spec."""


@dataclass
class Sample:
    """A test, the result that passes it, and changed results by the name of the change."""

    write: Writer
    original: Any
    significant: dict[str, Any]
    free: dict[str, Any] = field(default_factory=dict)


class Target(NamedTuple):
    name: str
    draw: Callable[[Random, str], Sample]
    forms: tuple[str, ...]
    """Each is a format, or FORMAT:VARIANT where a format can spell the check in several ways."""
    every: int
    """A costly target takes part in only one round of so many."""

    @property
    def family(self) -> str:
        """The module that defines it."""
        return getattr(self.draw, "func", self.draw).__module__.rpartition(".")[2]


TARGETS: dict[str, Target] = {}


def target(name, forms=FORMATS, every=1):
    """Registers a function that draws a sample. A plugin's targets are NAME and NAME-OPTION."""

    def register(draw):
        assert name not in TARGETS, f"two targets are named {name}"
        TARGETS[name] = Target(name, draw, forms, every)
        return draw

    return register
