"""Whether the two files of a check are what they should be, before either is read."""

import os
import re
import stat
from collections.abc import Callable
from pathlib import Path

from symtest import NOTHING, Context, Failed
from symtest_baselines import Embedded

from ._checks import Check
from ._snapshots import Stamp
from ._subjects import File
from .copied import changed_copy, warn_of_stale_copies
from .watching import Watch

_PLACEHOLDER = r"\$?\{[A-Za-z_][\w.-]*\}|(?<![^/])\$[A-Za-z_]\w*"


def require_own_files(
    check: Check, actual: Path, baseline: Path, ignores: Callable[[str], bool], context: Context
) -> None:
    """Raises Failed if the check could prove nothing."""
    refuse_special(check, actual)
    if _is_special(baseline, stamp := Stamp.of(str(baseline))):
        message = f"{check.expected.written} is a pipe, a socket or a device, not a file"
        raise Failed(message, fault=True)
    if watch := Watch.of(context):
        watch.before_check(actual, baseline, ignores)
    if isinstance(check.subject, File) and check.baseline_label is not None:
        warn_of_stale_copies(check.subject.name, actual, context)
    if (embedded := context.case.trait(Embedded)) and not check.may_be_rewritten:
        _require_intact(embedded, actual, baseline, context)
    if changed := changed_copy(baseline, context):
        raise _tampering(os.path.relpath(changed, context.folder))
    if not stamp:
        _require_a_true_name(check.expected.written, baseline)
        if embedded and check.is_of_equality and check.baseline_label is None:
            _advise_embedding(embedded.name_of(baseline, context))


def refuse_special(check: Check, actual: Path) -> None:
    if isinstance(check.subject, File) and _is_special(actual, Stamp.of(str(actual))):
        raise Failed(f"{check.subject.name} is a pipe, a socket or a device, not a file")


def _is_special(path: Path, stamp: Stamp | None) -> bool:
    return bool(stamp and not stamp.is_file and not stat.S_ISDIR(stamp.mode) and path != NOTHING)


def _require_intact(embedded: Embedded, actual: Path, baseline: Path, context: Context) -> None:
    # If the subject is embedded and intact, the script only names the sides the other way round.
    if (changed := embedded.changes(baseline, context)) and embedded.changes(actual, context) != []:
        raise _tampering(changed[0])


def _tampering(name: str) -> Failed:
    return Failed(
        f"the test has changed {name}, which is what this check expects;"
        " keep the program away from it, or have it write another name",
        fault=True,
    )


def _advise_embedding(name: str | None) -> None:
    if name:
        raise Failed(
            f"cannot read {name}: there is no such file; if it is a baseline, embed an empty"
            " file of that name, which --update-baseline then fills",
            fault=True,
        )


def _require_a_true_name(written: str, baseline: Path) -> None:
    """No baseline is created under a variable that nothing filled, or that was empty."""
    if unfilled := re.search(_PLACEHOLDER, written):
        raise Failed(f"{written} does not exist, and {unfilled[0]} has no value", fault=True)
    if not any(folder.exists() for folder in baseline.parents[:-1]):
        raise Failed(f"{written} does not exist; is a variable before it empty?", fault=True)
