"""What a failed check of text says."""

from ._checks import Check
from ._subjects import File, Stream
from .sides import Side

_VERBS = {"contains": "contain", "matches": "match", "has line": "have a line that is"}
_SHOWN_CHARACTERS = 2000
_SHOWN_LINES = 20


def complaint(check: Check, actual: Side, note: str) -> str:
    if isinstance(check.expected, File):
        wanted = f"the file {check.expected.name}"
    elif check.operator == "matches":
        wanted = f"the regex {check.expected.text}"
    elif check.operator == "fits pattern":
        wanted = f"the pattern {check.expected.text}"
    else:
        wanted = repr(check.expected.text)
    verb = "match" if check.operator == "fits pattern" else _VERBS.get(check.operator, "equal")
    lines = [f"{actual.name} {'must not' if check.negated else 'does not'} {verb} {wanted}"]
    if note:
        lines.append(note)
    if not _is_shown_anyway(check):
        start = next(actual.chunks(), "")[:_SHOWN_CHARACTERS]
        lines += [f"| {line}" for line in start.splitlines()[:_SHOWN_LINES]]
    return "\n".join(lines)


def _is_shown_anyway(check: Check) -> bool:
    """Reports show a command's output, and the differences of two sides that should be equal."""
    has_differences = check.operator not in _VERBS and not check.negated
    return has_differences or (isinstance(check.subject, Stream) and not check.filters)
