"""Quick proofs that numbers match. Where one fails, the numbers are judged the ordinary way."""

from __future__ import annotations

import re
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from ._errors import Array, suspects, widened
from ._rules import Rule

BLOCK = 1 << 16

_SEPARATORS = b" \t\n\r\v\f,;:=()[]{}<>|\"'/"
"""A number between two of these is a number, whatever else stands around it."""
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_WORD, _NUMBER = b"wn"
_PADDING = re.compile(rb"(?<![ \t])[ \t]+(?=n)")


def arrays_surely_match(old: Array, new: Array, rule: Rule) -> bool:
    """Whether they match, and by no default that a warning would have to name."""
    if rule.data_filter or type(old) is not np.ndarray or type(new) is not np.ndarray:
        return False
    rule, scratch = rule.without_default() or rule, np.empty((2, BLOCK))
    wide = widened(old.dtype, new.dtype)
    order: Literal["C", "F"] = "F" if old.flags.f_contiguous and new.flags.f_contiguous else "C"
    old, new = old.ravel(order), new.ravel(order)
    with np.errstate(all="ignore"):
        for start in range(0, len(old), BLOCK):
            left, right = (np.asarray(side[start : start + BLOCK], wide) for side in (old, new))
            if suspects(left, right, rule, scratch) is not None:
                return False
    return True


def surely_match(old: Array, new: Array, rule: Rule) -> bool:
    """Whether doubles read from text match, whatever digits were lost. 0 must stand for 0."""
    with np.errstate(all="ignore"):
        for start in range(0, len(old), BLOCK):
            left, right = old[start : start + BLOCK], new[start : start + BLOCK]
            larger = np.maximum(np.abs(left), np.abs(right))
            lost = np.maximum(larger * 2.0**-50, 1e-320)
            allowed = np.maximum(rule.rtol * larger, rule.atol)
            # A difference, because it is NaN where an infinity would make `<=` true.
            if not ((np.abs(left - right) + lost - allowed <= 0) | (larger == 0)).all():
                return False
    return True


class _Scan(NamedTuple):
    words: list[bytes]
    values: Array
    """One for each word; NaN for a word that is no finite number."""
    outline: Array
    """The text with one byte for each word."""

    @classmethod
    def of(cls, text: str) -> _Scan:
        import fastnumbers

        data = text.encode(errors="surrogatepass")
        spaced = data.translate(_TO_SPACES)
        words = spaced.split()
        values = fastnumbers.try_array(words, on_fail=np.nan)
        values[np.isinf(values)] = np.nan
        in_word = np.frombuffer(spaced, np.uint8) != ord(" ")
        repeats = np.zeros(len(data), bool)
        np.logical_and(in_word[1:], in_word[:-1], out=repeats[1:])
        kept = np.flatnonzero(~repeats)
        outline = np.frombuffer(data, np.uint8)[kept]
        outline[in_word[kept]] = np.where(np.isnan(values), _WORD, _NUMBER)
        return cls(words, values, outline)

    def chosen(self, mask: Array) -> list[bytes]:
        return list(compress(self.words, mask.tolist())) if mask.any() else []

    def has_false_zero(self) -> bool:
        """Such as 1e-400."""
        return any(word.strip(b"0.+-eE") for word in set(self.chosen(self.values == 0)))

    def unpadded(self) -> bytes:
        return _PADDING.sub(b"", self.outline.tobytes())


def texts_surely_match(old: str, new: str, rule: Rule) -> bool:
    """Whether two texts differ only by numbers that stand alone, and those within the rule."""
    left, right = _Scan.of(old), _Scan.of(new)
    if not np.array_equal(left.outline, right.outline) and left.unpadded() != right.unpadded():
        return False
    is_text = np.isnan(left.values)
    if left.chosen(is_text) != right.chosen(is_text):
        return False
    if left.has_false_zero() or right.has_false_zero():
        return False
    return surely_match(left.values[~is_text], right.values[~is_text], rule)
