"""Putting a cure into a spec, in each format's way, and leaving the rest of the file as it is."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from symtest import Call
from symtest_documents import save
from symtest_edit import Node, SpecFile
from symtest_filters import split_chain
from symtest_txtar.words import quote

from ._cures import Cure, Unexplained
from ._sampling import Check


def write(check: Check, cure: Cure) -> None:
    """Lines below the check may move, so work from the end of a file."""
    path = Path(check.call.location.path)
    if check.case.format == "txtar":
        _into_script(path, check, cure)
        return
    if check.case.format not in ("btest", "cases"):
        raise Unexplained(f"add it by hand: {cure}")
    spec = SpecFile(path)
    (_into_btest if check.case.format == "btest" else _into_case)(spec, check, cure)
    spec.save()


def _pairs(cure: Cure, *, filters: bool) -> Iterator[str]:
    """As KEY=VALUE words, in which a repeated key makes a list."""
    for key, value in (cure.options | {"filters": cure.filters * filters}).items():
        for item in value if isinstance(value, list) else [value]:
            text = json.dumps(item, separators=(",", ":")) if isinstance(item, dict) else item
            yield f"{key}={text}"


def _without_limits(line: str, cure: Cure) -> str:
    for key in cure.options.keys() & {"rtol", "atol"}:
        line = re.sub(rf"\s+{key}=\S+", "", line)
    return line


def _into_script(path: Path, check: Check, cure: Cure) -> None:
    lines = path.read_bytes().decode(errors="surrogateescape").split("\n")
    row = check.call.location.line - 1
    line = lines[row].rstrip()
    indent, ending = line[: len(line) - len(line.lstrip())], "\r" * lines[row].endswith("\r")
    if check.call.action != "txtar.text":
        new = [" ".join([_without_limits(line, cure), *map(quote, _pairs(cure, filters=True))])]
    else:
        # A filter lasts to the end of the script, so later checks get back the ones that they had.
        later = any(
            call.action == "txtar.text" and call.location.line > row + 1
            for call in check.case.calls()
        )
        restored = ["off", *check.call.options["filters"]] if later else []
        before, after = (
            [f"{indent}filter {each}" for each in side] for side in (cure.filters, restored)
        )
        new = [*before, line, *after]
    lines[row : row + 1] = [each + ending for each in new]
    save(path, "\n".join(lines).encode(errors="surrogateescape"))


def _into_btest(spec: SpecFile, check: Check, cure: Cure) -> None:
    word = "diff" if check.call.action == "btest.diff" else "compare"
    action, line = _holder(spec, check.call, word)
    if word == "compare":
        spec.set(
            action, word, f"{_without_limits(line, cure)} {shlex.join(_pairs(cure, filters=True))}"
        )
        return
    files, *filters = split_chain(line)
    pairs = list(_pairs(cure, filters=False))
    if any(re.search(r"\s", pair) for pair in pairs):
        raise Unexplained(f"a diff line cannot hold {cure}")
    # With options, a diff goes by the file's extension; this one has been a diff of text.
    pairs += ["type=text"] * bool(pairs and not check.call.args[2:])
    files = " ".join([_without_limits(files, cure), *pairs])
    spec.set(action, word, " | ".join([files, *reversed(cure.filters), *filters]))


def _into_case(spec: SpecFile, check: Check, cure: Cure) -> None:
    if check.call.args:
        raise Unexplained(f"add it to the step's args by hand: {cure}")
    for key, value in (cure.options | {"filters": cure.filters}).items():
        entry, _ = _holder(spec, check.call, "baseline", check.call.options["baseline"])
        nested = entry.get("options")
        if value:
            spec.set(
                nested if nested and nested.get(key) else entry,
                key,
                _joined(key, check.options.get(key), value),
            )


def _joined(key: str, old: Any, new: Any) -> Any:
    if isinstance(new, dict):
        return {**(old or {}), **new}
    if isinstance(old, str) and isinstance(new, list):
        old = split_chain(old) if key == "filters" else [old]
    return [*(old or ()), *new] if isinstance(new, list) else new


def _holder(spec: SpecFile, call: Call, key: str, wanted: str | None = None) -> tuple[Node, str]:
    """The mapping on the call's line that has this key, and the key's text."""
    found = [
        (node, value.value) for node in spec.on_line(call.location.line) if (value := node.get(key))
    ]
    if found[1:]:
        found = [each for each in found if each[1].strip() == (wanted or call.text)]
    if len(found) != 1 or not found[0][1]:
        raise Unexplained("the spec is laid out too unusually to edit")
    return found[0]
