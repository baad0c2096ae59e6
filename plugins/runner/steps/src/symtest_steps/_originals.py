"""The program cannot touch the expected side."""

import contextlib
import hashlib
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from symtest import Context, Failed
from symtest_documents import display, state_folder
from symtest_masking import Secrets

from ._snapshots import Snapshot

Ignores = Callable[[str], bool]
"""Tells the entries of a baseline folder that are no part of it."""


class Originals:
    """A test's baselines as they were before it began."""

    def __init__(self, paths: Iterable[str], context: Context) -> None:
        self._context = context
        self._snapshots = {path: Snapshot(path) for path in paths}
        self._judged: dict[str, Ignores] = {}
        self._failed: set[str] = set()

    def __contains__(self, path: str) -> bool:
        return path in self._snapshots

    def warn_of_earlier_writes(self, signatures: Mapping[str, str]) -> None:
        for path, at_the_start in signatures.items():
            if path in self and self._snapshots[path].signature != at_the_start:
                self._context.warn(
                    f"the baseline {display(path)} was written earlier in this run; if a"
                    " test is meant to make it, depend on that test"
                )

    def before_check(self, path: str, ignores: Ignores) -> None:
        self._judged[path] = ignores
        self._verify(path, is_fatal=True)

    def finish(self) -> None:
        """Once a baseline has been judged, a later step may mean to replace it."""
        for path in sorted(self._judged.keys() - self._failed):
            self._verify(path, is_fatal=False)
        for path in sorted(self._snapshots.keys() - self._judged.keys()):
            self._verify(path, is_fatal=True)

    def _verify(self, root: str, *, is_fatal: bool) -> None:
        snapshot = self._snapshots[root]
        written = {
            path: is_new
            for path, is_new in snapshot.written().items()
            if not self._is_ignored(path, root)
        }
        if not written:
            return
        changed = [path for path, is_new in written.items() if is_new and snapshot.was_there]
        if not changed:
            self._context.warn(f"the test itself writes its baseline {display(root)}")
            self._snapshots[root] = Snapshot(root)
            return
        message = f"the baseline {display(changed[0])} was changed while the test ran"
        if copies := [copy for path in changed if (copy := self._rescue(path, snapshot))]:
            kept = copies[0].parent if copies[1:] else copies[0]
            message += f"; what it held is in {display(kept)}"
        if is_fatal:
            self._failed.add(root)
            raise Failed(message, kind="file_compare", fault=True)
        self._context.warn(message)

    def _is_ignored(self, path: str, root: str) -> bool:
        ignores = self._judged.get(root)
        return bool(
            path != root and ignores and ignores(os.path.relpath(path, root).replace(os.sep, "/"))
        )

    def _rescue(self, path: str, snapshot: Snapshot) -> Path | None:
        """It is not put back, since the change may be the user's own edit. Secrets are masked."""
        if (content := snapshot.original(path)) is not None:
            secrets = Secrets.of(self._context.session)
            if secrets and secrets.held_in(content.decode(errors="surrogateescape")):
                content = secrets.mask_bytes(content, keep_length=True)
            name = f"{hashlib.sha256(content).hexdigest()[:8]}-{os.path.basename(path)[-200:]}"
            with contextlib.suppress(OSError):
                copy = state_folder(self._context.session.workspace) / "overwritten" / name
                copy.parent.mkdir(exist_ok=True)
                copy.write_bytes(content)
                return copy
        return None
