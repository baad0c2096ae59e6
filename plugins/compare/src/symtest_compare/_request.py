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

    @classmethod
    def of(
        cls, baseline: Path, actual: Path, options: Mapping[str, Any], context: Context, name: Path
    ) -> Request:
        """`options` may hold `type`; if not, the extension of `name` decides."""
        rest = dict(options)
        kind = str(rest.pop("type", None) or "auto").strip().lower()
        if kind == "auto":
            kind = infer_type(name, context)
            ranged = any(rest.get(key) is not None for key in _RANGE)
            if kind == "binary" and ranged and all(map(_looks_like_text, (baseline, actual))):
                kind = "text"
        plugin = context.session.plugins.find(Comparator, kind, context)
        if plugin.needs_files and NOTHING in (baseline, actual):
            raise SymtestError(f"the {kind} comparator needs both 'actual' and 'baseline'")
        analysed = any(map(context.session.option, ("error_analysis", "error_analysis_all")))
        if analysed and "error_analysis" in parameters(plugin):
            rest["error_analysis"] = True
        try:
            return cls(kind, configure(plugin, rest), baseline, actual)
        except SymtestError as error:
            raise SymtestError(f"{kind} comparator: {error}") from None

    def run(self, context: Context) -> Comparison:
        """Raises SymtestError if the files cannot be compared."""
        for path in (self.actual, self.baseline) if self.comparator.needs_files else ():
            if not path.exists():
                raise SymtestError(f"{display(path)} does not exist")
        try:
            comparison = self.comparator.compare(self.baseline, self.actual, context)
            return replace(comparison, details={"type": self.type, **comparison.details})
        except SymtestError:
            raise
        except (Failed, OSError) as error:
            raise SymtestError(str(error)) from error
        except (Exception, SystemExit) as error:
            blame: PluginError = context.session.plugins.blame("comparator", self.type, error)
            raise blame from error


def _looks_like_text(path: Path) -> bool:
    try:
        with open(path, encoding="utf-8") as file:
            return not any("\0" in chunk for chunk in iter(lambda: file.read(1 << 20), ""))
    except (OSError, UnicodeError):
        return False
