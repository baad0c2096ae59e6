from symtest import Comparison, Context, Difference

from .._request import UpdateRefused
from ._meeting import Meeting
from ._sieve import Sieve
from ._source import Source
from ._spelling import Speller

_MARK = "\ufeff"


class Pattern:
    """A pattern against one text, in one test. Raises PluginError for an unknown variable.

    Both come as they were written. `names` are theirs in messages. If `lenient`, an unknown
    variable is plain text.
    """

    def __init__(
        self,
        written: str,
        text: str,
        sieve: Sieve,
        context: Context,
        names: tuple[str, str],
        *,
        lenient: bool = False,
    ) -> None:
        self._text = text
        self._sieve = sieve
        self._context = context
        self._names = names
        self._speller = Speller(context, lenient=lenient)
        self._marks = _mark_of(written), _mark_of(text)
        self._marks_differ = sieve.minds_mark and self._marks[0] != self._marks[1]
        self._mark = self._marks[1] if sieve.minds_mark else self._marks[0]
        self._meeting = self._meet(written)

    def _meet(self, written: str) -> Meeting:
        text = self._text
        if written.startswith(_MARK) or self._sieve.minds_mark:  # An editor may have put it there.
            written, text = written.removeprefix(_MARK), text.removeprefix(_MARK)
        source = Source(written.strip(self._sieve.margin), self._names[0], self._speller)
        return Meeting(source, text.strip(self._sieve.margin), self._sieve)

    @property
    def matches(self) -> bool:
        return self._meeting.holds and not self._marks_differ

    @property
    def matches_some_lines(self) -> bool:
        return self._meeting.holds_for_a_part

    def warn_if_idle(self) -> None:
        """Of a pattern that checks nothing."""
        meeting = self._meeting
        if meeting.is_idle:
            self._context.warn(
                f"{self._names[0]} matches anything, so this checks nothing;"
                " add the lines that matter beside its `...`"
            )
        elif not meeting.wanted and not meeting.seen and self._text.strip():
            self._context.warn("the filters leave nothing to compare")

    def compare(self) -> Comparison:
        if self.matches:
            return Comparison()
        if self._meeting.holds:
            return Comparison((Difference("line 1", *self._marks),))
        from ._describing import differences

        return differences(self._meeting, self._speller, self._names)

    def updated(self) -> str:
        """A pattern that the text matches, and that can fail. Raises UpdateRefused."""
        from ._objections import objection
        from ._rewriting import literally, rewritten

        if reason := objection(self._meeting, self._sieve):
            raise UpdateRefused(f"no update of {self._names[0]} is proposed, since {reason}")
        if not self._meeting.source.is_plain:
            for keeps_unseen in (True, False):
                new = self._mark + rewritten(
                    self._meeting, self._speller, keeps_unseen=keeps_unseen
                )
                if (meeting := self._meet(new)).is_idle:
                    return literally(self._text, self._speller)
                if meeting.holds:
                    return new
            self._context.warn(
                f"an update cannot keep the wildcards of {self._names[0]} through these filters;"
                " put them back afterwards"
            )
        return literally(self._text, self._speller)


def _mark_of(text: str) -> str:
    return _MARK if text.startswith(_MARK) else ""
