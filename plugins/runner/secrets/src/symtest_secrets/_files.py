"""Secrets in the files that symtest keeps."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from symtest import Context, Proposal, Session, SymtestError
from symtest_documents import replacing
from symtest_masking import Secrets

_BLOCK = 1 << 20
_OVERLAP = 1 << 10
"""Far more than it takes to tell a secret."""
_NOTE = "[symtest] secrets were masked in this file after its test, so it cannot be judged again"


def refuse_secrets(proposals: Iterable[Proposal], session: Session) -> None:
    """Raises SymtestError if one of these new baselines would hold a secret."""
    secrets = Secrets.of(session)
    for proposal in proposals if secrets.names else ():
        if not proposal.content:
            continue
        is_new = proposal.digest is None
        if is_new and (name := secrets.held_in(os.path.basename(proposal.baseline.path))):
            raise SymtestError(f"the name of a new baseline would hold the secret {name}")
        for text in _blocks(Path(proposal.content)):
            if name := secrets.held_in(text):
                raise SymtestError(
                    f"{proposal.label} would hold the secret {name}; keep its value out of the"
                    " result, or write the baseline by hand and filter the value out"
                )
            if _NOTE in text:
                raise SymtestError(
                    f"{proposal.label} would come from a file whose secrets have been masked"
                )


def shows_secrets(files: Iterable[Path], session: Session) -> bool:
    """Whether anything in them would be masked."""
    secrets = Secrets.of(session)
    return bool(secrets) and any(secrets.spans(text) for path in files for text in _blocks(path))


def scrub_at_the_end(path: Path, context: Context) -> None:
    """Mask a file that is left for the user, once no check of the test can read it."""
    if Secrets.of(context.session).names:
        context.state((__name__, path), lambda: context.defer(lambda: _scrub(path, context)))


def _scrub(path: Path, context: Context) -> None:
    if path.is_symlink() or not path.is_file() or not shows_secrets([path], context.session):
        return
    secrets, text = Secrets.of(context.session), ""
    with replacing(path, durable=False) as file:
        for text in _lines(path):
            file.write(secrets.mask(text).encode(errors="surrogateescape"))
        # Or else a later check would find two different secrets equal.
        file.write(f"{_NOTE}\n".encode() if text.endswith("\n") else f"\n{_NOTE}\n".encode())


def _lines(path: Path) -> Iterator[str]:
    """Whole lines, many at a time."""
    with open(path, encoding="utf-8", errors="surrogateescape", newline="") as file:
        while lines := file.readlines(_BLOCK):
            yield "".join(lines)


def _blocks(path: Path) -> Iterator[str]:
    """Each repeats the end of the one before. A link holds its target, and a folder nothing."""
    if path.is_symlink():
        yield os.readlink(path)
    elif path.is_file():
        with open(path, encoding="utf-8", errors="surrogateescape", newline="") as file:
            text = ""
            while block := file.read(_BLOCK):
                yield (text := text[-_OVERLAP:] + block)
