"""Digests of all that decides a test's verdict, apart from files."""

import contextlib
import dataclasses
import hashlib
import os
import re
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from symtest import Case, Location, Session, Template
from symtest_flags import Facts, Flags, Settings

_OF_THE_SHELL = ("_", "OLDPWD", "SHLVL")
"""A shell keeps these for itself, and they differ from one command to the next."""


class Fingerprint(NamedTuple):
    spec: str
    environment: str
    versions: str
    company: str = ""
    """Of the earlier tests that may alter its shared fixtures."""

    def difference(self, earlier: "Fingerprint") -> str | None:
        causes = (
            "its spec, settings or variables",
            "its environment",
            "symtest or its options",
            "the tests before it that use its fixtures",
        )
        changed = (
            cause for cause, new, old in zip(causes, self, earlier, strict=True) if new != old
        )
        return next((f"{cause} changed" for cause in changed), None)


class Fingerprints:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._versions = digest(_versions(session))
        self._inherited = _inherited()
        self._spelt: dict[int, tuple[object, str]] = {}
        self._environments: dict[object, str] = {}

    def of_spec(self, case: Case) -> str:
        """Moving a test within its file, or giving it another priority, changes nothing."""
        needs = case.needs._replace(priority=0, seconds=None)
        return digest(self._spell(dataclasses.replace(case, needs=needs)))

    def of(self, spec: str, case: Case) -> Fingerprint:
        """The case is as the scheduler has left it, with its number of threads."""
        key = Settings.of(case), *case.default_environment.items()
        if key not in self._environments:
            admitted = {**Settings.of(case).admitted(self._session.environment)}
            kept = {name: value for name, value in admitted.items() if name not in _OF_THE_SHELL}
            variables = sorted({**kept, **case.default_environment}.items())
            self._environments[key] = digest([variables, self._inherited])
        return Fingerprint(spec, self._environments[key], self._versions)

    def _spell(self, value: object) -> str:
        """The same in every run. What has no such spelling makes its test run each time."""
        if value is None or type(value) in (str, int, bool, float, bytes):
            return repr(value)
        if isinstance(value, Location):
            return ""
        if id(value) not in self._spelt:
            self._spelt[id(value)] = value, "..."  # It may hold itself.
            self._spelt[id(value)] = value, f"{type(value).__qualname__}({self._inside(value)})"
        return self._spelt[id(value)][1]

    def _inside(self, value: object) -> str:
        if isinstance(value, Template):
            return self._spell((str(value), value.spelling))
        if isinstance(value, tuple | list):
            return ",".join(map(self._spell, value))
        if isinstance(value, set | frozenset):
            return ",".join(sorted(map(self._spell, value)))
        if isinstance(value, Mapping):
            return self._inside([*value.items()])
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return self._inside([getattr(value, each.name) for each in dataclasses.fields(value)])
        if isinstance(value, partial):
            return self._inside([value.func, value.args, value.keywords])
        if isinstance(value, re.Pattern):
            return repr((value.pattern, value.flags))
        if name := getattr(value, "__qualname__", None):
            return f"{name}{self._spell(getattr(value, '__self__', None))}"
        if type(value).__repr__ is object.__repr__ and hasattr(value, "__dict__"):
            return self._inside(vars(value))
        return repr(value)


def _inherited() -> list[str]:
    """What else a command gets from its caller: the user, the umask and the limits."""
    with contextlib.suppress(OSError):
        status = Path("/proc/self/status").read_text("ascii", "replace").splitlines()
        rights = [line for line in status if line.startswith(("Umask", "Uid", "Gid", "Groups"))]
        return [*rights, Path("/proc/self/limits").read_text("ascii")]
    return []


def _versions(session: Session) -> object:
    """Of Python and every installed package, since a comparator is only as good as its library."""
    folders = (each for each in sys.path if os.path.isdir(each))
    packages = {name for each in folders for name in os.listdir(each) if name.endswith("-info")}
    plugins = [(each.kind, each.name, each.point.value) for each in session.plugins.entries]
    options = sorted(Facts.of(session).rerun_flags), sorted(session.plugins.disabled)
    flags = Flags.of(session)
    against = flags.against_variables, flags.slowdown_limit
    return sys.version, sorted(packages), plugins, options, against


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]
