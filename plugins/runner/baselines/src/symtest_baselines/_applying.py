"""The only code that writes a baseline."""

import contextlib
import os
import stat
from collections.abc import Mapping, Sequence
from pathlib import Path

from symtest import Proposal, SymtestError
from symtest_documents import display

from ._proposing import digest
from ._splices import Span, Splices, fingerprint
from ._transaction import Change, Transaction, edited

_Wanted = dict[tuple[int, int] | None, str | None]
"""The digest of the new content for each span of a file; None stands for the whole file."""
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def apply(
    proposals: Sequence[Proposal],
    written: dict[Path, str | None],
    receipts: Path | None = None,
    *,
    splices: Splices | None = None,
) -> None:
    """Make all of one test's changes, or none. Raises SymtestError if a baseline has changed since
    it was compared, two proposals disagree, or a file cannot be written.

    `written` remembers the digests that earlier calls left, so that tests cannot undo each other.
    A change to part of a file is first noted in `receipts`, so that the same call after a kill
    can tell its own work from a user's edit. With `splices`, it also applies after other tests'
    changes to other parts of that file.
    """
    with Transaction() as transaction:
        apply_in(transaction, proposals, written, splices or Splices(), receipts)


def apply_in(
    transaction: Transaction,
    proposals: Sequence[Proposal],
    written: dict[Path, str | None],
    splices: Splices,
    receipts: Path | None = None,
) -> None:
    """The same, in a transaction that the caller may undo later."""
    by_file: dict[str, list[Proposal]] = {}
    for proposal in proposals:
        by_file.setdefault(proposal.baseline.path, []).append(proposal)
    noted = receipts.read_bytes() if receipts and receipts.exists() else b""
    changes: dict[Path, Change] = {}
    for change in (_change(each, splices, noted) for each in by_file.values()):
        if changes.setdefault(change.path, change).after != change.after:
            raise SymtestError(f"two checks want different content in {display(change.path)}")
        if not change.is_partial and written.get(change.path, change.after) != change.after:
            raise _contested(display(change.path))
    try:
        if receipts and (news := b"".join(change.receipt for change in changes.values())):
            with open(receipts, "ab") as file:
                file.write(news)
        transaction.make(list(changes.values()))
    except OSError as error:
        raise SymtestError(f"cannot write the baseline: {error}") from None
    written.update((path, change.after) for path, change in changes.items())


def _contested(name: str) -> SymtestError:
    return SymtestError(f"another test wants different content in {name}")


def _change(proposals: list[Proposal], splices: Splices, noted: bytes) -> Change:
    first = proposals[0]
    path = Path(first.baseline.path)
    wanted: _Wanted = {}
    for proposal in proposals:
        content = proposal.content and digest(proposal.content, follow=False)
        if wanted.setdefault(proposal.baseline.span, content) != content:
            raise SymtestError(f"two checks want different content in {proposal.label}")
    if first.baseline.span:
        return _spliced(_target(path), proposals, wanted, splices, noted)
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


def _spliced(
    path: Path, proposals: list[Proposal], wanted: _Wanted, splices: Splices, noted: bytes
) -> Change:
    def receipt(after: str | None) -> bytes:
        return f"{proposals[0].digest} {wanted} {after}\n".encode()

    if not path.is_file():
        raise edited(path)
    now = fingerprint(data := path.read_bytes())
    if now != proposals[0].digest and receipt(now) in noted:
        return Change(path, data, now, now, is_partial=True)
    contents: dict[Span, bytes] = {}
    for proposal in proposals:
        if not proposal.baseline.span or not proposal.content:
            continue
        if not (place := splices.locate(proposal, data, now)):
            raise edited(path)
        if (content := Path(proposal.content).read_bytes()) != data[slice(*place.span)]:
            if not place.is_as_compared:
                raise _contested(proposal.label)
            contents[place.span] = content
    change = _with(path, data, contents, splices)
    return change._replace(receipt=receipt(change.after))


def _with(path: Path, data: bytes, contents: Mapping[Span, bytes], splices: Splices) -> Change:
    new = data
    for start, end in sorted(contents, reverse=True):
        new = new[:start] + contents[start, end] + new[end:]
    after = fingerprint(new)
    if contents:
        splices.note(path, data, after, contents)
    return Change(path, new, fingerprint(data), after, is_partial=True)


def held(proposal: Proposal, splices: Splices) -> bytes | None:
    """What the part of a file that it would replace holds now. None if that cannot be told."""
    with contextlib.suppress(OSError):
        data = Path(proposal.baseline.path).read_bytes()
        if place := splices.locate(proposal, data, fingerprint(data)):
            return data[slice(*place.span)]
    return None


def restore(proposal: Proposal, content: bytes, splices: Splices) -> None:
    """Take back a change to part of a file, and leave other parts as they are now.

    A file that someone has edited since is left to them.
    """
    path = Path(os.path.realpath(proposal.baseline.path))
    with contextlib.suppress(FileNotFoundError), Transaction() as transaction:
        data = path.read_bytes()
        place = splices.locate(proposal, data, fingerprint(data))
        if place and data[slice(*place.span)] != content:
            transaction.make([_with(path, data, {place.span: content}, splices)])
