"""The settings that reach the tests of one spec."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from symtest import Case, Location, Needs, Session, Suite
from symtest_documents import Table, display, read_text
from symtest_flags import Facts, Flags, Overrides, Settings
from symtest_masking import Secrets
from symtest_project import FILE, find_root, may_have
from symtest_secrets import declare

from ._plan import NO_SETTINGS, Plan


class Spec:
    """`folder` holds the spec, and paths in its settings begin at `start`."""

    def __init__(self, folder: Path, start: Path, suite: Suite) -> None:
        self.folder, self.start, self.suite = folder, start, suite
        self.defaults = _defaults(suite.session, folder)
        self.flags = suite.session.shared(__name__, lambda: _from_flags(suite.session))

    @property
    def has_settings(self) -> bool:
        """Whether even a test with none of its own gets some."""
        return bool(self.defaults) or self.flags != Settings()

    def plans(
        self, own: Table | None = None, variables: Mapping[str, str] | None = None
    ) -> list[Plan]:
        """One for each variant of a test whose keys `check_keys` would pass. Raises SymtestError.

        Give `variables` if the test has its own, which it spells `{name}`.
        """
        if not own and not self.has_settings:
            return [NO_SETTINGS]
        from ._planning import plans

        return plans(self, own or Table(Location("")), variables)

    def constants(self) -> Mapping[str, str]:
        from symtest_project import find_project

        session = self.suite.session
        if find_root(session, self.folder):
            return find_project(session, self.folder).constants
        return {**Overrides.of(session).variables, "root": str(self.folder)}


def declare_secrets(session: Session, folder: Path) -> None:
    """Those of the project and the flags, for work that loads no test."""
    _defaults(session, folder)
    declare((), session)


def _from_flags(session: Session) -> Settings:
    flags, rerun = Flags.of(session), Facts.of(session).rerun_flags
    if flags.strict_tests:
        rerun.add("--strict")
    rerun.update(f"--secret={name}" for name in flags.secret_variables)
    return Settings(strict=flags.strict_tests, secrets=tuple(flags.secret_variables))


def _defaults(session: Session, folder: Path) -> Table | None:
    if not (root := find_root(session, folder)):
        return None
    return session.shared((__name__, root), lambda: _read_defaults(session, root))


def _read_defaults(session: Session, root: Path) -> Table | None:
    if not may_have(root, "defaults"):
        _warn_of_hidden_defaults(session, root)
        return None
    from symtest_project import find_project

    from ._spelling import refuse_blanks
    from .schema import SETTINGS
    from .values import words

    if session.plugins.load("setting", "defaults") is not SETTINGS:
        return None
    refuse_blanks(defaults := find_project(session, root).document.table("defaults"))
    # At once, since the error of a spec that yields no test may quote one.
    Secrets.of(session).declare(words(defaults, "secrets"))
    return defaults


def _warn_of_hidden_defaults(session: Session, root: Path) -> None:
    above = find_root(session, root.parent)
    if above and above != root and re.search(r"(?m)^defaults:", read_text(above / FILE)):
        session.warn(
            f"this hides the defaults of {display(above / FILE)}; add `extends` with that file's"
            " path to keep them, or `defaults: {}` to drop them",
            Location(display(root / FILE)),
        )


def apply_defaults(cases: list[Case], path: Path, suite: Suite) -> list[Case]:
    """For the cases of the spec at `path`, if their loader knows nothing of settings."""
    if all(case.trait(Settings) for case in cases):
        return cases
    folder = path if path.is_dir() else path.parent
    if not Spec(folder, folder, suite).has_settings:
        return cases
    return [each for case in cases for each in _variants(case, folder, suite)]


def _variants(case: Case, folder: Path, suite: Suite) -> Iterator[Case]:
    if case.trait(Settings):
        yield case
        return
    for plan in Spec(folder, Path(case.folder or folder), suite).plans():
        steps = (
            replace(
                step,
                calls=tuple(replace(c, timeout=c.timeout or plan.timeout) for c in step.calls),
            )
            for step in case.steps
        )
        constants = {**case.constants, **plan.variables}
        own = plan._replace(
            needs=plan.needs if case.needs._replace(depends_on=()) == Needs() else None,
            expected_failure=plan.expected_failure if case.expected_failure is None else None,
        )
        yield own.apply(replace(case, steps=tuple(steps), constants=constants), suite)
