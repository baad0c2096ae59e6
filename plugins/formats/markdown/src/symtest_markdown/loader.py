import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from symtest import Action, Baseline, Call, Case, Context, Location, Session, Suite, SymtestError
from symtest_project.lazy import LazyLoader
from symtest_project.sections import Section
from symtest_settings import Surroundings
from symtest_system.shells import posix_shell
from symtest_transcripts import Page, Shell, Typed, transcript

from .schema import SCHEMA


class Markdown(LazyLoader):
    def claims(self, path: Path) -> bool:
        return path.suffix.lower() in (".md", ".markdown") and path.is_file()

    def load(self, path: Path, name: str, suite: Suite) -> list[Case]:
        from ._parser import entries

        session, page = suite.session, Page.read(path)
        section, place = Section.of("markdown", SCHEMA, path.parent, session), Location(page.file)
        shell = Shell(_shell(section, session), keeps_exit_code=True)
        step, passages = transcript(shell, entries(page, suite.warn), place)
        prepare = Call("markdown.prepare", place)
        case = section.case(path, name, session, prepare=prepare, steps=[step], traits=[passages])
        return [replace(case, keep_going=True)]

    def check_update(self, baseline: Baseline, content: bytes) -> None:
        from ._parser import entries

        def effects(page: Page) -> list[object]:
            found = entries(page, lambda message, place: None)
            return [e.command if isinstance(e, Typed) else (e.name, e.content) for e in found]

        assert baseline.span
        page = Page.read(Path(baseline.path))
        if effects(page) != effects(page.spliced(baseline.span, content)):
            raise SymtestError("the new text would change the page's commands or files")

    def schema(self) -> Mapping[str, Any]:
        return SCHEMA


def _shell(section: Section, session: Session) -> tuple[str, ...]:
    """Readers type a page's commands into bash, where aliases work."""
    if "shell" in section.table:
        return section.argv(section.table, "shell")
    bash = posix_shell("bash", session.environment.get("PATH", os.defpath), session.workspace)
    return ("bash", "-O", "expand_aliases") if bash else ("/bin/sh",)


class Prepare(Action):
    def run(self, context: Context, call: Call) -> None:
        Surroundings.of(context).offer_work()
