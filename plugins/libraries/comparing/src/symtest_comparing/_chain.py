"""A filter is written `NAME ARG...`. An argument may be wrapped in ' or ", in which that quote is
doubled. A backslash is never special, so a regex is written as it is.
"""

import itertools
import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from symtest import Context, Failed, Filter, PluginError, SymtestError

_QUOTED = r"""(?<!\S)(?:(?:'[^']*')+|(?:"[^"]*")+)(?![^\s|])"""


def quote(word: str) -> str:
    return word if re.fullmatch(r"[\w,.:<>=+-]+", word) else "'{}'".format(word.replace("'", "''"))


def split_chain(text: str) -> list[str]:
    """At each `|` outside quotes."""
    masked = re.sub(_QUOTED, lambda match: "-" * len(match[0]), text)
    ends = [-1, *(bar.start() for bar in re.finditer(r"\|", masked)), len(text)]
    return [text[start + 1 : end].strip() for start, end in itertools.pairwise(ends)]


class UsersFilter(Filter):
    """One that sees a format's own notes too, as filters written for bfan expect."""


class CommaMinder(Filter):
    """One that could take a comma between two cells for a part of what it masks."""

    @abstractmethod
    def for_csv(self) -> Filter: ...


class Sorter(Filter):
    """One after which the order that lines came in no longer counts."""


class FilterSearch(NamedTuple):
    """A case's trait: where its users' filters are, and how they run.

    Without it they are sought beside the spec, then in the workspace.
    """

    folders: tuple[str, ...]
    """Each may hold a folder `filters`."""
    home: str | None = None
    """Their current folder, if not the test's working folder."""
    environment: Mapping[str, str] = {}


class _Use(NamedTuple):
    name: str
    args: tuple[str, ...]

    @classmethod
    def parse(cls, text: Any) -> "_Use":
        if not isinstance(text, str) or not text.strip():
            raise SymtestError(f"a filter is written as NAME ARG..., not {text!r}")
        words = []
        for quoted, bare in re.findall(rf"({_QUOTED})|(\S+)", text):
            if bare[:1] in ("'", '"'):
                raise SymtestError(f"a quote is not closed in the filter {text}")
            words.append(bare or quoted[1:-1].replace(quoted[0] * 2, quoted[0]))
        return cls(words[0], tuple(words[1:]))

    def build(self, context: Context) -> Filter:
        from symtest_options import configure

        plugin = context.session.plugins.find(Filter, self.name, context)
        try:
            return configure(plugin, {}, self.args)
        except SymtestError as error:
            raise PluginError(f"filter {self.name!r}: {error}") from None


class Stage(NamedTuple):
    """One thing that is done to lines: most rewrite each of them, or choose among them."""

    apply: Callable[[list[str]], Iterable[str]]
    sorts: bool = False


class Chain(NamedTuple):
    """Filters that apply in order. It is false if there are none."""

    uses: tuple[_Use, ...] = ()
    of_csv: bool = False
    exact: bool = False
    """A filtered file keeps its CRs and its byte order mark."""

    def __bool__(self) -> bool:
        return bool(self.uses)

    @classmethod
    def parse(cls, written: str | Iterable[str] | None) -> "Chain":
        texts = split_chain(written) if isinstance(written, str) else written or ()
        return cls(tuple(map(_Use.parse, texts)))

    def check(self, context: Context) -> "Chain":
        """Raise SymtestError for an unknown filter or a bad argument."""
        for use in self.uses:
            use.build(context)
        return self

    def stored(self, context: Context) -> "Chain":
        """Those that a new baseline must go through."""
        uses = tuple(use for use in self.uses if use.build(context).stored)
        return Chain(uses, exact=self.exact)

    def lines(self, lines: Iterable[str], context: Context, mark: str = "") -> Iterable[str]:
        """Lines that start with `mark` reach only users' own filters, and never come out."""

        def unmarked(lines: Iterable[str]) -> Iterable[str]:
            return (line for line in lines if not line.startswith(mark)) if mark else lines

        for use in self.uses:
            plugin = use.build(context)
            if self.of_csv and isinstance(plugin, CommaMinder):
                plugin = plugin.for_csv()
            seen = lines if isinstance(plugin, UsersFilter) else unmarked(lines)
            lines = _guarded(use.name, plugin, seen, context)
        return unmarked(lines)

    def stages(self, context: Context, mark: str = "") -> Iterator[Stage]:
        """The same as `lines`, one piece at a time."""
        unmarking = Stage(partial(Chain().lines, context=context, mark=mark))
        for use in self.uses:
            plugin = use.build(context)
            if mark and not isinstance(plugin, UsersFilter):
                yield unmarking
            alone = self._replace(uses=(use,))
            yield Stage(partial(alone.lines, context=context), isinstance(plugin, Sorter))
        if mark:
            yield unmarking

    def text(self, text: str, context: Context) -> str:
        return "\n".join(self.lines(text.split("\n") if text else [], context)) if self else text

    def file(self, path: Path, context: Context, encoding: str = "utf-8") -> Path:
        """A filtered copy, which lasts as long as the test."""
        if not self:
            return path
        copy = context.new_path(path.suffix)
        unended: list[str] = []

        def without_ends(lines: Iterable[str]) -> Iterator[str]:
            line = "\n"
            for line in lines:
                yield line.removesuffix("\n")
            unended.extend([] if line.endswith("\n") else [line])

        with (
            open_lines(path, encoding, exact=self.exact) as source,
            open(copy, "w", encoding=encoding, errors="surrogateescape", newline="\n") as target,
        ):
            filtered = iter(self.lines(without_ends(source), context))
            if (first := next(filtered, None)) is not None:
                target.write(first)
                target.writelines(f"\n{line}" for line in filtered)
                # A last line that had no end gets none, unless it is itself filtered out.
                if not (unended and self._keeps(unended[0], context)):
                    target.write("\n")
        return copy

    def _keeps(self, line: str, context: Context) -> bool:
        """A user's filter may count on seeing a whole file, so it is not asked."""
        ours = (use for use in self.uses if not isinstance(use.build(context), UsersFilter))
        return any(True for _ in Chain(tuple(ours)).lines([line], context))


def open_lines(path: Path, encoding: str, *, exact: bool) -> TextIO:
    """As filters see a file."""
    if exact:
        return open(path, encoding=encoding, errors="surrogateescape", newline="\n")
    reading = "utf-8-sig" if encoding == "utf-8" else encoding
    return open(path, encoding=reading, errors="surrogateescape")


def _guarded(name: str, plugin: Filter, lines: Iterable[str], context: Context) -> Iterator[str]:
    try:
        yield from plugin.apply(lines, context)
    except (SymtestError, Failed, OSError, UnicodeError):
        raise
    except (Exception, SystemExit) as error:
        raise context.session.plugins.blame("filter", name, error) from error
