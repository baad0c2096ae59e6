from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from symtest import Comparator, Context, Session, SymtestError
from symtest_comparing import Request

from . import _folders
from ._adapter import WINDOW
from .comparators import ComparatorBase
from .results import ComparisonResult, from_comparison


class ComparatorFactory:
    @staticmethod
    def register_comparator(file_type: str, comparator_class: type[ComparatorBase]) -> None:
        _folders.by_hand[file_type.lower()] = comparator_class

    @staticmethod
    def set_plugin_dirs(plugin_dirs: Iterable[str]) -> None:
        _folders.further_folders[:] = plugin_dirs

    @staticmethod
    def reset() -> None:
        _folders.by_hand.clear()
        _folders.further_folders.clear()

    @staticmethod
    def get_available_comparators() -> list[str]:
        with Session() as session:
            return [
                name
                for name in session.plugins.names("comparator", Context(session))
                if "." not in name
            ]

    @staticmethod
    def get_comparator_class(file_type: str) -> type[ComparatorBase]:
        with Session() as session:
            own: type[ComparatorBase] | None = _folders.comparators(session).get(
                kind := file_type.lower()
            )
            session.plugins.find(Comparator, kind, Context(session))
        return own or type(f"{kind.title()}Comparator", (_Installed,), {"comparator_type": kind})

    @classmethod
    def create_comparator(cls, file_type: str, **options: Any) -> ComparatorBase:
        return cls.get_comparator_class(file_type)(**options)


class _Installed(ComparatorBase):
    """One of symtest's own comparators, behind the old methods."""

    def __init__(self, **options: Any) -> None:
        self.options = options

    def compare_files(
        self,
        file1: Any,
        file2: Any,
        start_line: int = 0,
        end_line: int | None = None,
        start_column: int = 0,
        end_column: int | None = None,
    ) -> ComparisonResult:
        bounds = zip(
            WINDOW, (start_line or None, end_line, start_column or None, end_column), strict=True
        )
        options = self.options | {key: bound + 1 for key, bound in bounds if bound is not None}
        baseline, actual = (Path(os.path.abspath(file)) for file in (file1, file2))
        with Session() as session, Context(session) as context:
            try:
                request = Request.of(
                    baseline, actual, options | {"type": self.comparator_type}, context, actual
                )
                return from_comparison(request.run(context), str(baseline), str(actual))
            except SymtestError as error:
                return ComparisonResult(
                    str(baseline), str(actual), identical=False, error=str(error)
                )
