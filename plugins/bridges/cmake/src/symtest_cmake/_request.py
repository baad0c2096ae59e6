"""The arguments of one call of `symtest_discover_tests`.

A request file is UTF-8 text, with the character U+001F between its fields: the version, which is 1,
CMake's current source and binary folders, and then each argument. Users keep copies of the module,
so every version must stay readable.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

from symtest import Case, Session, SymtestError
from symtest_explain import printable
from symtest_flags import Flags, Variant, add_setting_flags
from symtest_run import add_selecting_arguments, add_testing_arguments, open_session

_VERSION = "1"
_KEYWORDS = ("WORKING_DIRECTORY", "TEST_PREFIX", "EXTRA_ARGS", "PROPERTIES")
_OWN_PROPERTIES = ("SKIP_RETURN_CODE", "WORKING_DIRECTORY")


class Request(NamedTuple):
    file: Path
    source_folder: Path
    paths: list[str]
    workspace: Path
    prefix: str
    arguments: list[str]
    properties: list[tuple[str, str]]

    @classmethod
    def read(cls, file: Path) -> Request:
        fields = file.read_bytes().decode(errors="surrogateescape").split("\x1f")
        if fields[0] != _VERSION or len(fields) < 3:
            raise SymtestError("this CMake module is not for this symtest; print it again")
        _, source, binary, *words = fields
        paths, given = _by_keyword(words)
        if not paths or "" in paths:
            raise _misuse("a PATH is missing or empty")
        workspace = Path(binary, _one("WORKING_DIRECTORY", given) or source)
        return cls(
            file=file.absolute(),
            source_folder=Path(source),
            paths=[os.path.abspath(Path(source, path)) for path in paths],
            workspace=Path(os.path.abspath(workspace)),
            prefix=_one("TEST_PREFIX", given),
            # A generator expression whose condition is false leaves an empty word.
            arguments=[word for word in given.get("EXTRA_ARGS", ()) if word],
            properties=_properties(given.get("PROPERTIES", ())),
        )

    def open_session(self, outer: Session) -> Session:
        """A session with the options of EXTRA_ARGS. It reads no `.symtest/symtest.json`."""
        parser = _ExtraArguments(add_help=False, allow_abbrev=False)
        add_selecting_arguments(parser, outer.plugins)
        add_testing_arguments(parser, outer.plugins)
        add_setting_flags(parser)
        options, others = parser.parse_known_args(self.arguments)
        if others:
            parser.error(f"{others[0]} is not an option that loads, chooses or judges tests")
        flags = Flags.of(Session(outer.plugins, options))
        if flags.paths:
            parser.error(f"{flags.paths[0]!r} is not an option; a PATH goes before the keywords")
        if flags.workspace:
            parser.error("give the workspace as WORKING_DIRECTORY")
        own = {
            "paths": self.paths,
            "workspace": str(self.workspace),
            "with_deps": True,
            "no_config": True,
            "quiet": False,
            "debug": Flags.of(outer).debug,
        }
        return open_session(outer.plugins, **vars(options) | own)

    def name_of(self, case: Case, session: Session) -> str:
        """The test's name in CTest. It is like its key, but starts at the source folder."""
        try:
            name = Path(os.path.relpath(case.source, self.source_folder)).as_posix()
        except ValueError:  # It is on another drive.
            name = Path(case.source).as_posix()
        variant = case.trait(Variant)
        if (variant.id if variant else case.id) != session.relative(case.source):
            name += f"::{case.id}"
        elif variant:
            name += variant.label
        if case.namesake > 1:
            name += f"#{case.namesake}"
        return printable(self.prefix + name)


class _ExtraArguments(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise _misuse(f"EXTRA_ARGS: {message}")


def _misuse(message: str) -> SymtestError:
    return SymtestError(f"symtest_discover_tests: {message}")


def _by_keyword(words: Sequence[str]) -> tuple[list[str], dict[str, list[str]]]:
    """The words before the first keyword, and those after each."""
    paths: list[str] = []
    given: dict[str, list[str]] = {}
    current = paths
    for word in words:
        if word in _KEYWORDS:
            current = given.setdefault(word, [])
        else:
            current.append(word)
    return paths, given


def _one(keyword: str, given: dict[str, list[str]]) -> str:
    values = given.get(keyword, [""])
    if len(values) != 1:
        raise _misuse(f"{keyword} takes one value, not {len(values)}")
    return values[0]


def _properties(words: Sequence[str]) -> list[tuple[str, str]]:
    if len(words) % 2:
        raise _misuse("PROPERTIES takes pairs of a name and a value; put a list in quotes")
    for name in words[::2]:
        if name in _OWN_PROPERTIES:
            raise _misuse(f"PROPERTIES cannot set {name}")
    return list(zip(words[::2], words[1::2], strict=True))
