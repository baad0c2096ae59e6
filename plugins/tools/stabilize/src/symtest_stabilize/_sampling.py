"""Running tests, and keeping what each check saw."""

from __future__ import annotations

import shutil
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from symtest import Call, Case, Context, Failed, Session, hookimpl
from symtest_compare import parse_pairs
from symtest_filters import Chain

MAX_TEXT_BYTES = 16 * 2**20


class Sample(NamedTuple):
    failure: str
    """Empty if the check passed."""
    seen: Path | int | None
    """For a file, a copy that has been through the check's filters."""
    differences: frozenset[str]


@dataclass
class Check:
    case: Case
    call: Call
    options: dict[str, Any]
    """Of its comparator; empty if it has none."""
    samples: list[Sample] = field(default_factory=list)


class Sampler:
    """A check that fails does not stop its test here, so that later checks are seen too."""

    def __init__(self, keeper: Session) -> None:
        self.checks: dict[object, Check] = {}
        self._keeper = keeper

    @hookimpl(wrapper=True)
    def symtest_perform(self, context: Context, call: Call) -> Generator[None, Any, Any]:
        inside: list[Call] = context.state(self, list)
        if inside or not call.check:
            return (yield)
        subjects: list[Path | int] = []

        def note(subject: Any) -> Any:
            subjects.append(subject)
            return subject

        inside.append(call)
        context.observer, failure = note, ""
        try:
            yield
        except Failed as failed:
            failure = str(failed).partition("\n")[0]
        finally:
            inside.clear()
        options = comparator_options(call)
        if context.comparison and context.comparison.details.get("type"):
            options["type"] = context.comparison.details["type"]
        key = context.case.source, context.case.id, call.location, repr(call)
        check = self.checks.setdefault(key, Check(context.case, call, options))
        found = context.comparison.differences if context.comparison else ()
        places = frozenset(f"{each.position} is {each.actual!r}" for each in found)
        check.samples.append(Sample(failure, self._kept(subjects, call, options, context), places))
        return True

    def _kept(
        self, subjects: list[Path | int], call: Call, options: Mapping[str, Any], context: Context
    ) -> Path | int | None:
        files = [subject for subject in subjects if isinstance(subject, Path)]
        if not files or any(file.is_dir() or not file.exists() for file in files):
            return None if files or not subjects else subjects[0]
        copy = self._keeper.new_path(files[0].suffix)
        if options.get("type") in ("h5", "binary", "pcap"):
            return Path(shutil.copyfile(files[0], copy))
        if sum(file.stat().st_size for file in files) > MAX_TEXT_BYTES:
            return None
        text = "".join(file.read_text("utf-8-sig", "surrogateescape") for file in files)
        lines, note = (
            (text.strip() if call.action == "txtar.text" else text.removesuffix("\n")).split("\n"),
            "",
        )
        if call.action == "btest.diff":
            lines, note = [*map(str.strip, lines)], call.options["notes"]
        chain = Chain.parse(call.options.get("filters") or options.get("filters"))
        copy.write_text("\n".join(chain.lines(lines, context, note)), "utf-8", "surrogateescape")
        return copy


def comparator_options(call: Call) -> dict[str, Any]:
    inner: Call = call.options.get("call", call)
    if inner.action == "compare" and not inner.args:
        return {
            key: value for key, value in inner.options.items() if key not in ("actual", "baseline")
        }
    return parse_pairs(inner.args[2:]) if takes_options(call) else {}


def takes_options(call: Call) -> bool:
    inner: Call = call.options.get("call", call)
    return call.options.get("action_name", inner.action) in ("compare", "btest.diff")
