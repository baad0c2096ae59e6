"""How a format wants the content of a subject checked."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple, get_args

from symtest import Baseline, Call, Location, SymtestError, unknown

from ._subjects import File, Stream, Subject, Text

Operator = Literal[
    "equals",
    "contains",
    "matches",  # The expected side is a regex.
    "fits pattern",  # The expected side has wildcards, and covers the whole subject.
    "has line",
    "equals json",
    "same lines",  # Like `equals`, for files of any size.
    "compare",  # By a comparator.
]
_OPERATORS = get_args(Operator)
_TRIMS = ("nothing", "ends", "lines")
_STREAMS = ("output", "stdout", "stderr")


class Reading(NamedTuple):
    """How both sides are read, before the filters see them."""

    trim: Literal["nothing", "ends", "lines"] = "nothing"
    """White space goes from the ends of the text, or of each line. It stays in a baseline."""
    any_line_end: bool = False
    """CRLF and CR are read as LF."""
    notes: str = ""
    """Lines that start so are the format's own, and are left out."""
    needs_text: bool = False
    """A side of `same lines` or `compare` fails if all its lines are blank."""
    errors: Literal["surrogateescape", "replace"] = "surrogateescape"
    """What becomes of bytes that are not UTF-8. By default each equals only itself."""
    limit_mib: int = 1024
    """For an operator that holds a side whole."""
    exact: bool = False
    """Under `strict`. Nothing is trimmed, but an inline operand may leave out the last LF."""
    encoding: str = "utf-8"
    """It yields to the test's `output_encoding`, which has turned the output into UTF-8."""

    def made_exact(self) -> "Reading":
        trim = "nothing" if self.trim == "ends" else self.trim
        return self._replace(trim=trim, any_line_end=False, errors="surrogateescape", exact=True)


class Copies(NamedTuple):
    """The suffixes of files that are left for the user."""

    actual: str
    expected: str
    """Both sides as they were compared, in the working folder."""
    diff: str
    """Beside the actual file, after a mismatch."""


class Check(NamedTuple):
    operator: Operator
    expected: File | Text
    subject: Subject = Stream()
    negated: bool = False
    filters: tuple[str, ...] = ()
    """In the order in which they apply."""
    reading: Reading = Reading()
    options: Mapping[str, Any] = {}
    """For `compare`: the `type`, and the comparator's own."""
    baseline_label: str | None = None
    """If given, the expected file is a baseline of that name, and a mismatch proposes a new one."""
    empty_is_anywhere: bool = False
    """Any subject contains the empty text. By default only an empty one does."""
    search: Callable[[str, str], object] | None = None
    """For regexes that are not Python's: gives None if the pattern is not in the text."""
    query: str = ""
    run_query: Callable[[str, str], str] | None = None
    """If given, what is judged is its result for the query and the subject."""
    copies: Copies | None = None
    doubt: str = ""
    """A warning for when it fails, if its line may not mean what it seems to."""
    may_be_rewritten: bool = False
    """The format lets a test change an embedded file before it is expected."""

    @property
    def takes_options(self) -> bool:
        """Whether a comparator's options could be added to it."""
        return self.operator in ("compare", "same lines")

    @property
    def is_of_equality(self) -> bool:
        whole = self.takes_options or self.operator in ("equals", "equals json", "fits pattern")
        return whole and not self.negated and not self.run_query


def check(
    how: Check,
    place: Location,
    *,
    kind: str = "output",
    text: str = "",
    baselines: Iterable[Baseline] = (),
    timeout: float | None = None,
) -> Call:
    """A call that checks a subject. `kind` names the check in reports."""
    if fault := _fault(how):
        raise SymtestError(f"its loader made a check that cannot work: {fault}", place)
    # Reports show the first argument.
    shown = how.subject.name if how.takes_options else how.expected.written
    return Call("steps.check", place, (shown,), {}, text, kind, timeout, tuple(baselines), how)


def _fault(how: Check) -> str | None:
    """A field that the operator would pass over must not be left to do so in silence."""
    if how.operator not in _OPERATORS:
        return unknown("operator", how.operator, _OPERATORS)
    if not isinstance(how.expected, (File, Text)):
        return "what is expected must be a File or a Text"
    if how.reading.trim not in _TRIMS:
        return unknown("trim", how.reading.trim, _TRIMS)
    if isinstance(how.subject, Stream) and how.subject.name not in _STREAMS:
        return unknown("stream", how.subject.name, _STREAMS)
    if how.takes_options and (how.negated or how.run_query):
        return f"{how.operator!r} cannot be negated or take a query"
    if how.options and how.operator != "compare":
        return "only 'compare' takes options"
    if how.baseline_label is not None and not (
        how.is_of_equality and isinstance(how.expected, File)
    ):
        return "only a file that the subject must equal can be a baseline"
    return None


def check_exists(name: str, place: Location, *, negated: bool = False, text: str = "") -> Call:
    """A call that checks that a file, a folder or a link is there."""
    action = "steps.absent" if negated else "steps.exists"
    return Call(action, place, (name,), text=text, check="file")
