from collections.abc import Mapping

from symtest import Report, Reporter, Session, SymtestError
from symtest_flags import Flags


class Audience:
    """A run's reporters. One that breaks is dropped and fails the run; the others still report."""

    def __init__(self, session: Session, reporters: Mapping[str, Reporter]) -> None:
        self._session = session
        self._reporters = dict(reporters)
        self._broken: BaseException | None = None
        self._listeners: dict[str, list[str]] = {}

    def _listening(self, event: str) -> list[str]:
        """Most reporters have nothing to say of a single test."""
        if event not in self._listeners:
            silent = getattr(Reporter, event)
            self._listeners[event] = [
                name
                for name, reporter in self._reporters.items()
                if getattr(getattr(reporter, event, None), "__func__", None) is not silent
            ]
        return self._listeners[event]

    def tell(self, event: str, *args: object) -> None:
        session = self._session
        for name in self._listening(event):
            try:
                getattr(self._reporters[name], event)(*args)
            except (Exception, SystemExit) as error:
                del self._reporters[name]
                self._listeners.clear()
                expected = isinstance(error, OSError | SymtestError) or Flags.of(session).debug
                blame = session.plugins.blame("reporter", name, error)
                self._broken = self._broken or (error if expected else blame)
                if isinstance(error, BrokenPipeError) or event == "start":
                    session.cancel()

    def conclude(self, report: Report) -> None:
        try:
            self._session.plugins.hook.symtest_finish(session=self._session, report=report)
        finally:
            self.tell("finish", self._session, report)

    def raise_if_broken(self) -> None:
        if self._broken:
            raise self._broken
