from __future__ import annotations

from pathlib import Path
from typing import Any

from symtest import Baseline, Case, Loader, Suite


class Scripts(Loader):
    def claims(self, path: Path) -> bool:
        return path.name.lower().endswith(".txtar") and path.is_file()

    def load(self, path: Path, name: str, suite: Suite) -> list[Case]:
        from ._script import load_script

        return load_script(path, name, suite)

    def words(self) -> list[str]:
        from ._parser import WORDS

        return list(WORDS)

    def check_update(self, baseline: Baseline, content: bytes) -> None:
        from symtest_documents.txtar import check_update

        check_update(baseline, content)

    def editor(self) -> Any:
        from ._editor import ScriptEditor

        return ScriptEditor()
