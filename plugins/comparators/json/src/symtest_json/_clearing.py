"""A quick proof that two documents differ only by numbers within a tolerance."""

from __future__ import annotations

import json
import marshal
from collections.abc import Iterable
from itertools import compress

import fastnumbers
import numpy as np
from numpy.typing import NDArray

from symtest_numbers import Rule
from symtest_numbers.clearing import surely_match

Array = NDArray[np.float64]
_BATCH = 1 << 16


def documents_surely_match(texts: Iterable[str], rule: Rule) -> bool:
    """False leaves it open: members may be in another order, or the JSON invalid."""
    try:
        (old, old_numbers), (new, new_numbers) = map(_outline, texts)
    except json.JSONDecodeError:
        return False
    return old == new and surely_match(old_numbers, new_numbers, rule)


def _outline(text: str) -> tuple[bytes, Array]:
    """The document, with its members in order and `...` for each real number, and those numbers."""
    words: list[str] = []
    batches = []

    def convert() -> None:
        values = fastnumbers.try_array(words)
        # NaN proves nothing, so it stands for a number that is too small for a double.
        if any(word.strip("0.+-eE") for word in set(compress(words, (values == 0).tolist()))):
            values[:] = np.nan
        batches.append(values)
        words.clear()

    def take(word: str) -> object:
        words.append(word)
        if len(words) == _BATCH:
            convert()
        return ...

    # With the members in order, equal outlines have their numbers in the same places. Each object
    # becomes bytes at once, which take far less memory and time than its members would.
    outline = json.loads(
        text,
        object_pairs_hook=marshal.dumps,
        parse_float=take,
        parse_int=str.encode,
        parse_constant=str.encode,
    )
    convert()
    return marshal.dumps(outline), np.concatenate(batches)
