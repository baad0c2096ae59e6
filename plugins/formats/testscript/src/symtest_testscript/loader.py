from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from symtest import Baseline, Call, Case, Location, Suite, SymtestError
from symtest_baselines import Embedded
from symtest_documents import txtar
from symtest_project import FILE
from symtest_project.lazy import LazyLoader
from symtest_project.sections import Section

from ._commands import BUILTINS
from ._likeness import reads_as_testscript
from ._script import Reader
from ._source import Source
from ._state import Vocabulary
from .schema import SCHEMA


class Testscript(LazyLoader):
    needs_declaring = True

    def claims(self, path: Path) -> bool:
        return path.suffix.lower() in (".txtar", ".txt") and path.is_file()

    def load(self, path: Path, name: str, suite: Suite) -> list[Case]:
        session, source = suite.session, Source(path)
        section = Section.of("testscript", SCHEMA, path.parent, session)
        vocabulary = session.shared((__name__, section.project.root), lambda: _vocabulary(section))
        reader = Reader(source, vocabulary, section, suite)
        case = section.case(
            path,
            name,
            session,
            prepare=Call("testscript.prepare", Location(source.file)),
            steps=reader.steps(),
            traits=[Embedded(reader.files), vocabulary],
        )
        return [replace(case, inherit_environment=False)]

    def advice(self, path: Path, rejected: Collection[int]) -> str | None:
        if not reads_as_testscript(path, rejected):
            return None
        cure = f"give --format testscript, or declare it under testscript.files in {FILE}"
        if rejected:
            return f"this reads as a script of Go's testscript; if it is one, {cure}"
        return f"under Go's testscript that is a failure; if the script is one of those, {cure}"

    def check_update(self, baseline: Baseline, content: bytes) -> None:
        txtar.check_update(baseline, content)

    def schema(self) -> Mapping[str, Any]:
        return SCHEMA


def _vocabulary(section: Section) -> Vocabulary:
    commands = section.table.table("commands")
    for word in commands.keys() & BUILTINS.keys():
        message = f"{word!r} is a word of the language, so it cannot be a command"
        raise SymtestError(message, commands.at(word))
    argvs = {word: section.argv(commands, word, "work") for word in commands}
    return Vocabulary(argvs, dict(section.table.table("conditions")))
