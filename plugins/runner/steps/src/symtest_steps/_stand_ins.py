"""How a check treats `@stdout` and its kin, where they differ from the file that they stand for."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import symtest_comparing as comparing
from symtest import Comparison, Context, Failed, SymtestError
from symtest_documents import nearest

from ._checks import Check
from ._subjects import STAND_INS, File, Outputs, Subject, namesake_of


def refuse_a_misspelt_stream(subject: Subject, paths: Sequence[Path]) -> None:
    name = subject.name
    if not isinstance(subject, File) or not name.startswith("@") or os.path.lexists(paths[0]):
        return
    if (meant := nearest(name, STAND_INS)) and meant != name:
        raise Failed(f"{name} does not exist; did you mean {meant}?", fault=True)


def settled(check: Check, context: Context) -> Check:
    """The check as it is meant: a file that really has such a name wins."""
    if not (namesake := namesake_of(check.subject)):
        return check
    path = os.path.normpath(namesake.path(context.cwd or context.folder))
    listed = context.case.trait(Outputs)
    if not os.path.lexists(path) and not (listed and path in listed.listed_at):
        return check
    context.warn(
        f"{namesake.name} is taken as the file of that name, not as {check.subject.name};"
        f" write ./{namesake.name}"
    )
    return check._replace(subject=namesake)


def guessed_type(
    options: Mapping[str, Any], baseline: Path, actual: Path, context: Context
) -> dict[str, str]:
    """A stream is mostly text, which deserves a diff even if its baseline is `want.golden`."""
    if options.get("type") or comparing.infer_type(baseline, context) != "binary":
        return {}
    sides = (path for path in (baseline, actual) if path.exists())
    return {"type": "text"} if all(map(comparing.looks_like_text, sides)) else {}


def compared(
    name: str, request: comparing.Request, sides: tuple[Path, Path], context: Context
) -> Comparison:
    """`request.compare`, with the subject's name in place of its scratch file's."""

    def renamed(text: str) -> str:
        return comparing.called(text, request.actual, name)

    try:
        found = request.compare(*sides, context)
    except SymtestError as error:
        raise type(error)(renamed(str(error))) from None
    return replace(found, diff=renamed(found.diff), summary=renamed(found.summary))


def embeddable(request: comparing.Request, context: Context) -> Path:
    """The subject, with the last line end that an embedded baseline needs, if that is free.

    A JSON body seldom has one.
    """
    from symtest_baselines import Embedded

    embedded = context.case.trait(Embedded)
    if not embedded or embedded.name_of(request.baseline, context) not in embedded.files:
        return request.actual
    if (content := request.actual.read_bytes())[-1:] in (b"", b"\n"):
        return request.actual
    (ended := context.new_path(request.baseline.suffix)).write_bytes(content + b"\n")
    try:
        is_free = request._replace(baseline=ended).run(context).identical
    except SymtestError:
        is_free = False
    return ended if is_free else request.actual
