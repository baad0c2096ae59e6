"""The only code that writes a baseline."""

import hashlib
import os
import stat
from collections.abc import Sequence
from pathlib import Path

from symtest import Proposal, SymtestError
from symtest_documents import display

from ._proposing import digest
from ._transaction import Change, Transaction, edited

_Wanted = dict[tuple[int, int] | None, str | None]
"""The digest of the new content for each span of a file; None stands for the whole file."""
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def apply(
    proposals: Sequence[Proposal], written: dict[Path, str | None], receipts: Path | None = None
) -> None:
    """Make all of one test's changes, or none. Raises SymtestError if a baseline has changed since
    it was compared, two proposals disagree, or a file cannot be written.

    `written` remembers the digests that earlier calls left, so that tests cannot undo each other.
    A change to part of a file is first noted in `receipts`, so that the same call after a kill
    can tell its own work from a user's edit.
    """
    with Transaction() as transaction:
        apply_in(transaction, proposals, written, receipts)


def apply_in(
    transaction: Transaction,
    proposals: Sequence[Proposal],
    written: dict[Path, str | None],
    receipts: Path | None = None,
) -> None:
    """The same, in a transaction that the caller may undo later."""
    by_file: dict[str, list[Proposal]] = {}
    for proposal in proposals:
        by_file.setdefault(proposal.baseline.path, []).append(proposal)
    noted = receipts.read_bytes() if receipts and receipts.exists() else b""
    changes: dict[Path, Change] = {}
    for change in (_change(each, noted) for each in by_file.values()):
        if changes.setdefault(change.path, change).after != change.after:
            raise SymtestError(f"two checks want different content in {display(change.path)}")
        if written.get(change.path, change.after) != change.after:
            raise SymtestError(f"another test wants different content in {display(change.path)}")
    try:
        if receipts and (news := b"".join(change.receipt for change in changes.values())):
            with open(receipts, "ab") as file:
                file.write(news)
        transaction.make(list(changes.values()))
    except OSError as error:
        raise SymtestError(f"cannot write the baseline: {error}") from None
    written.update((path, change.after) for path, change in changes.items())


def _change(proposals: list[Proposal], noted: bytes) -> Change:
    first = proposals[0]
    path = Path(first.baseline.path)
    wanted: _Wanted = {}
    for proposal in proposals:
        content = proposal.content and digest(proposal.content, follow=False)
        if wanted.setdefault(proposal.baseline.span, content) != content:
            raise SymtestError(f"two checks want different content in {proposal.label}")
    if first.baseline.span:
        return _spliced(_target(path), proposals, wanted, noted)
    after = wanted[None]
    # A baseline that is a link is written through, unless links are what was compared.
    links = [each for each in (first.digest, after) if (each or "").startswith("link:")]
    if after and first.digest and not links:
        path = _target(path)
    elif after and not links and path.is_symlink() and not path.exists():
        path = Path(os.path.realpath(path))
    return Change(path, Path(first.content) if first.content else None, first.digest, after)


def _target(path: Path) -> Path:
    """A store of files, as git-annex, DVC and Nix keep, is read-only, which would not stop root."""
    target = Path(os.path.realpath(path))
    if target != path and target.exists():
        guard = target if path.is_symlink() else target.parent
        if not guard.stat().st_mode & _WRITABLE:
            raise SymtestError(
                f"{display(path)} links to {display(target)}, which is read-only;"
                " unlock it, or put a copy in place of the link"
            )
    return target


def _spliced(path: Path, proposals: list[Proposal], wanted: _Wanted, noted: bytes) -> Change:
    def receipt(after: str | None) -> bytes:
        return f"{proposals[0].digest} {wanted} {after}\n".encode()

    if (now := digest(path)) != proposals[0].digest:
        if receipt(now) in noted:
            return Change(path, path, now, now)
        raise edited(path)
    data = path.read_bytes()
    pieces = {p.baseline.span: Path(p.content) for p in proposals if p.baseline.span and p.content}
    for start, end in sorted(pieces, reverse=True):
        data = data[:start] + pieces[start, end].read_bytes() + data[end:]
    after = hashlib.sha256(data).hexdigest()
    return Change(path, data, now, after, receipt(after))
