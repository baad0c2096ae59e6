"""How programs write numbers: alone in a cell, and within text."""

from __future__ import annotations

import re

DECIMAL = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_POINTED = r"(?:[0-9]+\.[0-9]*|\.[0-9]+)"
# Fortran drops the letter from an exponent of three digits: 0.25+130, 0.2500-130, 2.5000-131.
# With a minus it must look the part, since 1.5-100 and 0.0001-100 may be ranges.
_NO_LETTER = rf"(?:{_POINTED}\+|(?:[1-9]\.[0-9]|0?\.[1-9])[0-9]{{3,}}-)[1-9][0-9][0-9]"
NUMBER = rf"(?:{DECIMAL}|[-+]?(?:{_POINTED}[dDqQ][-+]?[0-9]+|{_NO_LETTER}|(?i:nan|infinity|inf)))"
"""A regex for the spellings of a number."""

_PADDED_NUMBER = re.compile(rf"[ \t]*{NUMBER}[ \t]*", re.ASCII)
_PADDED_WHOLE = re.compile(r"[ \t]*[-+]?[0-9]+[ \t]*")
_FORTRAN_EXPONENT = r"[dDqQ]|(?<=[0-9.])(?=[-+])"

# Takes the numbers of `t=3.5s`, `[1. 2.]` and `1.0E+00-2.0E+00`; leaves `node12` and `1.2.3`.
_IN_TEXT = rf"""(?x)
    (?<![ \t]) [ \t]*                   # A sign or a digit more takes a space from a column,
    (?=[-+.0-9nNiI])
    (?: (?<![\w.])
      | (?<=[0-9.]) (?=-[0-9]*\.)       # even the last one.
    )
    (?: (?<![-+])
      | (?<![0-9.][dDeEpPqQ][-+])       # What may be an exponent stays text: 1D+130, 1.5-100.
        (?! (?: (?<=\.[0-9]-) | (?<=\.[0-9]{{2}}-) | (?<=\.[0-9]{{3}}-) | (?<=[0-9]{{4}}-) )
            [1-9][0-9][0-9] (?!\.?[0-9])
        )
    )
    ( [-+]? (?:
          [0-9]+ (?:\.[0-9]+|) (?:[eE][-+]?[0-9]+|) (?![-+.\w])    # The usual, first for speed.
        | {_NO_LETTER} (?!\w)
        | (?: [0-9]+\.[0-9]+ | \.[0-9]+ | [0-9]+\. (?=[dDeEqQ][-+]?[0-9]) )
          (?: [dDeEqQ][-+]?[0-9]+ | (?![dDeEqQ][-+]?[0-9]) )
          (?![0-9_])                    # A unit may follow a number with a point.
        | [0-9]+\. (?: (?![\w.]) | (?=j\b) )
        | [0-9]+ (?:[eE][-+]?[0-9]+)? (?!\w)
        | (?i:nan|infinity|inf) (?!\w)
    ))
    (?!\.[0-9])
    (?: [ ]+ (?=[],]) | )              # numpy pads on the right: [1.25, 2.  ]
"""


def is_number(word: str) -> bool:
    return _PADDED_NUMBER.fullmatch(word) is not None


def is_whole(word: str) -> bool:
    """Whether it is written as an integer, with no point or exponent."""
    return _PADDED_WHOLE.fullmatch(word) is not None


def as_python(word: str) -> str:
    """A word for which `is_number` holds, in a spelling that `float` and `Decimal` know."""
    return re.sub(_FORTRAN_EXPONENT, "e", word)


def to_float(word: str) -> float:
    """The value of a word for which `is_number` holds."""
    try:
        return float(word)
    except ValueError:
        return float(as_python(word))


def split_numbers(text: str) -> tuple[list[str], list[str]]:
    """The text around the numbers, and the numbers."""
    parts = re.split(_IN_TEXT, text)
    return parts[::2], parts[1::2]


def pair_numbers(old: str, new: str) -> tuple[list[str], list[str], list[str]] | None:
    """The text around the numbers, and each side's numbers; None if more than those differs."""
    (words, left), (others, right) = split_numbers(old), split_numbers(new)
    if words == others:
        return words, left, right
    if len(words) != len(others) or words[0] != others[0]:
        return None
    for index in range(1, len(words)):
        one, other = words[index], others[index]
        if one == other:
            continue
        if {one, other} == {"-", ""} and index < len(left):
            # The dash of "1-2" is a sign if the other side says "1-2.01".
            dashed, signed = (left, right) if one else (right, left)
            if dashed[index][0] in "+-" or signed[index][0] != "-":
                return None
            dashed[index] = f"-{dashed[index]}"
        # The point of "took 5." was a full stop if the other side says "took 5.01."
        elif _stop(left[index - 1]) + one != _stop(right[index - 1]) + other:
            return None
    return words, left, right


def _stop(number: str) -> str:
    return "." if number.endswith(".") else ""
