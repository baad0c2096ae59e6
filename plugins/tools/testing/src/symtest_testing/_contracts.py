"""What every plugin of a kind must do. Each check raises AssertionError with the broken rule."""

from __future__ import annotations

import contextlib
import pickle
import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from symtest import (
    Action,
    Call,
    Case,
    Comparator,
    Context,
    Failed,
    Failure,
    Filter,
    Fixture,
    Loader,
    Location,
    Report,
    Reporter,
    Resource,
    Result,
    Selector,
    Session,
    Status,
    Suite,
    SymtestError,
)
from symtest_options import configure

Options = Mapping[str, Any] | None
_AWKWARD = "é <b>&\"'\x1b[0m\0\udcff"


def check_comparator(
    plugin: type[Comparator], baseline: Path, different: Path, options: Options = None
) -> None:
    comparator = _configured(plugin, options)
    with _context() as context:
        copy = context.folder / baseline.name
        (shutil.copytree if baseline.is_dir() else shutil.copy)(baseline, copy)
        before = [path.stat().st_mtime_ns for path in (baseline, different)]
        _require(comparator.compare(baseline, copy, context).identical, "a file equals its copy")
        for pair in ((baseline, different), (different, baseline)):
            found = comparator.compare(*pair, context)
            _require(not found.identical, "a difference is found, in both directions")
            _require(
                found.differences and all(each.position for each in found.differences),
                "a difference has a place",
            )
            _picklable(found, "a comparison")
        missing = context.folder / f"missing{baseline.suffix}"
        for pair in ((baseline, missing), (missing, baseline), (missing, missing)):
            with _refused("a missing file is an error", SymtestError, OSError):
                comparator.compare(*pair, context)
        after = [path.stat().st_mtime_ns for path in (baseline, different)]
        _require(before == after, "a comparator writes neither file")


def check_filter(plugin: type[Filter], lines: Sequence[str], args: Sequence[str] = ()) -> None:
    """`lines` are some that it changes."""
    made = _configured(plugin, None, args)
    with _context() as context:
        first, again, _, _ = (
            list(made.apply(iter(each), context)) for each in (lines, lines, [], ["", _AWKWARD])
        )
    _require(first != list(lines), "the filter changes the given lines")
    _require(first == again, "a filter keeps nothing from one use to the next")
    _require(all("\n" not in line for line in first), "lines have no line ends")


def check_action(
    plugin: type[Action], good: Sequence[str], bad: Sequence[str], context: Context | None = None
) -> None:
    """`good` are arguments that pass, and `bad` ones that can be refused before a run."""
    action, place = plugin(), Location("contract", 1)
    with contextlib.nullcontext(context) if context else _context() as context:
        with _refused("validate refuses bad arguments", SymtestError):
            action.validate(Call("action", place, tuple(bad)), context.session)
        action.validate(call := Call("action", place, tuple(good)), context.session)
        state, known = dict(vars(action)), len(context.outputs)
        action.run(context, call)
        _require(vars(action) == state, "an action keeps no state in itself")
        _require(
            not action.prints or context.outputs[known:],
            "an action gives output unless `prints` is false",
        )


def check_fixture(
    plugin: type[Fixture], options: Options = None, *, shareable: bool = True
) -> None:
    """It is started twice at once, as parallel tests would. `shareable` allows `scope: run`."""
    fixture = _configured(plugin, options)
    with _context() as one, _context() as other:
        for context in (one, other):
            resource = fixture.start("subject", context)
            _require(isinstance(resource, Resource), "start returns a Resource")
            variables = resource.variables()
            _require(
                all(isinstance(each, str) for each in variables.values()), "variables are text"
            )
            if shareable:
                _picklable(resource, "a resource that a run shares")
            resource.enter(context)
            offered = {*variables, *(key.removeprefix("subject.") for key in context.variables)}
            _require(
                plugin.offers is None or offered == set(plugin.offers),
                "`offers` lists the variables",
            )
            resource.explain(context)


def check_loader(plugin: type[Loader], valid: Path, invalid: Path) -> None:
    loader = plugin()
    with _context() as context:
        (stranger := context.folder / "notes.unrelated").touch()
        _require(
            loader.claims(valid) and not loader.claims(stranger),
            "a loader claims its own files alone",
        )
        cases = list(loader.load(valid, valid.name, suite := Suite(context.session)))
        _require(
            cases and not suite.errors, f"a valid spec gives cases and no error: {suite.errors}"
        )
        _picklable(cases, "a case")
        for call in (call for case in cases for call in case.calls()):
            _require(call.location.line, "each call has a line")
        _require(
            all(Path(case.source).is_absolute() for case in cases),
            "a case's source is an absolute path",
        )
        try:
            list(loader.load(invalid, invalid.name, suite))
        except SymtestError as error:
            suite.errors += error.problems
    _require(
        suite.errors and all(each.location for each in suite.errors),
        "an invalid spec gives an error with a place",
    )


def check_selector(plugin: type[Selector], cases: Sequence[Case], args: Sequence[str]) -> None:
    """`args` are command-line options that leave out some of the cases."""
    for words in ((), args):
        with Session(options=_parsed(selector := plugin(), words)) as session:
            (suite := Suite(session)).cases.extend(cases)
            chosen = list(selector.select(cases, suite))
            _require(
                chosen == [case for case in cases if case in chosen], "a selector keeps the order"
            )
            _require((chosen == list(cases)) != bool(words), "a selector narrows only when asked")
            _require(not words or selector.describe(session), "a selector can describe the request")


def check_reporter(plugin: type[Reporter], args: Sequence[str] = ()) -> None:
    """It is shown every status, awkward text, and a run that stopped before any test."""
    case = Case(_AWKWARD, Location("contract", 1), (), tags=(_AWKWARD,))
    results = tuple(
        Result(case, status, (Failure(_AWKWARD),) * status.fails_run) for status in Status
    )
    for shown in (results, ()):
        with Session(options=_parsed(reporter := plugin(), args)) as session:
            session.workspace = session.new_path()
            session.workspace.mkdir()
            reporter.start(session, [case] * len(results))
            for result in shown:
                reporter.case_started(case)
                reporter.case_finished(result)
            reporter.finish(session, Report(_AWKWARD, len(results), shown, 0, 0))


def _require(holds: object, rule: str) -> None:
    if not holds:
        raise AssertionError(f"broken contract: {rule}")


@contextlib.contextmanager
def _refused(rule: str, *errors: type[Exception]) -> Iterator[None]:
    with contextlib.suppress(Failed, *errors):
        yield
        _require(False, rule)


def _picklable(value: object, what: str) -> None:
    try:
        pickle.dumps(value)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        _require(False, f"{what} is plain data that can go to another process ({error})")


def _configured(plugin: type[Any], options: Options, args: Sequence[str] = ()) -> Any:
    with _refused("an unknown option is refused", SymtestError):
        configure(plugin, {**(options or {}), "no_such_option": 1}, args)
    return configure(plugin, options or {}, args)


def _parsed(plugin: Selector | Reporter, args: Sequence[str]) -> Namespace:
    plugin.add_arguments(parser := ArgumentParser())
    return parser.parse_args(args)


@contextlib.contextmanager
def _context() -> Iterator[Context]:
    with (
        Session() as session,
        Context(session, Case("contract", Location("contract"), ())) as context,
    ):
        yield context
