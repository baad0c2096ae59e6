"""The commands that only look. Most are the shared check."""

import re
import stat
from typing import NamedTuple

import symtest_re2
from symtest import NOTHING, Context, Failed, SymtestError
from symtest_baselines import Embedded, digest
from symtest_documents.txtar import encode
from symtest_steps import Check, CodeCheck, File, Reading, Subject, Text, check_code
from symtest_steps.checking import Checking
from symtest_steps.sides import read
from symtest_steps.simple_checks import CheckCode
from symtest_steps.watching import Watch

from ._order import Order
from ._state import STREAMS, Script
from ._words import expand

_EXACT = Reading(exact=True)
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def shared_check(script: Script, order: Order) -> Check | None:
    if order.name in ("cmp", "cmpenv"):
        return _comparison(script, order)
    if order.name in ("grep", *STREAMS) and order.option("-count=")[0] is None:
        pattern, subject = _search(script, order)
        return Check("matches", Text(pattern), subject, order.negated, search=_in_lines)
    return None


def compare(script: Script, order: Order) -> None:
    actual, expected = order.args
    if actual not in STREAMS and script.path(actual) == script.path(expected):
        raise SymtestError(f"{actual} is compared with itself, which cannot fail")
    if order.name == "cmpenv" or expected in STREAMS:
        script.readable(expected, is_file=True)
    if order.name == "cmpenv" and (watch := Watch.of(script.context)):
        # The shared check sees only a copy, with the variables filled in.
        watch.before_check(NOTHING, script.path(expected), lambda entry: False)
    _warn_of_a_changed_baseline(script, actual, expected)
    Checking(_comparison(script, order), script.context, script.timeout).judge()


def _comparison(script: Script, order: Order) -> Check:
    context, (actual, expected) = script.context, order.args
    subject, file = script.subject(actual), File(expected, str(script.folder))
    if order.name == "cmpenv":
        text = expand(read(file, Reading(), context), script.value)
        (copy := context.new_folder() / file.path(script.folder).name).write_bytes(encode(text))
        return Check(
            "equals", File(copy.name, str(copy.parent)), subject, order.negated, (), _EXACT
        )
    embedded = context.case.trait(Embedded)
    is_baseline = embedded and embedded.name_of(script.path(expected), context) in embedded.files
    return Check(
        "equals",
        file,
        subject,
        order.negated,
        reading=_EXACT,
        baseline_label=expected if is_baseline and not order.negated else None,
        may_be_rewritten=True,
    )


def _warn_of_a_changed_baseline(script: Script, actual: str, expected: str) -> None:
    """A script may name the two sides the other way round, or edit what it expects."""
    context, path = script.context, script.path(expected)
    embedded = context.case.trait(Embedded)
    if not embedded or not embedded.changes(path, context):
        return
    if path in script.written and script.written[path] == digest(path):
        return
    if actual in STREAMS or embedded.changes(script.path(actual), context) != []:
        context.warn(f"a program has changed {expected}, which is what this check expects")


def search(script: Script, order: Order) -> None:
    context = script.context
    if check := shared_check(script, order):
        Checking(check, context, script.timeout).judge()
        return
    wanted = order.option("-count=")[0] or ""
    if order.negated:
        raise SymtestError("-count= cannot be negated")
    if not re.fullmatch(r"\+?0*[1-9][0-9]{0,17}", wanted):
        raise SymtestError(f"-count= takes a whole number above 0, not {wanted!r}")
    how = CodeCheck(_Matches(*_search(script, order)))
    CheckCode().run(context, check_code(wanted, context.location, how))


def _search(script: Script, order: Order) -> tuple[str, Subject]:
    args, of_file = order.option("-count=")[1], order.name == "grep"
    if len(args) != 1 + of_file:
        raise SymtestError(f"usage: {order.name} [-count=N] PATTERN{' FILE' if of_file else ''}")
    symtest_re2.regex(args[0])
    if of_file:
        script.readable(args[1], is_file=True)
    return args[0], File(args[1]) if of_file else script.subject(order.name)


def _in_lines(pattern: str, text: str) -> str | None:
    return symtest_re2.search(f"(?m){pattern}", text)


class _Matches(NamedTuple):
    pattern: str
    subject: Subject

    @property
    def name(self) -> str:
        return f"the number of matches for {self.pattern} in {self.subject.name}"

    def read(self, context: Context) -> int:
        return symtest_re2.count(f"(?m){self.pattern}", read(self.subject, Reading(), context))

    def explain(self, context: Context) -> None:
        """Reports show the latest output anyway."""


def exists(script: Script, order: Order) -> None:
    read_only = order.args[0] == "-readonly"
    if not (names := order.args[read_only:]):
        raise SymtestError("usage: exists [-readonly] FILE...")
    for name in names:
        if (path := script.path(name)).exists() == order.negated:
            raise Failed(f"{name} exists" if order.negated else f"{name} does not exist")
        if read_only and not order.negated and path.stat().st_mode & _WRITABLE:
            raise Failed(f"{name} is writable")
        if order.negated and re.search(r"[*?]", name):
            script.context.warn(f"{name} is taken as one name, not as a glob, so this cannot fail")
