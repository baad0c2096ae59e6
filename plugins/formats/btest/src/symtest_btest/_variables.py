"""A running btest's variables, which are also the whole environment of its commands."""

from collections.abc import Mapping

from symtest import Context

from ._settings import Settings


class Variables:
    def __init__(self, context: Context) -> None:
        self.lingering: list[Mapping[str, str]] = []
        """From the `bfan.json` of each background program so far."""
        self._context = context
        # `--env` is among the settings too, where bfan's own rules apply to it.
        self._published = Settings.of(context.case).passed_in
        self._added: dict[str, str] = {}

    @classmethod
    def of(cls, context: Context) -> "Variables":
        return context.state(cls, lambda: cls(context))

    def values(self, pwd: str, own: Mapping[str, str]) -> dict[str, str]:
        """For a program that has that `${PWD}`, and its own variables in a `bfan.json`."""
        settings = Settings.of(self._context.case)
        values = settings.render(settings.variables, pwd, self._context.session.environment)
        for extra in (own, *self.lingering):
            for name, value in extra.items():
                values[name] = f"{values[name]}:{value}" if name in values else value
        return values | self._added

    def publish(self) -> None:
        """Show them to every action. What a fixture or an action has set is kept, and wins."""
        context = self._context
        for name, value in context.environment.items():
            if self._published.get(name) != value:
                self._added[name] = value
        self._published = self.values(str(context.folder), {})
        context.environment = dict(self._published)
        context.constants = {**self._published, **context.case.constants}
