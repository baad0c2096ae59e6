from __future__ import annotations

import hashlib
import os
import shutil
from pathlib import Path

from symtest import Baseline, Context, Proposal

from ._endings import judge_endings


def digest(path: str | Path, *, follow: bool = True) -> str | None:
    """Identifies what is at a path now; None if nothing is."""
    if not follow and os.path.islink(path):
        return f"link:{os.readlink(path)}"
    if os.path.isdir(path):
        return "folder"
    if os.path.exists(path) and not os.path.isfile(path):
        return "special"  # Opening a pipe would wait for a writer.
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (FileNotFoundError, NotADirectoryError):
        return None


def propose(context: Context, baseline: Baseline, label: str, content: Path | bytes) -> Proposal:
    """Keep a copy of the new content, which a later test might overwrite."""
    judge_endings(context)
    kept = context.session.new_path()
    if isinstance(content, bytes):
        kept.write_bytes(content)
    else:
        shutil.copyfile(content, kept)
    return Proposal(baseline, label, str(kept), digest(baseline.path))


def propose_entry(context: Context, baseline: Path, label: str, actual: Path) -> Proposal:
    """For one entry of a tree, which may be a file, a link, a folder or gone."""
    judge_endings(context)
    kept = copy_entry(actual, context.session.new_path())
    content = str(kept) if kept else None
    return Proposal(Baseline(str(baseline)), label, content, digest(baseline, follow=False))


def copy_entry(path: Path, copy: Path) -> Path | None:
    """A folder is copied without what is in it. None if nothing is there."""
    if path.is_symlink() or path.is_file():
        shutil.copyfile(path, copy, follow_symlinks=False)
    elif path.is_dir():
        copy.mkdir()
    else:
        return None
    return copy
