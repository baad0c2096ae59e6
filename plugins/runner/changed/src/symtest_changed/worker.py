"""A worker that runs under strace. It marks its log by asking for paths that do not exist."""

import os
from collections.abc import Callable
from typing import TypeVar

from symtest import Case, Context, Plugins, Result, guarded, hookimpl
from symtest_flags import Unobserved
from symtest_processes import has_left_processes
from symtest_workers.worker import WorkerSession, serve

_T = TypeVar("_T")
MARKS = "/proc/self/symtest/"
SHARED, UNSHARED, END = (MARKS + name for name in ("shared", "unshared", "end"))


class _TracedSession(WorkerSession):
    """What is made once for a run is read only by its first test, but serves all."""

    def shared(self, key: object, make: Callable[[], _T]) -> _T:
        def marked() -> _T:
            os.access(SHARED, os.F_OK)
            try:
                return make()
            finally:
                os.access(UNSHARED, os.F_OK)

        return super().shared(key, marked)

    def run(self, case: Case) -> Result:
        self.plugins.register(_HOOKS)
        try:
            return super().run(case)
        finally:
            os.access(END, os.F_OK)


class _Hooks:
    has_leftovers = False

    @hookimpl
    def symtest_begin(self, context: Context) -> None:
        context.defer(lambda: self._note_leftovers(context))

    def _note_leftovers(self, context: Context) -> None:
        """A process that is left running shows in the traces of later tests, and spoils them."""
        if context.case.leftovers == "run" and has_left_processes(context):
            self.has_leftovers = True
        if self.has_leftovers:
            context.facts.append(Unobserved("it, or a test before it, leaves a process running"))


_HOOKS = _Hooks()


def _main() -> int:
    # `symtest watch` starts a worker early, so that a save need not wait for these.
    import symtest_steps.checking
    import symtest_steps.compare
    import symtest_steps.running
    import symtest_steps.watching  # noqa: F401

    Plugins().activate()
    return serve(_TracedSession)


if __name__ == "__main__":
    raise SystemExit(guarded(_main, "symtest worker"))
