"""A check in a test that runs twice. The stored baseline plays no part.

The reference run keeps its result as an update would write it, and the other is compared with that.
"""

import shutil
from collections.abc import Iterable
from pathlib import Path

from symtest import Failed
from symtest_comparing import TreeComparator

from ._proposals import new_content
from ._provenance import refuse_special
from ._stand_ins import refuse_a_misspelt_stream
from ._subjects import File
from .checking import Checking, normal
from .pairing import Pairing


def judge_in_a_pair(checking: Checking, pairing: Pairing) -> None:
    check = checking.check
    name = check.subject.name
    actual = normal(checking.subject[0]) if isinstance(check.subject, File) else None
    if pairing.is_reference:
        checking.baseline = pairing.new_baseline(checking.baseline.name, actual)
    else:
        checking.baseline = pairing.baseline()
    called = f"the reference run's {name}"
    if not check.takes_options:  # Those messages say "the file" before it.
        called = f"{name} from the reference run"
    checking.check = check._replace(expected=File(called), baseline_label=None)
    refuse_a_misspelt_stream(check.subject, checking.subject)
    if actual:
        pairing.require_written(name, actual, _entries(checking, actual))
    if pairing.is_reference:
        with checking.time_limit():
            _keep(checking)
    else:
        checking.judge_by_the_baseline()


def _entries(checking: Checking, actual: Path) -> list[str]:
    """The entries of a folder that the check compares."""
    if not actual.is_dir():
        return []
    request = checking.request()
    if request and isinstance(request.comparator, TreeComparator):
        return request.comparator.names(actual)
    return [path.relative_to(actual).as_posix() for path in actual.rglob("*")]


def _keep(checking: Checking) -> None:
    check, context, baseline = checking.check, checking.context, checking.baseline
    if not checking.has_subject():
        raise Failed(f"{check.subject.name} does not exist", kind=checking.kind)
    refuse_special(check, checking.subject[0])
    actual = checking.actual()
    if (original := actual.original()).is_dir():
        _keep_folder(original, _entries(checking, original), baseline)
        return
    checking.require_text(actual)
    stored = checking.filters.stored(context)
    content = new_content(check, baseline, actual, stored, checking.request(), context)
    if isinstance(content, bytes):
        baseline.write_bytes(content)
    else:
        shutil.copyfile(content, baseline)


def _keep_folder(actual: Path, entries: Iterable[str], baseline: Path) -> None:
    baseline.mkdir()
    for entry in entries:
        source, copy = actual / entry, baseline / entry
        copy.parent.mkdir(parents=True, exist_ok=True)
        if source.is_symlink() or source.is_file():
            shutil.copyfile(source, copy, follow_symlinks=False)
        elif source.is_dir():
            copy.mkdir(exist_ok=True)
        else:
            raise Failed(f"{entry} is a pipe, a socket or a device, not a file")
