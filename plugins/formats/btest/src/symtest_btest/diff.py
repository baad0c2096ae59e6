"""`diff: RESULT REFERENCE [KEY=VALUE...] [| FILTER]...`. The last filter runs first."""

from __future__ import annotations

import itertools
import os
from dataclasses import replace
from pathlib import Path

from symtest import Action, Baseline, Call, Comparison, Context, Failed, Proposal
from symtest_baselines import digest, propose
from symtest_filters import Chain

from ._transcripts import MARK

_ALIGNED_LINES = 1_000_000


def paths(call: Call, context: Context) -> tuple[Path, Path]:
    """The result and the reference."""
    return context.folder.parent / call.args[0], Path(call.baselines[0].path)


def proposal(call: Call, context: Context) -> Proposal:
    result, reference = paths(call, context)
    if not result.is_file():
        raise Failed(f"{call.args[0]} does not exist", kind="file_compare")
    content = Chain.parse(call.options["filters"]).stored(context).file(result, context)
    return propose(
        context, Baseline(str(reference)), f"{context.case.name}/{call.args[1]}", content
    )


class Diff(Action):
    def run(self, context: Context, call: Call) -> None:
        result, reference = paths(call, context)
        report = result.with_name(f"{result.name}.diff")
        report.unlink(missing_ok=True)
        options = call.args[2:]
        if options and not result.name.startswith("transcript.") and "type=text" not in options:
            filters = {"filters": call.options["filters"]} if call.options["filters"] else {}
            names = (os.path.relpath(path, context.folder) for path in (result, reference))
            context.perform(
                replace(call, action="compare", args=(*names, *options), options=filters)
            )
            return
        if not result.is_file():
            raise Failed(f"{call.args[0]} does not exist", kind="file_compare")
        chain = Chain.parse(call.options["filters"])
        new, old = (
            context.folder / f"{result.name}.sfiltered",
            context.folder / f"{reference.name}.rfiltered",
        )
        has_lines = _filter(context.observe(result), new, chain, context)
        if not reference.is_file():
            message = f"{call.args[1]} does not exist; --update-baseline creates it"
        elif not _filter(reference, old, chain, context):
            message = f"{call.args[1]} has no line left to compare"
        else:
            context.comparison = found = _compare(old, new, call, context)
            if found.identical:
                return
            report.write_text(found.diff or f"{found.summary}\n", "utf-8", "surrogateescape")
            message = f"{call.args[0]} differs from {call.args[1]}"
        if not has_lines:
            raise Failed(f"{call.args[0]} has no line left to compare", kind="file_compare")
        raise Failed(message, kind="file_compare", proposals=[proposal(call, context)])


def _filter(source: Path, target: Path, chain: Chain, context: Context) -> bool:
    """Says whether any line is left that is not blank."""
    anything = False
    with (
        open(source, encoding="utf-8-sig", errors="surrogateescape") as lines,
        open(target, "w", encoding="utf-8", errors="surrogateescape") as file,
    ):
        for line in chain.lines(map(str.strip, lines), context, MARK):
            anything = anything or bool(line.strip())
            file.write(f"{line}\n")
    return anything


def _compare(old: Path, new: Path, call: Call, context: Context) -> Comparison:
    if not call.args[2:] and digest(old) == digest(new):
        return Comparison()
    from symtest_compare import Request, diff_lines, parse_pairs

    if call.args[2:]:
        found = Request.of(
            old, new, {"type": "text"} | parse_pairs(call.args[2:]), context, new
        ).run(context)
    else:
        sides = _head(old), _head(new)
        found = diff_lines(
            *sides, names=(call.args[1], call.args[0]), whole=max(map(len, sides)) < _ALIGNED_LINES
        )
        if found.identical:
            found = Comparison(total=1, summary=f"they differ after line {_ALIGNED_LINES:,}")
    return replace(
        found,
        details={"type": "text", **found.details, "actual": call.args[0], "baseline": call.args[1]},
    )


def _head(path: Path) -> list[str]:
    with open(path, encoding="utf-8", errors="surrogateescape", newline="\n") as file:
        return list(itertools.islice(file, _ALIGNED_LINES))
