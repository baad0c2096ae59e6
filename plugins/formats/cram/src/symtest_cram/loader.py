import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from symtest import Baseline, Call, Case, Location, Session, Suite, SymtestError
from symtest_documents import display
from symtest_project.lazy import LazyLoader, Wish
from symtest_system.shells import posix_shell
from symtest_transcripts import Page, Shell, transcript

from ._options import options_for
from ._parser import commands, doubts, objection
from .schema import SCHEMA
from .surroundings import Setup

_SKIP = 80


class Cram(LazyLoader):
    def claims(self, path: Path) -> bool:
        return path.suffix.lower() == ".t" and path.is_file()

    def wish(self, path: Path, session: Session) -> Wish:
        """Perl's tests have the same extension."""
        options = options_for(path.parent, session)
        try:
            against = objection(Page.read(path), options.indent)
        except SymtestError:
            return Wish.YES if options.is_configured else Wish.NO  # Loading it says why.
        if against:
            message = f"not taken as a cram test, since {against}; see cram.files and cram.indent"
            session.shared((__name__, path), lambda: session.warn(message, Location(display(path))))
        if against is not None:
            return Wish.NO
        return Wish.YES if options.is_configured else Wish.IF_ALONE

    def load(self, path: Path, name: str, suite: Suite) -> list[Case]:
        session, page = suite.session, Page.read(path)
        options, place = options_for(path.parent, session), Location(page.file)
        typed = commands(page, options.indent)
        for doubt in doubts(page, typed, options.indent):
            suite.warn(*doubt)
        search_path = session.environment.get("PATH", os.defpath)
        program = posix_shell(options.shell, search_path, session.workspace) or options.shell
        shell = Shell((program, *options.shell_options), stdin_is_a_pipe=True, skip_code=_SKIP)
        step, passages = transcript(shell, typed, place)
        prepare = Call("cram.prepare", place, request=Setup(program, options.preserve_env))
        case = options.section.case(
            path, name, session, prepare=prepare, steps=[step], traits=[passages]
        )
        return [replace(case, keep_going=True)]

    def check_update(self, baseline: Baseline, content: bytes) -> None:
        assert baseline.span
        page = Page.read(Path(baseline.path))
        above = page.data[: baseline.span[0]].splitlines()[-1]
        indent = len(re.sub(rb"[$>].*|[^ ]", b"", above))
        old, new = (
            [each.command for each in commands(its, indent)]
            for its in (page, page.spliced(baseline.span, content))
        )
        if old != new:
            raise SymtestError("the new text would change the test's commands")

    def schema(self) -> Mapping[str, Any]:
        return SCHEMA
