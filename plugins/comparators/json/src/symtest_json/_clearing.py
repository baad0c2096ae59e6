"""A quick proof that two documents differ only by numbers within a tolerance."""

from __future__ import annotations

import json
from array import array
from collections.abc import Iterable
from typing import Any

from symtest_numbers import Rule


def documents_surely_match(texts: Iterable[str], rule: Rule) -> bool:
    """False leaves it open: members may be in another order, or the JSON invalid."""
    import numpy as np

    from symtest_numbers.clearing import surely_match

    try:
        (old, old_numbers), (new, new_numbers) = map(_outline, texts)
    except json.JSONDecodeError:
        return False
    return bool(old == new) and surely_match(
        np.frombuffer(old_numbers), np.frombuffer(new_numbers), rule
    )


def _outline(text: str) -> tuple[Any, array[float]]:
    """The document, with its members in order and `...` for each real number, and those numbers."""
    numbers = array("d")

    def take(word: str) -> object:
        value = float(word)
        if not value and word.strip("0.+-eE"):  # Too small for a double.
            return word.encode()
        numbers.append(value)
        return ...

    # With the members in order, equal outlines have their numbers in the same places.
    outline = json.loads(
        text,
        object_pairs_hook=tuple,
        parse_float=take,
        parse_int=str.encode,
        parse_constant=str.encode,
    )
    return outline, numbers
