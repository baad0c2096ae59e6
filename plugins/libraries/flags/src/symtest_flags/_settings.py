"""What a test's settings came to, for the packages that honour them."""

import os
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from symtest import Case


class Settings(NamedTuple):
    """A case's trait. Timeouts, retries, locks and `env` are in the case itself."""

    strict: bool = False
    hermetic: bool = False
    pass_env: tuple[str, ...] = ()
    path: tuple[str, ...] = ()
    """Absolute folders."""
    secrets: tuple[str, ...] = ()
    """Names of environment variables."""
    cookies: bool = False
    isolated_from: str | None = None
    """The folder that the test would run in without `isolate`. Its baselines start there."""
    any_line_end: bool | None = None
    output_encoding: str | None = None
    """Both are None where the test leaves it to its format."""

    @classmethod
    def of(cls, case: Case) -> "Settings":
        return case.trait(cls) or _UNSET

    @property
    def counts_line_ends(self) -> bool:
        """For a comparator of text."""
        return self.strict and not self.any_line_end

    def baseline_folder(self, working_folder: Path) -> Path:
        """Where the paths of baselines, and of the suite's other files, start."""
        return Path(self.isolated_from) if self.isolated_from else working_folder

    def find(self, name: str | Path, working_folder: Path) -> Path:
        """A file that the test may have made, or else that the suite holds."""
        own = working_folder / name
        return own if os.path.lexists(own) else self.baseline_folder(working_folder) / name

    def admitted(self, callers: Mapping[str, str]) -> Mapping[str, str]:
        """Those of the caller's variables that the test may see."""
        if not self.hermetic:
            return callers
        kept = {name: callers[name] for name in ("PATH", *self.secrets) if name in callers}
        for glob in self.pass_env:
            kept |= {name: value for name, value in callers.items() if fnmatchcase(name, glob)}
        return kept


_UNSET = Settings()


class Variant(NamedTuple):
    """A case's trait: it is one of the tests that `matrix` or `each` makes of one spec."""

    name: str
    id: str
    """Both as they are for the spec as a whole."""
    label: str
    """What follows them, such as `[n=1]`."""

    @classmethod
    def family(cls, case: Case) -> tuple[str, str]:
        """What the variants of one test have in common, and no other test has."""
        variant = case.trait(cls)
        return case.source, variant.id if variant else case.id


class OwnVariables(NamedTuple):
    """A case's trait: the variables that its loader has already filled into its calls."""

    values: Mapping[str, str]
