"""A running btest's variables, which are also the whole environment of its commands."""

import os
from collections.abc import Mapping

from symtest import Context, Spelling
from symtest_flags import Overrides
from symtest_settings import Surroundings

from ._settings import Settings


class Variables:
    def __init__(self, context: Context) -> None:
        self.lingering: list[Mapping[str, str]] = []
        """From the `bfan.json` of each background program so far."""
        self._context = context
        self._surroundings = Surroundings.of(context)
        # `--env` is among the settings too, where bfan's own rules apply to it.
        self._published = {**self._surroundings.made, **Settings.of(context.case).passed_in}
        self._added: dict[str, str] = {}
        self._constants = context.constants
        """With `work`, which yields to a variable of that name."""

    @classmethod
    def of(cls, context: Context) -> "Variables":
        return context.state(cls, lambda: cls(context))

    def values(self, pwd: str, own: Mapping[str, str]) -> dict[str, str]:
        """For a program that has that `${PWD}`, and its own variables in a `bfan.json`."""
        settings = Settings.of(self._context.case)
        values = settings.render(settings.variables, pwd, self._context)
        if given := self._context.case.trait(Overrides):
            values |= {name: given.variables[name] for name in values.keys() & given.variables}
        for extra in (own, *self.lingering):
            for name, value in extra.items():
                values[name] = f"{values[name]}{os.pathsep}{value}" if name in values else value
        values = {**self._surroundings.made, **values, **self._added}
        if "PATH" in values:
            values["PATH"] = self._surroundings.with_path(values["PATH"])
        return values

    def publish(self) -> None:
        """Show them to every action. What a fixture or an action has set is kept, and wins."""
        context = self._context
        given = {**context.case.default_environment, **context.case.environment}
        for name, value in context.environment.items():
            if self._published.get(name) != value:
                is_the_specs = given.get(name) == value
                self._added[name] = (
                    context.expand(Spelling().mark(value)) if is_the_specs else value
                )
        self._published = self.values(str(context.folder), {})
        context.environment = dict(self._published)
        context.constants = {**self._constants, **self._published, **context.case.constants}
