"""In a pair of runs, each must write its actual files itself, and start from the same ones."""

import contextlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from symtest import Context

from ._files import Files
from ._snapshots import CLOCK_TICK_NS, Stamp, stamps_below
from ._subjects import Outputs


class Before:
    """The actual files as they were once the working folder was ready."""

    def __init__(self, further: Iterable[Path], context: Context) -> None:
        listed = context.case.trait(Outputs)
        is_cleared = listed and listed.are_removed and str(context.folder) in listed.listed_at
        self._fresh = context.folder if context.case.folder is None or is_cleared else None
        known = {*map(Path, Files.of(context.case).actual), *further}
        self._lasting = {path for path in known if not self._is_fresh(path)}
        roots = (*self._lasting, *filter(None, [self._fresh]))
        self._stamps = {
            Path(path): stamp for root in roots for path, stamp in stamps_below(str(root))
        }
        if any(stamp.is_file and not stamp.is_settled for stamp in self._stamps.values()):
            context.session.sleep(CLOCK_TICK_NS / 1e9)
        self._begun_ns = time.time_ns()
        self._copies: dict[Path, str] = {}
        self._judged: set[Path] = set()

    def _is_fresh(self, path: Path) -> bool:
        return self._fresh is not None and path.is_relative_to(self._fresh)

    def stale(self, actual: Path, entries: Sequence[str]) -> list[Path]:
        """Those that this run has not written, of a file or of a folder's entries."""
        paths = [actual, *(actual / entry for entry in entries)]
        if actual in self._lasting:
            self._judged.update(paths)
        if not actual.is_dir():
            return [actual] if self._is_stale(actual) else []
        files = [path for path in paths if path.is_file() and not path.is_symlink()]
        stale = [*filter(self._is_stale, files)]
        # Both runs start from the same copies there, and some may be meant to stay.
        return [] if self._is_fresh(actual) and len(stale) < len(files) else stale

    def _is_stale(self, path: Path) -> bool:
        if not (now := Stamp.of(str(path))):
            return False  # Reading it will say that it is missing.
        if not (old := self._stamps.get(path)) or not old.is_file:
            # Its name may have been unknown until now, so only its time can tell its age.
            return max(now.changed, now.modified) < self._begun_ns - CLOCK_TICK_NS
        return now == old or (now.of_content == old.of_content and now.mode != old.mode)

    def save(self, folder: Path) -> None:
        """Copy the files that `put_back` may need."""
        for path, stamp in self._stamps.items():
            if stamp.is_file and not self._is_fresh(path):
                copy = os.path.join(tempfile.mkdtemp(dir=folder), "before")
                shutil.copy2(path, copy)
                self._copies[path] = copy

    def put_back(self) -> None:
        """Restores the files that the reference run changed, so the new run cannot pass on them."""
        for path in sorted(self._judged, reverse=True):
            if path.is_symlink():
                continue
            if path.is_file() and (path in self._copies or path not in self._stamps):
                path.unlink()
                if path in self._copies:
                    shutil.move(self._copies[path], path)
            elif path not in self._stamps:
                with contextlib.suppress(OSError):  # It may hold files that were not compared.
                    os.rmdir(path)
