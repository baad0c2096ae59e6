"""What all tests of one run share."""

import itertools
import os
import tempfile
import threading
from argparse import Namespace
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar

from ._context import remove
from ._errors import Cancelled, Invalid
from ._fixtures import start_shared
from ._model import Case, Location
from ._plugins import Plugins
from ._results import Problem

_T = TypeVar("_T")


class Session:
    """Plugins, options and run-wide resources. Use it in a `with` block."""

    def __init__(self, plugins: Plugins | None = None, options: Namespace | None = None) -> None:
        self.plugins = plugins or Plugins().activate()
        self.options = options or Namespace()
        self.workspace = Path(os.path.abspath(self.option("workspace") or "."))
        self.environment = dict(os.environ)
        self.warnings: list[Problem] = []
        self.cancelled = threading.Event()
        self.accepts_baselines = False  # A mismatch that proposes a baseline stops no test.
        self.facts: dict[type, Any] = {}  # What packages tell each other, each under its type.
        self._relative = cache(os.path.relpath)
        self._lock = threading.RLock()
        self._shared: dict[object, Any] = {}
        self._makers: dict[object, threading.Lock] = {}
        self._cleanups: list[Callable[[], object]] = []
        self._on_cancel: list[Callable[[], object]] = []
        self._scratch: Path | None = None
        self._numbers = itertools.count(1)

    def option(self, name: str, default: Any = None) -> Any:
        """A parsed option, whose plugin need not be installed."""
        return default if (value := getattr(self.options, name, None)) is None else value

    def relative(self, path: str | Path) -> str:
        """A path from the workspace, with `/` on every system. One on another drive stays whole."""
        is_near = os.path.splitdrive(path)[0].lower() in ("", self.workspace.drive.lower())
        return (self._relative(path, self.workspace) if is_near else str(path)).replace(os.sep, "/")

    def key(self, case: Case) -> str:
        """The test's one identity in the workspace: `SOURCE::ID`, or `SOURCE` if that is its id."""
        source = self.relative(case.source)
        key = source if case.id == source else f"{source}::{case.id}"
        return key if case.namesake == 1 else f"{key}#{case.namesake}"

    def warn(self, message: str, location: Location | None = None) -> None:
        self.warnings.append(warning := Problem(message, location))
        self.plugins.hook.symtest_warning(session=self, warning=warning)

    def new_path(self, suffix: str = "") -> Path:
        """An unused name in a private folder that is removed when the session ends."""
        with self._lock:
            if self._scratch is None:
                self._scratch = Path(tempfile.mkdtemp(prefix="symtest-")).resolve()
            return self._scratch / f"{next(self._numbers)}{suffix}"

    def shared(self, key: object, make: Callable[[], _T]) -> _T:
        """The run's one value for this key, made on first use."""
        if key not in self._shared:
            with self._makers.setdefault(key, threading.Lock()):
                if key not in self._shared:
                    self._shared[key] = make()
        return self._shared[key]  # type: ignore[no-any-return]

    def share_fixture(self, case: Case, index: int) -> Any:
        """A case's run-scoped fixture. A worker overrides this to ask the runner."""
        return start_shared(self, case, index)

    def defer(self, cleanup: Callable[[], object]) -> None:
        """Call this when the run ends, in reverse order."""
        self._cleanups.append(cleanup)

    def on_cancel(self, wake: Callable[[], object]) -> None:
        self._on_cancel.append(wake)
        if self.cancelled.is_set():
            wake()

    def cancel(self) -> None:
        """Ask running tests to stop, from any thread."""
        self.cancelled.set()
        for wake in self._on_cancel:
            wake()

    def sleep(self, seconds: float) -> None:
        """Wait between polls; raises Cancelled as soon as the run stops."""
        if self.cancelled.wait(max(seconds, 0)):
            raise Cancelled

    def tear_down(self) -> list[Problem]:
        """Run every deferred cleanup, and say which failed."""
        problems: list[Problem] = []
        while self._cleanups:
            try:
                self._cleanups.pop()()
            except Invalid as error:  # A worker has already worded these.
                problems += error.problems
            except (Exception, SystemExit) as error:
                problems.append(Problem(f"teardown failed: {error}"))
        self._shared.clear()
        self._on_cancel.clear()
        return problems

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        problems = self.tear_down()
        if scratch := self._scratch:
            self.defer(lambda: remove(scratch))
        for problem in problems + self.tear_down():
            self.warn(*problem)
        self._scratch = None
