"""A check of whole files: by a comparator, or line by line."""

import itertools
from pathlib import Path

from symtest import Comparison, Failed, PluginError, SymtestError
from symtest_comparing import Request, is_blank, same_bytes
from symtest_explain import Evidence
from symtest_secrets import scrub_at_the_end

from . import _stand_ins
from ._subjects import namesake_of
from .checking import Checking

_ALIGNED_LINES = 1_000_000


def judge_files(checking: Checking) -> None:
    """Raises Failed unless the two files match."""
    check, context = checking.check, checking.context
    names = check.subject.name or None, check.expected.written or None
    try:
        request = checking.request()
    except SymtestError as error:
        context.comparison = Evidence(check.options.get("type"), *names).onto(Comparison())
        # As a PluginError it is a fault, which no retry repeats.
        raise PluginError(str(error)) from None
    checking.filters = request.filters if request else checking.filters
    named = Evidence(request.type if request else "text", *names)
    context.comparison = named.onto(Comparison())
    diff_file = Path(f"{checking.subject[0]}{check.copies.diff}") if check.copies else None
    if diff_file:
        diff_file.unlink(missing_ok=True)
    checking.take_subject(needs_baseline=request is None or request.comparator.needs_files)
    context.comparison = found = named.onto(_compare(checking, request))
    if found.identical:
        return
    if diff_file:
        diff_file.write_text(found.diff or f"{found.summary}\n", "utf-8", "surrogateescape")
        scrub_at_the_end(diff_file, context)
    if not checking.has_subject() or not named.baseline:
        raise Failed(f"the {named.type} comparison failed", kind=checking.kind)
    raise checking.mismatch(f"{named.actual} differs from {named.baseline}")


def _compare(checking: Checking, request: Request | None) -> Comparison:
    check, context = checking.check, checking.context
    try:
        if request:
            request = request._replace(actual=checking.actual().original())
            request.require_files()
            request = request.opened(context)
            sides = _filtered(checking, request.encoding, request if request.packed else None)
            if namesake_of(check.subject):
                return _stand_ins.compared(check.subject.name, request, sides, context)
            return request.compare(*sides, context)
        if not checking.has_subject():
            raise Failed(f"{check.subject.name} does not exist", kind=checking.kind)
        names = check.expected.written, check.subject.name
        return _same_lines(*_filtered(checking, "utf-8"), names)
    except PluginError:
        raise
    except (SymtestError, OSError, UnicodeError) as error:
        fault = context.case.expected_failure is not None and not _can_judge(checking, request)
        raise Failed(f"cannot compare: {error}", kind=checking.kind, fault=fault) from None


def _can_judge(checking: Checking, request: Request | None) -> bool:
    """Whether the trouble is the actual file's alone, and so a wrong result like any other."""
    if request is None or not request.comparator.needs_files:
        return request is None and checking.baseline.is_file()
    try:
        return request._replace(actual=checking.baseline).run(checking.context).identical
    except (SymtestError, OSError):
        return False


def _filtered(
    checking: Checking, encoding: str, opened: Request | None = None
) -> tuple[Path, Path]:
    """The baseline and the actual file, as they are compared."""
    check, context = checking.check, checking.context
    old_copy = new_copy = None
    if copies := check.copies:
        old_copy = context.folder / f"{checking.baseline.name}{copies.expected}"
        new_copy = context.folder / f"{checking.subject[0].name}{copies.actual}"
        scrub_at_the_end(old_copy, context)
        scrub_at_the_end(new_copy, context)
    actual, expected = checking.actual(), checking.expected()
    if opened:
        actual, expected = actual.read_from(opened.actual), expected.read_from(opened.baseline)
    checking.require_text(actual, new := actual.file(new_copy, encoding))
    old = expected.file(old_copy, encoding)
    if check.reading.needs_text and is_blank(old):
        raise checking.mismatch(f"{expected.name} has no line left to compare")
    return old, new


def _same_lines(old: Path, new: Path, names: tuple[str, str]) -> Comparison:
    if same_bytes(old, new):
        return Comparison()
    from symtest_comparing.diff import diff_lines

    sides = _head(old), _head(new)
    found = diff_lines(*sides, names=names, whole=max(map(len, sides)) < _ALIGNED_LINES)
    if found.identical:
        return Comparison(total=1, summary=f"they differ after line {_ALIGNED_LINES:,}")
    return found


def _head(path: Path) -> list[str]:
    with open(path, encoding="utf-8", errors="surrogateescape", newline="\n") as file:
        return list(itertools.islice(file, _ALIGNED_LINES))
