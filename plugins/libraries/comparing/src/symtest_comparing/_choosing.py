"""Which comparator a file gets, when the user names none."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from symtest import Comparator, Context, PluginError

from ._contents import looks_like_text
from ._packing import is_packed, starts_like_text
from ._tolerances import TOLERANCES
from ._types import mapped_type, project_types

RANGE = ("start_line", "end_line", "start_column", "end_column")
_OF_BINARY = ("similarity", "num_threads")
_OF_ANY_FILE = ("encoding", "chunk_size", "verbose")


class OpensCompressed:
    """A comparator that is given the content of a `.gz`, `.bz2` or `.xz` file."""

    has_default_tolerance: ClassVar[bool] = False
    """It does not apply to such a file."""

    @classmethod
    def opens_compressed(cls) -> bool:
        # Not inherited, since another package's subclass may open such files itself.
        return OpensCompressed in cls.__bases__


class RefinesBytes(OpensCompressed):
    """A comparator of files that `binary` would get without it.

    Where the extension chose it, equal bytes match unread. A folder's tolerance does not reach it.
    """

    @classmethod
    def opens_compressed(cls) -> bool:
        return True


def opens_compressed(plugin: type) -> bool:
    return issubclass(plugin, OpensCompressed) and plugin.opens_compressed()


class Choice(NamedTuple):
    type: str
    refines_bytes: bool = False
    """No map and no comparator of its own claims the extension, but at most a `RefinesBytes`."""


def infer_type(path: Path, context: Context) -> str:
    """By `compare.types`; else the comparator that has the extension as a name; else binary."""
    return by_name(path, context).type


def by_name(path: Path, context: Context) -> Choice:
    if path.is_dir():
        return Choice("directory")
    if mapped := mapped_type(path, project_types(context)):
        return Choice(mapped)
    if kind := _of_suffix(path, context):
        return Choice(kind, issubclass(_plugin(kind, context), RefinesBytes))
    inner = _of_suffix(path.with_suffix(""), context) if is_packed(path) else None
    if inner and opens_compressed(_plugin(inner, context)):
        return Choice(inner, True)
    return Choice("binary", True)


def _plugin(kind: str, context: Context) -> type:
    try:
        return context.session.plugins.find(Comparator, kind, context)
    except PluginError:
        return Comparator  # Whoever needs it will say why it cannot be loaded.


def _of_suffix(path: Path, context: Context) -> str | None:
    plugins = context.session.plugins
    if not (suffix := path.suffix.lower()) or suffix not in plugins.names("comparator", context):
        return None
    alias = plugins.entry("comparator", suffix)
    twins = (
        entry.name
        for entry in plugins.entries
        if alias and entry.point.value == alias.point.value and not entry.name.startswith(".")
    )
    # Another package may have taken the type's name, and left the extension.
    return next((name for name in twins if _is_alias(name, suffix, context)), suffix)


def _is_alias(name: str, suffix: str, context: Context) -> bool:
    one, other = (context.session.plugins.entry("comparator", each) for each in (name, suffix))
    return not (one and other) or one.point.value == other.point.value


def choose(
    name: Path,
    sides: tuple[Path, Path],
    options: Mapping[str, Any],
    context: Context,
    *,
    is_filtered: bool,
) -> Choice:
    """By the name, unless the options show that the file is meant as text or as bytes."""
    choice = by_name(name, context)
    given = {key for key, value in options.items() if value is not None}
    if choice.refines_bytes:
        choice = choice._replace(type=_meant(choice.type, name, sides, given, is_filtered, context))
    if choice.type == "text" and "interpolate" in given:
        return Choice("table")
    return choice


def _meant(
    kind: str,
    name: Path,
    sides: tuple[Path, Path],
    given: set[str],
    is_filtered: bool,
    context: Context,
) -> str:
    if is_filtered:
        takes_filters = context.session.plugins.find(Comparator, kind, context).compares_lines
        return kind if takes_filters else "text"
    is_ranged = not given.isdisjoint(RANGE)
    if is_ranged and all(map(looks_like_text, sides)):
        return "text"
    if given.intersection(_OF_BINARY) or (is_ranged and given <= {*RANGE, *_OF_ANY_FILE}):
        return "binary"
    may_be_text = kind == "binary" or (is_ranged and not is_packed(name))
    if may_be_text and given.intersection(TOLERANCES):
        return "text" if "encoding" in given or starts_like_text(sides[0]) else kind
    return kind
