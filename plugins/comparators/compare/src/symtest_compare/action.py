"""The `compare` action: `compare ACTUAL BASELINE [KEY=VALUE...]`, or the same as options."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from symtest import (
    NOTHING,
    Action,
    Baseline,
    Call,
    Case,
    Comparison,
    Context,
    Failed,
    PluginError,
    Proposal,
    Session,
    SymtestError,
)
from symtest_baselines import propose, propose_entry

from ._request import Request


class Compare(Action):
    check = "compare_files"
    prints = False

    def validate(self, call: Call, session: Session) -> None:
        options = _options(call)
        if not any("$" in arg for arg in call.args):
            _request(
                options,
                Context(session, Case("", call.location, (), folder=str(session.workspace))),
            )

    def baselines(self, call: Call) -> Iterable[str]:
        return call.args[1:2]

    def run(self, context: Context, call: Call) -> None:
        options = _options(call)
        named = {key: options.get(key) for key in ("actual", "baseline", "type")}
        context.comparison = Comparison(details=named)
        try:
            request = _request(options, context)
        except SymtestError as error:
            # A mistake in the spec is not the failure that `expected_failure` excuses.
            raise PluginError(str(error)) from None
        context.comparison = Comparison(details=(named := named | {"type": request.type}))
        actual, baseline = named["actual"], named["baseline"]
        if actual and request.actual.exists():
            if baseline and not request.baseline.exists() and request.comparator.needs_files:
                message = f"baseline {baseline} does not exist; --update-baseline creates it"
                raise Failed(
                    message, kind="file_compare", proposals=_proposals(request, baseline, context)
                )
            if baseline and request.baseline.exists() and request.actual.samefile(request.baseline):
                context.warn(f"{actual} is compared with itself, which cannot fail")
            request = request._replace(actual=context.observe(request.actual))
        try:
            comparison = request.run(context)
        except PluginError:
            raise
        except SymtestError as error:
            raise Failed(f"cannot compare: {error}", kind="file_compare") from None
        context.comparison = replace(comparison, details={**comparison.details, **named})
        if not comparison.identical:
            both = actual and baseline and request.actual.exists()
            raise Failed(
                f"{actual} differs from {baseline}"
                if both
                else f"the {request.type} comparison failed",
                kind="file_compare",
                proposals=_proposals(request, str(baseline), context) if both else (),
            )


def _options(call: Call) -> dict[str, Any]:
    if not call.args:
        return dict(call.options)
    if len(call.args) < 2 or not all("=" in arg for arg in call.args[2:]):
        raise SymtestError("usage: compare ACTUAL BASELINE [KEY=VALUE...]")
    actual, baseline, *pairs = call.args
    return {"actual": actual, "baseline": baseline, **call.options, **parse_pairs(pairs)}


def parse_pairs(pairs: Iterable[str]) -> dict[str, Any]:
    """KEY=VALUE words as options. A repeated key makes a list."""
    values: dict[str, list[str]] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise SymtestError(f"{pair!r} is not KEY=VALUE")
        values.setdefault(key.strip(), []).append(value)
    return {key: given if given[1:] else given[0] for key, given in values.items()}


def _request(options: dict[str, Any], context: Context) -> Request:
    rest = dict(options)
    baseline, actual = (_path(rest.pop(key, None), context) for key in ("baseline", "actual"))
    return Request.of(baseline, actual, rest, context, actual)


def _path(name: str | None, context: Context) -> Path:
    return Path(os.path.normpath(context.folder / context.expand(name))) if name else NOTHING


def _proposals(request: Request, label: str, context: Context) -> list[Proposal]:
    if not request.actual.is_dir():
        if request.baseline.is_dir():
            return []
        return [
            propose(context, Baseline(str(request.baseline)), label, request.new_baseline(context))
        ]
    from .directory import Directory

    if not isinstance(request.comparator, Directory):
        return []
    if request.baseline.exists() and context.comparison:
        if any(difference.kind == "error" for difference in context.comparison.differences):
            return []
        names = context.comparison.details["changed"]
    else:
        names = ["", *(name for name, _ in request.comparator.entries(request.actual, set()))]
    return [
        propose_entry(
            context, request.baseline / name, str(Path(label, name)), request.actual / name
        )
        for name in names
    ]
