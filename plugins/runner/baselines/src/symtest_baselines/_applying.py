"""The only code that writes a baseline."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from symtest import Proposal, SymtestError, remove
from symtest_documents import display, locked, replacing

from ._proposing import digest

_Wanted = dict[tuple[int, int] | None, str | None]
"""The digest of the new content for each span of a file; None stands for the whole file."""


class _Change(NamedTuple):
    path: Path
    content: Path | bytes | None
    before: str | None
    after: str | None
    receipt: bytes = b""


def apply(
    proposals: Sequence[Proposal], written: dict[Path, str | None], receipts: Path | None = None
) -> None:
    """Make one test's changes, each file atomically. Raises SymtestError, with nothing written, if
    a baseline has changed since it was compared or two proposals disagree.

    `written` remembers the digests that earlier calls left, so that tests cannot undo each other.
    A change to part of a file is first noted in `receipts`, so that the same call after a kill
    can tell its own work from a user's edit.
    """
    by_file: dict[str, list[Proposal]] = {}
    for proposal in proposals:
        by_file.setdefault(proposal.baseline.path, []).append(proposal)
    noted = receipts.read_bytes() if receipts and receipts.exists() else b""
    changes = [_change(each, noted) for each in by_file.values()]
    for change in changes:
        if written.get(change.path, change.after) != change.after:
            raise SymtestError(f"another test wants different content in {display(change.path)}")
        _needs_writing(change)
    try:
        if receipts and (news := b"".join(change.receipt for change in changes)):
            with open(receipts, "ab") as file:
                file.write(news)
        # Removals go first and from the inside out, which clears the way for the rest.
        removals = [change for change in changes if change.content is None]
        for change in sorted(removals, reverse=True, key=lambda change: change.path):
            if change.path.is_dir() and not change.path.is_symlink():
                change.path.rmdir()
            elif os.path.lexists(change.path):
                change.path.unlink()
        for change in sorted((c for c in changes if c.content is not None), key=lambda c: c.path):
            with locked(change.path.parent):
                if _needs_writing(change):
                    _write(change)
    except OSError as error:
        raise SymtestError(f"cannot write the baseline: {error}") from None
    written.update((change.path, change.after) for change in changes)


def _change(proposals: list[Proposal], noted: bytes) -> _Change:
    first = proposals[0]
    path = Path(first.baseline.path)
    wanted: _Wanted = {}
    for proposal in proposals:
        content = proposal.content and digest(proposal.content, follow=False)
        if wanted.setdefault(proposal.baseline.span, content) != content:
            raise SymtestError(f"two checks want different content in {proposal.label}")
    if first.baseline.span:
        return _spliced(Path(os.path.realpath(path)), proposals, wanted, noted)
    after = wanted[None]
    # A baseline that is a link is written through, unless links are what was compared.
    if after and not any((each or "").startswith("link:") for each in (first.digest, after)):
        path = Path(os.path.realpath(path)) if path.is_symlink() else path
    return _Change(path, Path(first.content) if first.content else None, first.digest, after)


def _spliced(path: Path, proposals: list[Proposal], wanted: _Wanted, noted: bytes) -> _Change:
    def receipt(after: str | None) -> bytes:
        return f"{proposals[0].digest} {wanted} {after}\n".encode()

    if (now := digest(path)) != proposals[0].digest:
        if receipt(now) in noted:
            return _Change(path, path, now, now)
        raise _edited(path)
    data = path.read_bytes()
    pieces = {p.baseline.span: Path(p.content) for p in proposals if p.baseline.span and p.content}
    for start, end in sorted(pieces, reverse=True):
        data = data[:start] + pieces[start, end].read_bytes() + data[end:]
    after = hashlib.sha256(data).hexdigest()
    return _Change(path, data, now, after, receipt(after))


def _needs_writing(change: _Change) -> bool:
    now = digest(change.path, follow=False)
    if now not in (change.before, change.after):
        raise _edited(change.path)
    return now != change.after


def _edited(path: Path) -> SymtestError:
    return SymtestError(f"{display(path)} has changed since it was compared, so it is left alone")


def _write(change: _Change) -> None:
    path, content = change.path, change.content
    if change.before == "folder":
        path.rmdir()
    if isinstance(content, Path) and (content.is_symlink() or content.is_dir()):
        remove(path)
        path.symlink_to(os.readlink(content)) if content.is_symlink() else path.mkdir()
        return
    with replacing(path) as file:
        if isinstance(content, bytes):
            file.write(content)
        elif content:
            with open(content, "rb") as source:
                shutil.copyfileobj(source, file)
