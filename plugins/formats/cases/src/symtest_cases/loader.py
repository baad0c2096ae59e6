from collections.abc import Mapping
from pathlib import Path
from typing import Any

from symtest import Case, Loader, Suite
from symtest_documents import DOCUMENT_SUFFIXES


class CaseFiles(Loader):
    fallback = True

    def claims(self, path: Path) -> bool:
        name = path.name.lower()
        named = name.startswith("test_cases") or ".symtest." in name
        return named and name.endswith(DOCUMENT_SUFFIXES) and path.is_file()

    def load(self, path: Path, name: str, suite: Suite) -> list[Case]:
        from ._loading import load_file

        return load_file(path, suite)

    def schema(self) -> Mapping[str, Any]:
        from .schema import SCHEMA

        return SCHEMA

    def editor(self) -> Any:
        from ._editor import CaseFileEditor

        return CaseFileEditor()
