"""The `compare` action: `compare ACTUAL BASELINE [KEY=VALUE...]`, or the same as options."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol, runtime_checkable

from symtest import Action, Call, Case, Context, PluginError, Session, SymtestError
from symtest_comparing import infer_type, parse_pairs, split_chain

from ._checks import Check
from ._subjects import LEFT_OUT, File, subject_named
from .checking import Checking


class Compare(Action):
    check = "compare_files"
    prints = False

    def validate(self, call: Call, session: Session) -> None:
        check = as_check(call)
        if any("$" in arg for arg in call.args):
            return
        source = os.path.abspath(call.location.path)  # It decides which project's types apply.
        context = Context(
            session, Case("", call.location, (), source=source, folder=str(session.workspace))
        )
        if isinstance(check.subject, File):
            # It may be a folder that the test has yet to make.
            other_type = None if os.path.splitext(check.subject.name)[1] else "directory"
        else:
            # It has no content yet, so its baseline stands in for it. It may turn out to be text.
            like = check.expected.written or check.subject.name
            check = check._replace(subject=File(like))
            other_type = "text" if infer_type(Path(like), context) == "binary" else None
        try:
            Checking(check, context).request()
        except SymtestError:
            if check.options.get("type") or not other_type:
                raise
            other = check._replace(options={**check.options, "type": other_type})
            Checking(other, context).request()

    def baselines(self, call: Call) -> Iterable[str]:
        return call.args[1:2]

    def run(self, context: Context, call: Call) -> None:
        try:
            checking = Checking(as_check(call), context, call.timeout)
        except SymtestError as error:
            # As a PluginError it is a fault, which no retry repeats.
            raise PluginError(str(error)) from None
        checking.judge()


@runtime_checkable
class LateCheck(Protocol):
    """The request of a call whose check depends on what the test has done so far."""

    def as_check(self, context: Context) -> Check | None: ...


@runtime_checkable
class Masked(Protocol):
    """The request of a check of its own kind, whose subject may vary only as its masks allow."""

    @property
    def masks(self) -> str:
        """What they are called, such as "wildcards"."""


def check_of(call: Call, context: Context) -> Check | None:
    """What a call checks, if it is the shared step under any of its spellings."""
    if isinstance(call.request, Check):
        return call.request
    if isinstance(call.request, LateCheck):
        return call.request.as_check(context)
    action = context.session.plugins.get(Action, call.action, context)
    return as_check(call) if isinstance(action, Compare) else None


def as_check(call: Call) -> Check:
    options = dict(call.options)
    if call.args:
        if len(call.args) < 2 or not all("=" in arg for arg in call.args[2:]):
            raise SymtestError("usage: compare ACTUAL BASELINE [KEY=VALUE...]")
        options = {"actual": call.args[0], "baseline": call.args[1], **options}
        options |= parse_pairs(call.args[2:])
    actual, baseline = options.pop("actual", None) or "", options.pop("baseline", None) or ""
    filters = options.pop("filters", None) or ()
    return Check(
        "compare",
        File(baseline) if baseline else LEFT_OUT,
        subject_named(actual) if actual else LEFT_OUT,
        filters=tuple(split_chain(filters) if isinstance(filters, str) else filters),
        options=options,
        baseline_label=baseline,
    )
