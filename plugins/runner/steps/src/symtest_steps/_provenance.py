"""Whether the two files of a check are what they should be, before either is read."""

import os
import re
from pathlib import Path

from symtest import NOTHING, Context, Failed
from symtest_baselines import Embedded

from ._checks import Check
from ._subjects import File
from .watching import Watch

_PLACEHOLDER = r"\$?\{[A-Za-z_][\w.-]*\}|\$[A-Za-z_]\w*"


def require_own_files(check: Check, actual: Path, baseline: Path, context: Context) -> None:
    """Raises Failed if the check could prove nothing."""
    if isinstance(check.subject, File) and _is_special(actual):
        raise Failed(f"{check.subject.name} is a pipe, a socket or a device, not a file")
    if _is_special(baseline):
        message = f"{check.expected.written} is a pipe, a socket or a device, not a file"
        raise Failed(message, fault=True)
    if watch := Watch.of(context):
        watch.before_check(actual, baseline)
    if embedded := context.case.trait(Embedded):
        _require_intact(embedded, actual, baseline, context)
    if baseline is not NOTHING and not baseline.exists():
        _require_a_true_name(check.expected.written, baseline, context)


def _is_special(path: Path) -> bool:
    return path != NOTHING and not (path.is_file() or path.is_dir() or not path.exists())


def _require_intact(embedded: Embedded, actual: Path, baseline: Path, context: Context) -> None:
    actual, baseline = Path(os.path.normpath(actual)), Path(os.path.normpath(baseline))
    # If the subject is embedded and intact, the script only names the sides the other way round.
    if (changed := embedded.changes(baseline, context)) and embedded.changes(actual, context) != []:
        raise Failed(
            f"the test has changed {changed[0]}, which is what this check expects;"
            " keep the program away from it, or have it write another name",
            fault=True,
        )


def _require_a_true_name(written: str, baseline: Path, context: Context) -> None:
    """No baseline is created under a variable that nothing filled, or that was empty."""
    if unfilled := re.search(_PLACEHOLDER, written):
        raise Failed(f"{written} does not exist, and {unfilled[0]} has no value", fault=True)
    if not any(folder.exists() for folder in baseline.parents[:-1]):
        raise Failed(f"{written} does not exist; is a variable before it empty?", fault=True)
