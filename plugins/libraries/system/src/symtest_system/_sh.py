"""A command line for any POSIX shell."""

import os
import shlex
import string
from collections.abc import Callable, Sequence

Part = tuple[str, str]
"""`("text", TEXT)`, `("variable", NAME)`, or `("escaped", NAME)` to put `\\` before its commas."""
Word = Sequence[Part]
IsPrintable = Callable[[str], bool]

_PLAIN = f"{string.ascii_letters}{string.digits} ./:=_"


def command_line(words: Sequence[Word], is_printable: IsPrintable = str.isprintable) -> str:
    """It runs as printed in the user's shell, and holds only text that `is_printable`."""
    spelt = ["".join(_spelt(*part, is_printable) for part in word) for word in words]
    # An escaped variable is read in a subshell, which would stop only itself if it is not set.
    needed = [_variable(name) for word in words for kind, name in word if kind == "escaped"]
    return " ".join([":", *needed, "&&", *spelt] if needed else spelt)


def _spelt(kind: str, text: str, is_printable: IsPrintable) -> str:
    if kind == "variable":
        return _variable(text)
    if kind == "escaped":
        return f"\"$(printf %s {_variable(text)} | sed 's/,/\\\\,/g')\""
    if is_printable(text):
        return shlex.quote(text)
    spelt = "".join(
        chr(byte) if chr(byte) in _PLAIN else f"\\{byte:03o}" for byte in os.fsencode(text)
    )
    return f"\"$(printf '{spelt}')\""


def _variable(name: str) -> str:
    return f'"${{{name}:?}}"'
