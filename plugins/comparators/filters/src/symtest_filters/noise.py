"""Filters that put a fixed word in place of what changes from run to run.

Text that may be either noise or data stays, since a mask that is too wide passes a wrong result.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import ClassVar

from symtest import Context, Filter
from symtest_comparing import CommaMinder
from symtest_flags import Settings
from symtest_system import files, programs


class _Masking(Filter):
    pattern: ClassVar[str]
    """In re.VERBOSE."""
    word: ClassVar[str]

    def apply(self, lines: Iterable[str], context: Context) -> Iterable[str]:
        replace = re.compile(self.pattern, re.VERBOSE).sub
        return (replace(self.word, line) for line in lines)


class Timestamps(CommaMinder):
    """A time of day, with its date if it has one. A date alone is often data, so it stays."""

    _of_csv = False

    def apply(self, lines: Iterable[str], context: Context) -> Iterable[str]:
        from ._stamps import mask_stamps

        return (mask_stamps(line, "<TIMESTAMP>", is_row=self._of_csv) for line in lines)

    def for_csv(self) -> Filter:
        return _TimestampsInCells()


class _TimestampsInCells(Timestamps):
    _of_csv = True


class Durations(_Masking):
    """`12ms`, `1m3.5s` and `2 seconds`, but not `5m`, which may be metres."""

    pattern = r"""
        (?= [0-9] ) (?<! [\w.%] )
        (?! (?:1[89]|20) [0-9] 0s \b (?<= [Tt]he[ ]..... ) )    # the 1990s
        (?:
            (?: [0-9]+h )? (?: [0-9]+m )? [0-9]+ (?: \.[0-9]+ )? (?: e[-+]?[0-9]+ )?
            (?: [ ] (?!                                         # The next word is no unit in:
                \w+ (?: = | -[^\W\d] )                          # 5 ms=3, 5 us-east
              | min :? [ ]? [0-9] (?! [0-9.]{0,20} [ ]?s(?:ecs?|econds?)?\b )
                                                                # 5 min 3 max 9
            ) )?
            (?: [nuµμm]?s | (?:nano|micro|milli|m)?secs? | (?:nano|micro|milli)?seconds?
              | min(?:ute)?s? | hours? )
          | [0-9]+h [0-9]+m
        )
        (?! \w | \.[a-z] )                                      # 10s.wav is a name
    """
    word = "<DURATION>"


class Uuids(_Masking):
    pattern = r"(?ai) (?<![0-9a-f]) [0-9a-f]{8} (?:-[0-9a-f]{4}){3} -[0-9a-f]{12} (?![0-9a-f])"
    word = "<UUID>"


class Addresses(_Masking):
    """A shorter hex number is more likely a flag or a code, and a longer one a hash."""

    pattern = r"(?a) \b 0[xX] [0-9a-fA-F]{7,16} \b (?! \.[0-9a-fA-F]{0,16} [pP][-+]?\d )"
    word = "<ADDRESS>"


# Letters of scripts that put no spaces between words do not join the keyword that follows them.
_WORD_START = r"(?<! [0-9A-Za-z_\xc0-\u024f] )"
_NUMBER_END = r"(?! [0-9A-Za-z_%] | \.[0-9] )"


class Pids(_Masking):
    """`pid 12` and `process 12 exited`, but not `process 12 files`."""

    _ends_a_name = r"""(?:
        (?! [ ]* [a-z] | [-/,:][0-9] )
      | (?= [ ]+ (?:
            is | was | has | had | does | did | will | can(?:not)? | could | exits | ends | runs
          | and | as | at | by | for | from | in | on | to | with | up | down | not | still
          | already | now | alive | dead | done | gone | ready | got | ran | sent | took | quit
          | [a-z]{2,20} (?:ed|ing) (?! [ ] (?!status|as|is|was|has|its) [a-z]{1,20}s \b )
        ) \b )                                                  # not: process 12 queued jobs
    )"""
    pattern = rf"""(?i)
        ( (?= p ) {_WORD_START}
          (?: p?pid | process[ _]id | (?<!pre-) (?<!post-) (?P<maybe_a_verb> process ) )
          ["']? (?: [ ]* [=:\#] [ ]* | [ ]+ ) )
        [0-9]+ {_NUMBER_END} (?(maybe_a_verb) {_ends_a_name} )
    """
    word = r"\1<PID>"


class Ports(_Masking):
    """`port 80` and `127.0.0.1:80`, but not `main.py:80` or `[10:15:00]:80`."""

    _byte = r"(?: 25[0-5] | 2[0-4][0-9] | [01]?[0-9]?[0-9] )"
    _host = rf"""(?:
        {_WORD_START} (?: localhost | (?<! [0-9]\. ) {_byte} (?: \.{_byte} ){{3}} )
      | \[ (?= [0-9a-f:]{{0,39}} :: | (?: [0-9a-f]{{1,4}} : ){{7}} )
        [0-9a-f:.]{{2,45}} (?: %\w{{1,15}} )? \]
    )"""
    _up_to_65535 = r"""(?:
        6553[0-5] | 655[0-2][0-9] | 65[0-4][0-9]{2} | 6[0-4][0-9]{3} | [0-5]?[0-9]{1,4}
    )"""
    pattern = rf"""(?i)
        ( (?= [lp0-9\[] )
          (?: {_host} :
            | {_WORD_START} port ["']? (?: [ ]* [=:] [ ]* | [ ]+ )
              (?! [0-9]+ [/:][0-9] ) )                          # A switch has a port 1/24.
        ) {_up_to_65535} {_NUMBER_END}
    """
    word = r"\1<PORT>"


class Ansi(_Masking):
    """Only whole sequences that terminals know, so that a broken one takes no text with it."""

    pattern = r"""
        \x1b (?:
            \[ [0-?]* (?: [@-~] | [ "]q | [!$"]p )              # colours and the cursor
          | \] [0-9]+ (?: ;[^\x07\x1b]* )? (?: \x07 | \x1b\\ )  # a title, or a link's target
          | [()] [0AB]                                          # a character set
          | [78=>cDEHM]
        )
    """
    word = ""


_SEPARATOR = files.pattern_of(os.sep)


class Paths(Filter):
    """The working folder, and the made-up name of anything in the temporary folder.

    Baselines hold its words, so what a real path turns into must never change.
    """

    stored = True

    def apply(self, lines: Iterable[str], context: Context) -> Iterable[str]:
        work = re.compile(rf"(?<![\w.-])(?:{_spellings(context.folder)})(?![\w-]|\.\w)")
        temporary = re.compile(
            rf"""
              (?P<elsewhere> \$\{{?\w+\}}?["']/ )       # "$HOME"/tmp/x
            | (?= [/\\] | [A-Za-z]: )
              (?<! [\w.>~*?%)\]}}\u0300-\u036f-] )      # a/tmp/x, ~/tmp/x, **/tmp/x, $(A)/tmp/x
              (?<! [\w+][+!\#] )                        # c++/tmp/x, but not a diff's +/tmp/x
              (?<! [\w:.]/ )                            # a//tmp/x, but not file:///tmp/x
              (?: {_spellings(*_temporary_folders(context))} ) {_SEPARATOR}
              (?: symtest-\w+{_SEPARATOR}\d+\b | [\w.-]*\w )  # A run numbers its scratch files.
            """,
            re.VERBOSE,
        )
        for line in lines:
            yield temporary.sub(lambda path: path["elsewhere"] or "<TMP>", work.sub("<WORK>", line))


def _temporary_folders(context: Context) -> list[str]:
    environments = [context.environment]
    if Settings.of(context.case).hermetic:  # Its fresh HOME is in the runner's own.
        environments.append(context.session.environment)
    named = (each.get(name) for each in environments for name in programs.TEMPORARY_VARIABLES)
    return [*filter(None, named), files.temporary_home()]


def _spellings(*paths: object) -> str:
    """A regex for these paths, as given and with links followed."""
    both = {spell(str(path)) for path in paths for spell in (os.path.abspath, os.path.realpath)}
    return "|".join(map(files.pattern_of, sorted(both, key=len, reverse=True)))
