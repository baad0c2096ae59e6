"""Nothing compared is never a silent pass."""

from symtest import Context, Failed
from symtest_comparing import Chain

from ._checks import Check
from .sides import Side


def check_for_empty_sides(check: Check, expected: Side, actual: Side, context: Context) -> None:
    """For a check of text. Raises Failed where no suite can mean it, and else warns."""
    is_search = check.operator in ("contains", "matches")
    # A pattern is read before it is filtered, and then speaks for itself.
    if check.filters and check.operator != "fits pattern" and _is_emptied(expected):
        if is_search:
            raise Failed("the filters leave nothing of the text that is sought", fault=True)
        if not actual.text().strip():
            context.warn("the filters leave nothing to compare")
    elif is_search and not expected.text():
        if check.operator == "matches" or check.empty_is_anywhere:
            context.warn("the text that is sought is empty, so this checks nothing")
    elif check.filters and check.negated and _is_emptied(actual):
        context.warn(f"the filters leave nothing of {actual.name} to search")


def _is_emptied(side: Side) -> bool:
    return not side.text().strip() and bool(side.through(Chain()).text().strip())
