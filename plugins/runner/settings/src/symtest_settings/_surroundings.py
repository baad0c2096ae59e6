"""A running test's environment, as `hermetic`, `path` and `${work}` make it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

from symtest import Context, Spelling
from symtest_documents import display
from symtest_flags import Settings
from symtest_system import programs

from ._folders import fresh_folder
from ._plan import Start

_FOLDERS = {
    **dict.fromkeys((*programs.HOME_VARIABLES, *programs.TEMPORARY_VARIABLES), 0o755),
    "XDG_CONFIG_HOME": 0o755,
    "XDG_DATA_HOME": 0o755,
    "XDG_CACHE_HOME": 0o755,
    "XDG_STATE_HOME": 0o755,
    "XDG_RUNTIME_DIR": 0o700,
}
_FIXED = {"LC_ALL": "C.UTF-8", "TZ": "UTC"}
_WORK = Spelling(r"(?<!\$)\$\{(work)\}")


class Surroundings:
    """A format that builds an environment of its own starts from `made`, and calls `with_path`."""

    def __init__(self, context: Context) -> None:
        self.made: dict[str, str] = {}
        """The variables that settings have put into the environment, and that no spec gave."""
        self._context = context
        self._path = ""

    @classmethod
    def of(cls, context: Context) -> "Surroundings":
        return context.state(cls, lambda: cls(context))

    def set_up(self) -> None:
        """As the case's settings ask, but for what its fixtures have yet to offer."""
        settings, start = Settings.of(self._context.case), self._context.case.trait(Start)
        if start and start.offers_work:
            self.offer_work()
        if settings.hermetic:
            self._seal()
        if settings.path:
            self.set_path([folder for folder in settings.path if "${" not in folder])

    def offer_work(self) -> None:
        """Make `${work}` a variable, also in the test's environment."""
        context, case = self._context, self._context.case
        context.constants = {"work": str(context.folder), **context.constants}

        def filled(given: Mapping[str, str]) -> dict[str, str]:
            return {name: _WORK.fill(value, context.constants) for name, value in given.items()}

        default, own = filled(case.default_environment), filled(case.environment)
        if (default, own) != (case.default_environment, case.environment):
            context.case = replace(case, default_environment=default, environment=own)
            context.environment |= default | own

    def _seal(self) -> None:
        context, case = self._context, self._context.case
        given = {**case.default_environment, **case.environment}
        kept = Settings.of(case).admitted(context.session.environment)
        names = (name for name in _FOLDERS if name not in given and name not in kept)
        fresh = {name: fresh_folder(_FOLDERS[name], context) for name in names}
        self.made = {**_FIXED, **fresh, **kept}
        context.environment = self.made | given
        if case.folder is None:
            context.folder.chmod(0o755)

    def set_path(self, folders: Sequence[str]) -> None:
        """In place of those of an earlier call."""
        self._context.environment = programs.without_repeats(self._context.environment)
        environment, case = self._context.environment, self._context.case
        rest = environment.get("PATH", os.defpath).removeprefix(self._path)
        self._path = "".join(f"{folder}{os.pathsep}" for folder in folders)
        environment["PATH"] = self._path + rest
        if "PATH" not in case.environment and "PATH" not in case.default_environment:
            self.made["PATH"] = environment["PATH"]

    def warn_of_other_programs(self) -> None:
        """Warns if a program from elsewhere may have run in place of one in `path`.

        It is called at the test's end, since the test may build those programs.
        """
        context = self._context
        folders = Settings.of(context.case).path if context.outputs else ()
        search_path = programs.value_of("PATH", context.environment)
        for folder in map(context.expand, folders):
            if not os.path.isdir(folder):
                context.warn(f"path: there is no folder {folder}, so no program was found there")
                continue
            for name in sorted(os.listdir(folder)):
                path = os.path.join(folder, name)
                is_unusable = not os.access(path, os.X_OK) and not os.path.isdir(path)
                if is_unusable and programs.find(name, search_path, context.folder):
                    cause = "not executable" if os.path.exists(path) else "a broken link"
                    context.warn(f"{display(path)} is passed over, since it is {cause}")

    def with_path(self, search_path: str) -> str:
        return self._path + search_path.removeprefix(self._path)
