"""One comparison as the user asked for it: choosing the comparator, and calling it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from symtest import (
    NOTHING,
    Comparator,
    Comparison,
    Context,
    Failed,
    SymtestError,
)
from symtest_documents import display
from symtest_explain import Evidence
from symtest_flags import Flags, Settings

from ._chain import Chain
from ._contents import is_blank, true_to_size
from ._tolerances import omitted_limits

_RANGE = ("start_line", "end_line", "start_column", "end_column")


def parse_pairs(pairs: Iterable[str]) -> dict[str, Any]:
    """KEY=VALUE words as options. A repeated key makes a list."""
    values: dict[str, list[str]] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise SymtestError(f"{pair!r} is not KEY=VALUE")
        values.setdefault(key.strip(), []).append(value)
    return {key: given if given[1:] else given[0] for key, given in values.items()}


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


class TreeComparator(ABC):
    """A comparator of folders, whose baseline is updated entry by entry."""

    @abstractmethod
    def names(self, root: Path) -> list[str]:
        """The relative path of each entry that it would compare."""

    @abstractmethod
    def replaceable(self, comparison: Comparison) -> list[str]:
        """The entries whose replacement would make the folders match; none if nothing would."""

    def ignores(self, name: str) -> bool:
        """Whether the entry at that relative path is left out."""
        return False


class ExactIfStrict:
    """A comparator of text, for which line ends and a byte order mark count under `strict`."""

    def is_exact(self, context: Context) -> bool:
        return Settings.of(context.case).strict


class UpdateRefused(SymtestError):
    """No good baseline can be made of this result. The message says why."""


class PatternComparator(ABC):
    """A comparator whose baseline describes a result, and is not a copy of one.

    It gets both files unfiltered, since it must read its baseline before a filter changes it.
    """

    @abstractmethod
    def compare_through(
        self, baseline: Path, actual: Path, filters: Chain, context: Context
    ) -> Comparison: ...

    @abstractmethod
    def updated(self, baseline: Path, actual: Path, filters: Chain, context: Context) -> bytes:
        """A baseline that the actual file would match. The old one may not exist.

        Raises UpdateRefused.
        """


class Request(NamedTuple):
    type: str
    comparator: Comparator
    baseline: Path
    actual: Path
    filters: Chain
    is_guessed: bool = False
    """The file is of no known type. It is compared as bytes, or as text once it has filters."""

    @classmethod
    def of(
        cls, baseline: Path, actual: Path, options: Mapping[str, Any], context: Context, name: Path
    ) -> "Request":
        """`options` may hold `filters` and `type`; with no type, `name`'s extension decides."""
        from symtest_options import configure, parameters

        rest = dict(options)
        kind = str(rest.pop("type", None) or "auto").strip().lower()
        filters = Chain.parse(rest.pop("filters", None)).check(context)
        filters = filters._replace(of_csv=name.suffix.lower() == ".csv")
        is_guessed = False
        if kind == "auto":
            kind = infer_type(name, context)
            is_guessed = kind == "binary"
            ranged = any(rest.get(key) is not None for key in _RANGE)
            if kind == "binary" and (
                filters or (ranged and all(map(looks_like_text, (baseline, actual))))
            ):
                kind = "text"
        plugin = context.session.plugins.find(Comparator, kind, context)
        if filters and not plugin.compares_lines:
            raise SymtestError(f"filters work on lines of text, not on type {kind}")
        if issubclass(plugin, ExactIfStrict):
            filters = filters._replace(exact=Settings.of(context.case).strict)
        if plugin.needs_files and NOTHING in (baseline, actual):
            raise SymtestError(f"the {kind} comparator needs both 'actual' and 'baseline'")
        if Flags.of(context.session).analyses_errors and "error_analysis" in parameters(plugin):
            rest["error_analysis"] = True
        if not issubclass(plugin, TreeComparator):  # Each of its files is a comparison of its own.
            rest |= omitted_limits(rest, parameters(plugin), context)
        try:
            return cls(kind, configure(plugin, rest), baseline, actual, filters, is_guessed)
        except SymtestError as error:
            raise SymtestError(f"{kind} comparator: {error}") from None

    def run(self, context: Context) -> Comparison:
        """Filter both files and compare them. Raises SymtestError if that cannot be done."""
        self.require_files()
        if isinstance(self.comparator, PatternComparator):
            return self.compare(self.baseline, self.actual, context)
        try:
            baseline = self.filters.file(self.baseline, context, self.encoding)
            actual = self.filters.file(self.actual, context, self.encoding)
        except (Failed, OSError, UnicodeError) as error:
            raise SymtestError(str(error)) from error
        return self.compare(baseline, actual, context)

    def require_files(self) -> None:
        for path in (self.actual, self.baseline) if self.comparator.needs_files else ():
            if not path.exists():
                raise SymtestError(f"{display(path)} does not exist")
            if path != NOTHING and not path.is_file() and not path.is_dir():
                raise SymtestError(f"{display(path)} is a pipe, a socket or a device, not a file")

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        """The last part of `run`, on files that have been filtered."""
        try:
            if self.comparator.needs_files:
                baseline, actual = true_to_size(baseline, context), true_to_size(actual, context)
            comparison = self._compare(baseline, actual, context)
        except SymtestError:
            raise
        except (Failed, OSError) as error:
            raise SymtestError(str(error)) from error
        except (Exception, SystemExit) as error:
            raise context.session.plugins.blame("comparator", self.type, error) from error
        return Evidence(type=Evidence.of(comparison).type or self.type).onto(comparison)

    def new_baseline(self, context: Context) -> Path:
        stored = self.filters.stored(context).file(self.actual, context, self.encoding)
        if not isinstance(self.comparator, PatternComparator):
            return stored
        content = self.comparator.updated(self.baseline, stored, self.filters, context)
        (path := context.new_path(self.baseline.suffix)).write_bytes(content)
        return path

    @property
    def takes_filters(self) -> bool:
        return self.comparator.compares_lines or self.is_guessed

    @property
    def encoding(self) -> str:
        return getattr(self.comparator, "encoding", "utf-8")

    def _compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        """Filtered copies are called by the names of their originals."""
        if isinstance(self.comparator, PatternComparator):
            return self.comparator.compare_through(
                self.baseline, self.actual, self.filters, context
            )
        if (baseline, actual) == (self.baseline, self.actual):
            return self.comparator.compare(baseline, actual, context)

        label = " (filtered)" if self.filters else ""

        def renamed(text: str) -> str:
            for copy, original in ((baseline, self.baseline), (actual, self.actual)):
                text = text.replace(display(copy), display(original) + label)
            return text

        originals = self.baseline, self.actual
        if is_blank(baseline) and is_blank(actual) and not all(map(is_blank, originals)):
            context.warn("the filters leave no line to compare")
        if self.filters and any(getattr(self.comparator, key, None) for key in _RANGE):
            from ._positions import mind_ranges

            mind_ranges(self, context)
        try:
            found = self.comparator.compare(baseline, actual, context)
        except SymtestError as error:
            message = renamed(str(error))
            if "(filtered)" in message and self.type != "text":
                message += "\nif a filter has broken the format, use `ignore`, or `type: text`"
            raise type(error)(message) from None
        if self.filters and not found.identical:
            from ._positions import in_the_originals

            found = in_the_originals(found, self, context)
        return replace(found, diff=renamed(found.diff), summary=renamed(found.summary))


def looks_like_text(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with open(path, encoding="utf-8") as file:
            return not any("\0" in chunk for chunk in iter(lambda: file.read(1 << 20), ""))
    except (OSError, UnicodeError):
        return False
