"""The new baseline that a subject would make."""

import os
from pathlib import Path

from symtest import Baseline, Context, Proposal
from symtest_baselines import propose, propose_entry
from symtest_comparing import Chain, Request, TreeComparator, UpdateRefused

from ._checks import Check
from ._commands import Command, Input
from ._subjects import File
from .sides import SPACE, Side, takes_any_line_end


def proposals(
    check: Check,
    baseline: Path,
    actual: Side,
    stored: Chain,
    request: Request | None,
    context: Context,
) -> list[Proposal]:
    """Of the check's filters, only the `stored` ones go into a baseline."""
    label, original = check.baseline_label or "", actual.original()
    if _is_an_input(check.expected.written, context):
        context.warn(f"{check.expected.written} is also an input, which an update would change")
    if original.is_dir():
        names = _changed_entries(baseline, original, request, context)
        if len({*map(os.path.normcase, names)}) < len({*names}):
            raise UpdateRefused("a name has changed only in letter case; rename it in the baseline")
        return [_entry(baseline, original, name, label, context) for name in names]
    if baseline.is_dir():
        return []
    content = new_content(check, baseline, actual, stored, request, context)
    return [propose(context, Baseline(str(baseline)), label, content)]


def new_content(
    check: Check,
    baseline: Path,
    actual: Side,
    stored: Chain,
    request: Request | None,
    context: Context,
) -> Path | bytes:
    """For a baseline that is a file, or absent."""
    original = actual.original()
    content: Path | bytes
    if check.operator == "fits pattern":
        content = _updated_pattern(check, baseline, actual.through(stored), context)
    elif check.reading.trim == "ends":
        content = _between_margins(actual.through(stored).text(), baseline)
    elif check.operator == "equals" and takes_any_line_end(check.reading, context):
        content = actual.through(stored).text().encode(errors="surrogateescape")
    elif request:
        content = request._replace(actual=original).new_baseline(context)
    else:
        content = stored.file(original, context)
    if not request and isinstance(content, bytes) and takes_any_line_end(check.reading, context):
        content = _with_line_ends_of(baseline, content)
    return content


def _updated_pattern(check: Check, baseline: Path, actual: Side, context: Context) -> bytes:
    from .patterns import pattern_of

    old = Side(check.expected.written, [baseline], check.reading, Chain(), context)
    new = pattern_of(
        check, old.text() if baseline.exists() else "", actual.text(), context
    ).updated()
    if check.reading.trim == "ends":
        return _between_margins(new.strip(SPACE), baseline)
    return new.encode(errors="surrogateescape")


def _is_an_input(name: str, context: Context) -> bool:
    commands = (call for call in context.case.calls() if isinstance(call.request, Command | Input))
    return any(name in call.args or call.request.stdin == File(name) for call in commands)


def _entry(baseline: Path, actual: Path, name: str, label: str, context: Context) -> Proposal:
    """What lies behind a link is no part of its tree."""

    def is_behind_a_link(root: Path) -> bool:
        return any((root / above).is_symlink() for above in Path(name).parents[:-1])

    source = context.new_path() if is_behind_a_link(actual) else actual / name
    proposal = propose_entry(context, baseline / name, Path(label, name).as_posix(), source)
    return proposal._replace(digest=None) if is_behind_a_link(baseline) else proposal


def _changed_entries(
    baseline: Path, actual: Path, request: Request | None, context: Context
) -> list[str]:
    if not request or not isinstance(request.comparator, TreeComparator):
        return []
    if not baseline.exists() or not context.comparison:
        return ["", *request.comparator.names(actual)]
    return request.comparator.replaceable(context.comparison)


def _between_margins(text: str, baseline: Path) -> bytes:
    """The white space at the ends of the old baseline was not compared, so it stays."""
    old = baseline.read_bytes().decode(errors="surrogateescape") if baseline.exists() else ""
    if kept := old.strip(SPACE):
        lead = len(old) - len(old.lstrip(SPACE))
        new = old[:lead] + text + old[lead + len(kept) :]
    else:
        new = f"{text}\n{old}"
    return new.encode(errors="surrogateescape")


def _with_line_ends_of(baseline: Path, content: bytes) -> bytes:
    """They were not compared, so a baseline of CRLF lines stays one."""
    old = baseline.read_bytes() if baseline.exists() else b""
    if b"\n" not in old or old.count(b"\n") != old.count(b"\r\n"):
        return content
    return content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
