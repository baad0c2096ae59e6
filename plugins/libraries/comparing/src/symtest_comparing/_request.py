"""One comparison as the user asked for it: choosing the comparator, and calling it."""

import re
import shutil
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
from ._choosing import RANGE, Choice, RefinesBytes, choose, opens_compressed
from ._contents import is_blank, looks_like_text, same_bytes, true_to_size
from ._elsewhere import note_compared, refuse_lfs_pointer, warn_of_data_elsewhere
from ._packing import has_magic, is_packed, packed_like, unpacked
from ._tolerances import LIMITS, TOLERANCES, omitted_limits

_SELECTIONS = ("tolerances", "ignore", "key_columns", "interpolate", "block")


def parse_pairs(pairs: Iterable[str]) -> dict[str, Any]:
    """KEY=VALUE words as options. A repeated key makes a list."""
    values: dict[str, list[str]] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise SymtestError(f"{pair!r} is not KEY=VALUE")
        values.setdefault(key.strip(), []).append(value)
    return {key: given if given[1:] else given[0] for key, given in values.items()}


def called(text: str, scratch: Path, name: str) -> str:
    """With this name in place of a scratch file's, which may be the start of another's."""
    return re.sub(rf"{re.escape(display(scratch))}(?!\d)", lambda _: name, text)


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
        return Settings.of(context.case).counts_line_ends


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
    equal_bytes_match: bool = False
    """Then neither file need be opened, nor any library loaded."""
    packed: tuple[Path, Path] | None = None
    """If `baseline` and `actual` are unpacked copies: the files that the user named."""

    @classmethod
    def of(
        cls, baseline: Path, actual: Path, options: Mapping[str, Any], context: Context, name: Path
    ) -> "Request":
        """`options` may hold `filters` and `type`; with no type, `name`'s extension decides."""
        from symtest_options import configure, parameters

        rest = dict(options)
        kind = str(rest.pop("type", None) or "auto").strip().lower()
        filters = Chain.parse(rest.pop("filters", None)).check(context)
        filters = filters._replace(
            of_csv=".csv" in map(str.lower, name.suffixes[-1 - is_packed(name) :])
        )
        choice = Choice(kind)
        if kind == "auto":
            choice = choose(name, (baseline, actual), rest, context, is_filtered=bool(filters))
        kind, is_guessed = choice
        if is_guessed and kind == "binary" and (asked := set(TOLERANCES).intersection(rest)):
            raise SymtestError(
                f"{display(name)} is neither text nor of a known type, so it cannot be compared"
                f" with {min(asked)}; name its type"
            )
        equal_bytes_match = (
            is_guessed and not filters and rest.keys().isdisjoint((*_SELECTIONS, *RANGE))
        )
        plugin = context.session.plugins.find(Comparator, kind, context)
        if filters and not plugin.compares_lines:
            raise SymtestError(f"filters work on lines of text, not on type {kind}")
        if issubclass(plugin, ExactIfStrict):
            filters = filters._replace(exact=Settings.of(context.case).counts_line_ends)
        if plugin.needs_files and NOTHING in (baseline, actual):
            raise SymtestError(f"the {kind} comparator needs both 'actual' and 'baseline'")
        if Flags.of(context.session).analyses_errors and "error_analysis" in parameters(plugin):
            rest["error_analysis"] = True
        if not issubclass(plugin, TreeComparator):  # Each of its files is a comparison of its own.
            rest |= omitted_limits(rest, parameters(plugin), context)
        is_opened = opens_compressed(plugin) and (is_packed(baseline) or is_packed(actual))
        if is_opened and getattr(plugin, "has_default_tolerance", False):
            rest |= {limit: 0.0 for limit in LIMITS if rest.get(limit) is None}
        try:
            comparator = configure(plugin, rest)
        except SymtestError as error:
            raise SymtestError(f"{kind} comparator: {error}") from None
        equal_bytes_match &= is_opened or issubclass(plugin, RefinesBytes)
        return cls(kind, comparator, baseline, actual, filters, is_guessed, equal_bytes_match)

    def run(self, context: Context) -> Comparison:
        """Filter both files and compare them. Raises SymtestError if that cannot be done."""
        self.require_files()
        request = self.opened(context)
        sides = request.baseline, request.actual
        if isinstance(self.comparator, PatternComparator):
            return request.compare(*sides, context)
        try:
            baseline, actual = (self.filters.file(side, context, self.encoding) for side in sides)
        except (Failed, OSError, UnicodeError) as error:
            raise SymtestError(str(error)) from error
        return request.compare(baseline, actual, context)

    def opened(self, context: Context) -> "Request":
        """With a copy in place of each compressed file, if the comparator wants its content."""
        sides = self.baseline, self.actual
        if self.packed or not any(map(self._unpacks, sides)) or self._has_equal_bytes():
            return self
        refuse_lfs_pointer(*sides)
        baseline, actual = (self.content(side, context) for side in sides)
        return self._replace(baseline=baseline, actual=actual, packed=sides)

    def _unpacks(self, path: Path) -> bool:
        if not is_packed(path) or not opens_compressed(type(self.comparator)):
            return False
        if has_magic(path):
            return True
        # An earlier symtest stored a plain result as it was, whatever the baseline's name.
        old = self.baseline
        return not (is_packed(old) and looks_like_text(old) and old.stat().st_size)

    def _has_equal_bytes(self) -> bool:
        return self.equal_bytes_match and same_bytes(self.baseline, self.actual)

    def require_files(self) -> None:
        for path in (self.actual, self.baseline) if self.comparator.needs_files else ():
            if not path.exists():
                raise SymtestError(f"{display(path)} does not exist")
            if path != NOTHING and not path.is_file() and not path.is_dir():
                raise SymtestError(f"{display(path)} is a pipe, a socket or a device, not a file")

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        """The last part of `run`, on files that have been opened and filtered."""
        named = self.packed or (self.baseline, self.actual)
        try:
            found = self._blamed(baseline, actual, context)
        except SymtestError as error:
            refuse_lfs_pointer(*named)
            if self.packed:
                raise type(error)(self._with_packed_names(str(error))) from None
            raise
        note_compared(named[1:], context)
        if found.identical:
            warn_of_data_elsewhere(named[1], context, self.actual)
        else:
            refuse_lfs_pointer(*named)
            diff, summary = map(self._with_packed_names, (found.diff, found.summary))
            found = replace(found, diff=diff, summary=summary)
        return Evidence(type=Evidence.of(found).type or self.type).onto(found)

    def _with_packed_names(self, text: str) -> str:
        for copy, original in zip((self.baseline, self.actual), self.packed or (), strict=False):
            text = called(text, copy, display(original))
        return text

    def _blamed(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        try:
            if self._has_equal_bytes():
                return Comparison()
            if self.comparator.needs_files:
                baseline, actual = true_to_size(baseline, context), true_to_size(actual, context)
            return self._compare(baseline, actual, context)
        except SymtestError:
            raise
        except (Failed, OSError) as error:
            raise SymtestError(str(error)) from error
        except (Exception, SystemExit) as error:
            raise context.session.plugins.blame("comparator", self.type, error) from error

    def new_baseline(self, context: Context) -> Path:
        """Compressed as the baseline's name says, if the comparator opens such files."""
        old, new = self.baseline, self.actual
        filters = self.filters.stored(context)
        is_pattern = isinstance(self.comparator, PatternComparator)
        if not (filters or is_pattern) and old.suffix.lower() == new.suffix.lower():
            return new
        stored = filters.file(self.content(new, context), context, self.encoding)
        if isinstance(self.comparator, PatternComparator):
            known = self.content(old, context) if old.exists() else old
            content = self.comparator.updated(known, stored, self.filters, context)
            (stored := context.new_path(old.suffix)).write_bytes(content)
        packs = is_packed(old) and opens_compressed(type(self.comparator))
        return packed_like(old, stored, context) if packs else stored

    def exaggerate(self, target: Path, context: Context) -> str | None:
        """The comparator's `exaggerate` of the actual file, which may be compressed."""
        from .noise import Exaggerating

        if not isinstance(self.comparator, Exaggerating):
            return None
        if not self._unpacks(self.actual):
            return self.comparator.exaggerate(self.actual, target, context)
        content = unpacked(self.actual, context)
        change = self.comparator.exaggerate(
            content, copy := context.new_path(content.suffix), context
        )
        if change:
            shutil.copyfile(packed_like(self.actual, copy, context), target)
        return change

    def content(self, path: Path, context: Context) -> Path:
        """One of the two files, or its unpacked copy if the comparator would get that."""
        return unpacked(path, context) if self._unpacks(path) else path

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
        if self.filters and any(getattr(self.comparator, key, None) for key in RANGE):
            from ._positions import warn_of_moved_ranges

            warn_of_moved_ranges(self, context)
        try:
            found = self.comparator.compare(baseline, actual, context)
        except SymtestError as error:
            message = renamed(str(error))
            names_a_filtered_copy = self.filters and message != str(error)
            if names_a_filtered_copy and self.type != "text":
                message += "\nif a filter has broken the format, use `ignore`, or `type: text`"
            raise type(error)(message) from None
        if self.filters and not found.identical:
            from ._positions import in_the_originals

            found = in_the_originals(found, self, context)
        return replace(found, diff=renamed(found.diff), summary=renamed(found.summary))
