"""Filters that put a fixed word in place of what changes from run to run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import ClassVar

from symtest import Context, Filter

_DAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_CLOCK = r"(?:[01]\d|2[0-3]):[0-5]\d:[0-6]\d(?:[.,]\d+)?"
_ZONE = r"(?:Z| ?[-+]\d\d:?\d\d\b| (?:UTC|GMT)\b)"
_UNIT = r"(?:[nuµμm]?s|(?:nano|micro|milli)?sec(?:ond)?s?|msecs?|min(?:ute)?s?|hours?)"


class _Masking(Filter):
    pattern: ClassVar[str]
    word: ClassVar[str]

    def apply(self, lines: Iterable[str], context: Context) -> Iterable[str]:
        replace = re.compile(self.pattern, re.ASCII).sub
        return (replace(self.word, line) for line in lines)


class Timestamps(_Masking):
    """A time of day, with its date if it has one. A date alone is often data, so it stays."""

    pattern = "|".join(
        [
            rf"(?<!\d)\d{{4}}[-/]\d\d[-/]\d\d[T _]{_CLOCK}{_ZONE}?",
            rf"\b(?:{_DAY},? )?\d\d?[ /]{_MONTH}[ /]\d{{4}}[ :]{_CLOCK}{_ZONE}?",
            rf"\b(?:{_DAY} )?{_MONTH} +\d\d? {_CLOCK}(?:(?: [AP]M)?(?: [A-Z]{{3,4}})? \d{{4}}\b)?",
            rf"(?<!\d)\d\d?[./]\d\d?[./]\d{{4}},? {_CLOCK}",
            rf"(?<![\w:]){_CLOCK}(?![\w]|:\w)",
        ]
    )
    word = "<TIMESTAMP>"


class Durations(_Masking):
    pattern = rf"(?<![\w.])(?:\d+h)?(?:\d+m)?\d+(?:\.\d+)?(?:e-?\d+)? ?{_UNIT}\b"
    word = "<DURATION>"


class Uuids(_Masking):
    pattern = r"(?i)(?<![0-9a-f])[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?![0-9a-f])"
    word = "<UUID>"


class Addresses(_Masking):
    """A shorter hex number is more likely a flag or a code."""

    pattern = r"\b0[xX][0-9a-fA-F]{7,16}\b"
    word = "<ADDRESS>"


class Pids(_Masking):
    pattern = r"""(?i)(\b(?:p?pid|process(?:[ _]id)?)["']?(?: *[=:#] *| +))\d+\b"""
    word = r"\1<PID>"


class Ports(_Masking):
    _host = r"(?:\blocalhost|\b\d{1,3}(?:\.\d{1,3}){3}|\[[0-9a-f]*:[0-9a-f:]*\])"
    pattern = rf"""(?i)({_host}:|\bport["']?(?: *[=:] *| +))\d{{1,5}}\b"""
    word = r"\1<PORT>"


class Ansi(_Masking):
    pattern = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])"
    word = ""


class Paths(Filter):
    """The working folder, and the made-up name of anything in the temporary folder."""

    stored = True

    def apply(self, lines: Iterable[str], context: Context) -> Iterable[str]:
        def spellings(*paths: object) -> str:
            both = {
                spell(str(path)) for path in paths for spell in (os.path.abspath, os.path.realpath)
            }
            return "|".join(map(re.escape, sorted(both, key=len, reverse=True)))

        work = re.compile(rf"(?<![\w.-])(?:{spellings(context.folder)})(?![\w-]|\.\w)")
        scratch = spellings(context.environment.get("TMPDIR") or "/tmp", "/tmp")
        temporary = re.compile(rf"(?<![\w.>-])(?:{scratch})/(?:symtest-\w+(?:/\d+)+|[\w.-]*\w)")
        return (temporary.sub("<TMP>", work.sub("<WORK>", line)) for line in lines)
