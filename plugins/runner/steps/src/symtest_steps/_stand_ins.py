"""How a check treats `@stdout` and its kin, where they differ from the file that they stand for."""

import os
import re
from dataclasses import replace
from pathlib import Path

from symtest import Comparison, Context, Failed, SymtestError
from symtest_baselines import Embedded
from symtest_comparing import Request, infer_type
from symtest_documents import display, nearest

from ._checks import Check
from ._subjects import STAND_INS, File, Outputs


def settled(check: Check, context: Context) -> Check:
    """The check as it is meant: a file that really has such a name wins."""
    here = context.cwd or context.folder
    if isinstance(file := check.subject, File):
        if not os.path.lexists(file.path(here)) and (meant := nearest(file.name, STAND_INS)):
            raise Failed(f"{file.name} does not exist; did you mean {meant}?", fault=True)
        return check
    namesake: File = getattr(check.subject, "namesake")  # noqa: B009
    path, listed = os.path.normpath(namesake.path(here)), context.case.trait(Outputs)
    if not os.path.lexists(path) and not (listed and path in listed.listed_at):
        return check
    context.warn(
        f"{namesake.name} is taken as the file of that name, not as {check.subject.name};"
        f" write ./{namesake.name}"
    )
    return check._replace(subject=namesake)


def is_text_of_no_known_type(baseline: Path, actual: Path, context: Context) -> bool:
    sides = (path for path in (baseline, actual) if path.exists())
    return infer_type(baseline, context) == "binary" and all(map(_is_text, sides))


def _is_text(path: Path) -> bool:
    try:
        with open(path, encoding="utf-8") as file:
            return not any("\0" in chunk for chunk in iter(lambda: file.read(1 << 20), ""))
    except (OSError, UnicodeError):
        return False


def compared(name: str, request: Request, sides: tuple[Path, Path], context: Context) -> Comparison:
    """`request.compare`, with the subject's name in place of its scratch file's."""

    def renamed(text: str) -> str:
        return re.sub(rf"{re.escape(display(request.actual))}(?!\d)", lambda _: name, text)

    try:
        found = request.compare(*sides, context)
    except SymtestError as error:
        raise type(error)(renamed(str(error))) from None
    return replace(found, diff=renamed(found.diff), summary=renamed(found.summary))


def embeddable(request: Request, context: Context) -> Path:
    """The subject, with the last line end that an embedded baseline needs, if that is free.

    A JSON body seldom has one.
    """
    embedded = context.case.trait(Embedded)
    name = os.path.relpath(request.baseline, context.folder)
    if not embedded or name not in embedded.files:
        return request.actual
    if (content := request.actual.read_bytes())[-1:] in (b"", b"\n"):
        return request.actual
    (ended := context.new_path(request.baseline.suffix)).write_bytes(content + b"\n")
    try:
        is_free = request._replace(baseline=ended).run(context).identical
    except SymtestError:
        is_free = False
    return ended if is_free else request.actual
