"""What actions, fixtures, comparators and filters see of the test that calls them."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from ._errors import SymtestError, unknown
from ._kinds import Resource
from ._model import Call, Case, Location
from ._results import NOTHING, Attachment, Comparison, Outcome, Output, Problem
from ._variables import Spelling, Template, map_texts, texts_with_dollars

if TYPE_CHECKING:
    from ._session import Session

_T = TypeVar("_T")
_Subject = TypeVar("_Subject", Path, int)


class Context:
    """One test in progress. With no case, it serves work outside a test, in the workspace."""

    def __init__(self, session: "Session", case: Case | None = None) -> None:
        self.session = session
        self.case = case or Case("", Location(""), (), folder=str(session.workspace))
        self.location = self.case.location  # Of the call in progress.
        self.call: Call | None = None  # The one in progress, as it was loaded.
        self.environment = {
            **(session.environment if self.case.inherit_environment else {}),
            **self.case.default_environment,
            **self.case.environment,
        }
        self.constants = self.case.constants
        self.variables: dict[str, str] = {}  # From fixtures and captures; they beat constants.
        self.outcomes: list[Outcome] = []  # The calls made so far in this attempt at the step.
        self.resources: dict[str, Resource] = {}
        self.outputs: list[Output] = []
        self.warnings: list[Problem] = []
        self.attachments: list[Attachment] = []
        self.facts: list[object] = []  # They go into the result.
        self.comparison: Comparison | None = None  # Set by a call that compares, for reports.
        self.progress: Callable[[float], None] = lambda fraction: None  # For long comparisons.
        self.observer: Callable[[Any], Any] = lambda subject: subject
        self.cleanups: list[Callable[[], object]] = []
        self._expanded: set[str] = set()
        self._paths: list[Path] = []
        self._states: dict[object, Any] = {}
        self.folder = Path(self.case.folder) if self.case.folder else self.new_folder(".work")
        """Where commands run. Never the process's current folder."""
        self.cwd: Path | None = None  # Where the test has moved to, if it has left `folder`.

    def new_path(self, suffix: str = "") -> Path:
        """An unused scratch name; whatever is there is removed when the test ends."""
        self._paths.append(path := self.session.new_path(suffix))
        return path

    def new_folder(self, suffix: str = "") -> Path:
        (path := self.new_path(suffix)).mkdir()
        return path

    def defer(self, cleanup: Callable[[], object]) -> None:
        """Call this when the test ends, in reverse order. If it raises, the test fails."""
        self.cleanups.append(cleanup)

    def state(self, key: object, make: Callable[[], _T]) -> _T:
        """A plugin's own value for this test, made on first use."""
        if key not in self._states:
            self._states[key] = make()
        return cast(_T, self._states[key])

    def resource(self, name: str, interface: type[_T]) -> _T:
        """The test's fixture of that name, which must offer the interface."""
        if name not in self.resources:
            raise SymtestError(unknown("fixture", name, self.resources))
        if not isinstance(resource := self.resources[name], interface):
            raise SymtestError(f"fixture {name!r} is not a {interface.__name__}")
        return resource

    def expand(self, text: str) -> str:
        """Fill in the test's variables. Text that an action got in its call stays as it is."""
        if "$" not in text or (type(text) is str and text in self._expanded):
            return text
        spelling = text.spelling if isinstance(text, Template) else Spelling()
        return spelling.fill(text, {**self.constants, **self.variables})

    def perform(self, call: Call) -> None:
        """Call an action, with the variables filled in. In a request, only marked text has any."""
        outer = self._expanded
        if texts_with_dollars((call.args, call.options, call.request)):
            args, options = map_texts((call.args, call.options), self.expand)
            request = map_texts(call.request, lambda t: t if type(t) is str else self.expand(t))
            call = replace(call, args=args, options=options, request=request)
            self._expanded = outer | {*texts_with_dollars((args, options))}
        try:
            self.session.plugins.hook.symtest_perform(context=self, call=call)
        finally:
            self._expanded = outer

    def emit(self, command: str, stdout: bytes, stderr: bytes = b"", exit_code: int = 0) -> None:
        """Offer an action's result to the output and exit code checks that follow it."""
        paths = [self.new_path() if data else NOTHING for data in (stdout, stderr)]
        for path, data in zip(paths, (stdout, stderr), strict=True):
            path.write_bytes(data)
        self.outputs.append(Output(command, exit_code, *paths))

    @property
    def output(self) -> Output:
        """Of the latest command."""
        if not self.outputs:
            raise SymtestError("there is no command whose output could be checked")
        return self.outputs[-1]

    def observe(self, subject: _Subject) -> _Subject:
        """Checks pass each file or code that they judge through here, for tools to see or swap."""
        return cast(_Subject, self.observer(subject))

    def warn(self, message: str) -> None:
        self.warnings.append(Problem(message, self.location if self.location.path else None))

    def attach(self, name: str, data: bytes, media_type: str = "text/plain") -> None:
        self.attachments.append(Attachment(name, data, media_type))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Run every cleanup, even after one raises, and remove the scratch files."""
        if self.cleanups:
            try:
                self.cleanups.pop()()
            finally:
                self.close()
        while self._paths:
            with suppress(OSError):  # A process may still be using it. The session tries again.
                remove(self._paths.pop())


def remove(path: Path) -> None:
    """Delete a file or tree if it exists, even one that a test made read-only."""
    try:
        path.unlink(missing_ok=True)
    except (IsADirectoryError, PermissionError):
        if not path.is_dir() and os.name != "nt":
            raise
        path.chmod(0o700)
        for parent, folders, files in os.walk(path):
            # Windows minds the mode of a file too.
            for name in folders + files if os.name == "nt" else folders:
                if not (entry := Path(parent, name)).is_symlink():
                    entry.chmod(0o700)
        shutil.rmtree(path) if path.is_dir() else path.unlink()
