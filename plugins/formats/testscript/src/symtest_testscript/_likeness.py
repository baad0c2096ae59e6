"""Whether a file that nothing declares is a script of ours all the same."""

from collections.abc import Collection
from pathlib import Path

from symtest import SymtestError

from ._commands import BUILTINS
from ._order import Order
from ._source import Source
from ._words import filled, split


def reads_as_testscript(path: Path, rejected: Collection[int]) -> bool:
    """`rejected` is the lines that another format has found errors in."""
    built_in, others = set[int](), set[int]()
    try:
        for text, place in Source(path).rows():
            if words := split(text):
                order = Order.of(filled(words, str))
                if builtin := BUILTINS.get(order.name):
                    builtin.validate(order)
                is_ours = builtin or order.negated or order.conditions
                (built_in if is_ours else others).add(place.line)
    except SymtestError:
        return False
    if not rejected:
        return bool(built_in) and not others
    if path.suffix != ".txtar":
        return bool(built_in)  # The other format has not read it as a script at all.
    # A Go test may add commands of its own, so weigh the lines that only one language takes.
    return len(built_in.intersection(rejected)) > len(others.difference(rejected))
