"""Secrets in the files that symtest keeps."""

import os
from collections.abc import Iterator
from pathlib import Path

from symtest import Proposal, Session, SymtestError
from symtest_documents import replacing
from symtest_masking import Secrets

_BLOCK = 1 << 20
_OVERLAP = 1 << 14
"""Enough to tell a secret, even one that is spread over the rows of a wide table."""
_NOTE = "[symtest] secrets were masked in this file after its test, so it cannot be judged again"


def refuse(proposal: Proposal, session: Session) -> None:
    if not proposal.content:
        return
    secrets, content = Secrets.of(session), Path(proposal.content)
    is_new = proposal.digest is None
    if is_new and (name := secrets.held_in(os.path.basename(proposal.baseline.path))):
        raise SymtestError(f"the name of a new baseline would hold the secret {name}")
    for text in _blocks(content):
        if name := secrets.held_in(text):
            raise SymtestError(
                f"{proposal.label} would hold the secret {name}; keep its value out of the"
                " result, or write the baseline by hand and filter the value out"
            )
        if _NOTE in text:
            raise SymtestError(
                f"{proposal.label} would come from a file whose secrets have been masked"
            )
    if secrets and shows(content, secrets):
        doubt = (
            f"{proposal.label} would share a few characters with a secret;"
            " they are shown as ***, but an update writes them as they are"
        )
        session.shared((__name__, proposal.baseline), lambda: session.warn(doubt))


def shows(path: Path, secrets: Secrets) -> bool:
    return any(map(secrets.spans, _blocks(path)))


def scrub(path: Path, secrets: Secrets) -> None:
    if path.is_symlink() or not path.is_file() or not secrets or not shows(path, secrets):
        return
    text = ""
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
