"""The base classes of comparators written for symtest-cli."""

from __future__ import annotations

import logging
from abc import ABC
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from symtest import Context, Session
from symtest_options import configure
from symtest_script import ChannelOptions

from .results import ComparisonResult, Raised, from_comparison, size_of


@dataclass
class CompareContext:
    workspace: str | None = None
    actual: str | None = None
    baseline: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    """The range, counted from 0."""
    error_analysis: bool = False


class ComparatorBase(ABC):  # noqa: B024 (so that a subclass may have abstract methods)
    """Supply `compare`; or `compare_files`; or `read_content` and `compare_content`."""

    comparator_type: ClassVar[str | None] = None
    path_params: ClassVar[tuple[str, ...]] = ()
    encoding = "utf-8"

    def __init__(
        self, encoding: str = "utf-8", chunk_size: int = 8192, verbose: bool = False
    ) -> None:
        self.encoding = encoding
        self.chunk_size = chunk_size
        self.verbose = verbose
        self.logger = logging.getLogger(f"symtest.{type(self).__name__}")

    def compare(self, ctx: CompareContext) -> ComparisonResult:
        return self.compare_files(ctx.baseline, ctx.actual, **ctx.params)

    def compare_files(
        self,
        file1: Any,
        file2: Any,
        start_line: int = 0,
        end_line: int | None = None,
        start_column: int = 0,
        end_column: int | None = None,
    ) -> ComparisonResult:
        if file1 is None or file2 is None:
            return ComparisonResult(error="this comparator needs both 'actual' and 'baseline'")
        window = start_line, end_line, start_column, end_column
        try:
            contents = [self.read_content(Path(file), *window) for file in (file1, file2)]
            identical, differences, *truncated = self.compare_content(*contents)
        except Exception as error:
            return Raised(str(file1), str(file2), error)
        result = ComparisonResult(
            str(file1), str(file2), *window, bool(identical), differences, truncated=any(truncated)
        )
        result.file1_size, result.file2_size = size_of(file1), size_of(file2)
        return result

    def read_content(
        self,
        file_path: Path,
        start_line: int = 0,
        end_line: int | None = None,
        start_column: int = 0,
        end_column: int | None = None,
    ) -> Any:
        raise NotImplementedError(f"{type(self).__name__} lacks read_content")

    def compare_content(self, content1: Any, content2: Any) -> tuple[Any, ...]:
        raise NotImplementedError(f"{type(self).__name__} lacks compare_content")


class FileComparator(ComparatorBase):
    """The 1.5 base for `read_content` and `compare_content`."""


class BaseComparator(ComparatorBase):
    """The 1.3 base, which passes over keys that it does not know."""

    def __init__(
        self, encoding: str = "utf-8", chunk_size: int = 8192, verbose: bool = False, **_: Any
    ) -> None:
        super().__init__(encoding, chunk_size, verbose)


@dataclass
class ChannelData:
    expected: Any
    actual: Any
    extra_stats: dict[str, Any] | None = None


class ExtractorComparator(ComparatorBase):
    """Supply `extract`; each channel is judged by its own tolerance."""

    def __init__(
        self,
        channels: Any = None,
        default_channel: Any = None,
        rtol: float = 1e-5,
        atol: float = 1e-8,
        **common: Any,
    ) -> None:
        super().__init__(**common)
        self.channels = channels or {}
        self.default_channel = default_channel or {}
        self.rtol = rtol
        self.atol = atol

    def extract(self, ctx: CompareContext) -> dict[str, ChannelData]:
        raise NotImplementedError(f"{type(self).__name__} lacks extract")

    def compare(self, ctx: CompareContext) -> ComparisonResult:
        given = {key: getattr(self, key) for key in ("channels", "default_channel", "rtol", "atol")}
        options = configure(ChannelOptions, given | {"error_analysis": ctx.error_analysis})
        try:
            extracted = {name: vars(data) for name, data in self.extract(ctx).items()}
            with Session() as session, Context(session) as context:
                found = options.judge(extracted, context)
        except Exception as error:
            return Raised(ctx.baseline, ctx.actual, error)
        return from_comparison(found, ctx.baseline, ctx.actual)
