"""A result as lines of text, each with a style that a reporter may colour."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from symtest import Comparison, Difference, Excerpt, Failure, Location, Result

from ._evidence import Evidence, is_of_numbers
from ._visible import printable, visible
from ._written import Written

Style = Literal["plain", "headline", "removed", "added", "faint"]
_TAIL_LINES = 20
_DIFF_LINES = 80
_NONE_MEANS = {
    "extra_key": ("nothing", "null"),
    "missing_key": ("null", "nothing"),
    "type_mismatch": ("null", "null"),
}
"""For each side, by the kind of a difference. A side that is surely there holds a null."""
_LISTED = 10
_WIDTH = 400


class Line(NamedTuple):
    text: str
    style: Style = "plain"


def failing_place(result: Result) -> Location:
    return next(filter(None, (each.location for each in result.failures)), result.case.location)


def explain_text(result: Result, rerun: str = "") -> str:
    return "\n".join(line.text for line in explain(result, rerun))


def explain(result: Result, rerun: str = "", *, has_page: bool = False) -> Iterator[Line]:
    """Why a test did not pass: where, what was run, what differed, and how the output ended."""
    explained: list[Failure] = []
    latest: Excerpt | None = None
    pending = False
    for step in result.steps:
        for outcome in step.outcomes:
            if outcome.output:
                yield from _output(latest if pending else None, result)
                latest, pending = outcome.output, False
            if outcome.failure and outcome.failure in result.failures:
                explained.append(outcome.failure)
                yield from _failure(outcome.failure, outcome.comparison)
                pending = True
        if len(step.attempts) > 1 and pending:
            yield Line(f"  tried {len(step.attempts)} times", "faint")
    yield from _output(latest if pending else None, result)
    for failure in result.failures:
        if failure not in explained:
            yield from _failure(failure, None)
    if not result.failures:
        yield Line(f"{result.case.location}: {printable(result.message)}", "headline")
    for attachment in result.attachments:
        if attachment.media_type == "text/plain":
            yield from _tail(attachment.name, attachment.data.decode(errors="replace"))
        elif has_page:
            yield Line(f"  {printable(attachment.name)}: attached to the HTML report", "faint")
        else:
            what = f"{attachment.name}: {len(attachment.data):,} bytes of {attachment.media_type}"
            yield Line(f"  {printable(what)}; run with --html-report FILE to keep it", "faint")
    if rerun:
        yield Line(f"  rerun: {printable(rerun)}", "faint")


def _failure(failure: Failure, comparison: Comparison | None) -> Iterator[Line]:
    first, *more = failure.message.split("\n")
    yield Line(printable(f"{failure.location}: {first}" if failure.location else first), "headline")
    yield from (Line(f"  {printable(line)}") for line in more)
    yield from _diff(failure.diff)
    if comparison:
        yield from difference_lines(comparison)


def difference_lines(comparison: Comparison) -> Iterator[Line]:
    for line in comparison.summary.splitlines():
        yield Line(f"  {printable(line)}")
    yield from _diff(comparison.diff)
    differences, count = listed(comparison)
    for difference in differences[:_LISTED]:
        (old, new), kind = sides(difference), difference.kind
        label = "" if kind in ("content", "cell_mismatch", "value_mismatch") else f" ({kind})"
        yield Line(printable(f"  {difference.position}: expected {old}, got {new}{label}"))
    if (hidden := count - len(differences[:_LISTED])) > 0:
        yield Line(f"  ... and {hidden:,} more", "faint")
    yield from _tail("comparator output", Evidence.of(comparison).command_output or "")


def listed(comparison: Comparison) -> tuple[Sequence[Difference], int]:
    """The differences that no diff shows, and how many of those there are in all."""
    if not comparison.diff:
        return comparison.differences, comparison.count
    if not (fields := Evidence.of(comparison).fields):
        return (), 0
    numbers = list(filter(is_of_numbers, comparison.differences))
    return numbers, sum(field["mismatched"] for field in fields)


def sides(difference: Difference) -> tuple[str, str]:
    """What was expected, and what came."""
    old, new = _NONE_MEANS.get(difference.kind, ("nothing", "nothing"))
    return _value(difference.expected, old), _value(difference.actual, new)


def _value(value: object, none: str) -> str:
    return none if value is None else _cut(repr(value))


def _diff(diff: str) -> Iterator[Line]:
    lines = diff.removesuffix("\n").split("\n") if diff else []
    styles: dict[str, Style] = {"-": "removed", "+": "added", " ": "plain"}
    for line in lines[:_DIFF_LINES]:
        style = styles.get(line[:1], "faint")
        show = visible if style in ("removed", "added") else printable
        yield Line(f"  {line[:1]}{show(_cut(line[1:]))}", style)
    if len(lines) > _DIFF_LINES:
        yield Line(f"  ... and {len(lines) - _DIFF_LINES:,} more lines of diff", "faint")


def _output(output: Excerpt | None, result: Result) -> Iterator[Line]:
    if output:
        code = "" if output.exit_code is None else f"  (exit code {output.exit_code})"
        yield Line(f"  $ {printable(_cut(output.command))}{code}")
        if result.case.expected_failure is None or not Written.of(result.case).xfail_quiet:
            yield from _tail("stdout" if output.stderr else "output", output.stdout)
            yield from _tail("stderr", output.stderr)


def _tail(title: str, text: str) -> Iterator[Line]:
    if text:
        lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
        cut = f", last {_TAIL_LINES} lines" if len(lines) > _TAIL_LINES else ""
        yield Line(f"  {printable(title)}{cut}:", "faint")
        for line in lines[-_TAIL_LINES:]:
            yield Line(f"  | {printable(_cut(line).expandtabs())}")


def _cut(text: str) -> str:
    return text if len(text) <= _WIDTH else f"{text[: _WIDTH // 2]} [...] {text[-_WIDTH // 2 :]}"
