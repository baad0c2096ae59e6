"""One comparison as the user asked for it: choosing the comparator, and calling it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from symtest import (
    NOTHING,
    Comparator,
    Comparison,
    Context,
    Failed,
    PluginError,
    SymtestError,
    configure,
    parameters,
)
from symtest_documents import display
from symtest_filters import Chain

_NOT_LINES = ("binary", "directory", "h5", "pcap")
_RANGE = ("start_line", "end_line", "start_column", "end_column")


def infer_type(path: Path, context: Context) -> str:
    """The comparator that has this extension as a second name; else binary."""
    plugins = context.session.plugins
    if path.is_dir():
        return "directory"
    if not (suffix := path.suffix.lower()) or suffix not in plugins.names("comparator", context):
        return "binary"
    alias = plugins.entry("comparator", suffix)
    twins = (
        entry.name
        for entry in plugins.entries
        if alias and entry.point.value == alias.point.value and not entry.name.startswith(".")
    )
    return next(twins, suffix)


class Request(NamedTuple):
    type: str
    comparator: Comparator
    baseline: Path
    actual: Path
    filters: Chain

    @classmethod
    def of(
        cls, baseline: Path, actual: Path, options: Mapping[str, Any], context: Context, name: Path
    ) -> Request:
        """`options` may hold `filters` and `type`; with no type, `name`'s extension decides."""
        rest = dict(options)
        kind = str(rest.pop("type", None) or "auto").strip().lower()
        filters = Chain.parse(rest.pop("filters", None)).check(context)
        if kind == "auto":
            kind = infer_type(name, context)
            ranged = any(rest.get(key) is not None for key in _RANGE)
            if kind == "binary" and (
                filters or (ranged and all(map(_looks_like_text, (baseline, actual))))
            ):
                kind = "text"
        if filters and kind in _NOT_LINES:
            raise SymtestError(f"filters work on lines of text, not on type {kind}")
        plugin = context.session.plugins.find(Comparator, kind, context)
        if plugin.needs_files and NOTHING in (baseline, actual):
            raise SymtestError(f"the {kind} comparator needs both 'actual' and 'baseline'")
        analysed = any(map(context.session.option, ("error_analysis", "error_analysis_all")))
        if analysed and "error_analysis" in parameters(plugin):
            rest["error_analysis"] = True
        try:
            return cls(kind, configure(plugin, rest), baseline, actual, filters)
        except SymtestError as error:
            raise SymtestError(f"{kind} comparator: {error}") from None

    def run(self, context: Context) -> Comparison:
        """Raises SymtestError if the files cannot be compared."""
        for path in (self.actual, self.baseline) if self.comparator.needs_files else ():
            if not path.exists():
                raise SymtestError(f"{display(path)} does not exist")
        try:
            comparison = (
                self._filtered(context)
                if self.filters
                else self.comparator.compare(self.baseline, self.actual, context)
            )
            return replace(comparison, details={"type": self.type, **comparison.details})
        except SymtestError:
            raise
        except (Failed, OSError) as error:
            raise SymtestError(str(error)) from error
        except (Exception, SystemExit) as error:
            blame: PluginError = context.session.plugins.blame("comparator", self.type, error)
            raise blame from error

    def new_baseline(self, context: Context) -> Path:
        return self.filters.stored(context).file(self.actual, context, self._encoding)

    @property
    def _encoding(self) -> str:
        return getattr(self.comparator, "encoding", "utf-8")

    def _filtered(self, context: Context) -> Comparison:
        originals = self.baseline, self.actual
        copies = [self.filters.file(path, context, self._encoding) for path in originals]

        def renamed(text: str) -> str:
            for copy, original in zip(copies, originals, strict=True):
                text = text.replace(display(copy), f"{display(original)} (filtered)")
            return text

        if self.actual.stat().st_size and not any(copy.stat().st_size for copy in copies):
            context.warn("the filters leave no line to compare")
        try:
            found = self.comparator.compare(copies[0], copies[1], context)
        except SymtestError as error:
            raise type(error)(renamed(str(error))) from None
        return replace(found, diff=renamed(found.diff), summary=renamed(found.summary))


def _looks_like_text(path: Path) -> bool:
    try:
        with open(path, encoding="utf-8") as file:
            return not any("\0" in chunk for chunk in iter(lambda: file.read(1 << 20), ""))
    except (OSError, UnicodeError):
        return False
