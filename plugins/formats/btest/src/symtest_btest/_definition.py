"""One test folder as a case."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from symtest import Call, Case, Context, Loader, Location, Session, Suite, SymtestError, unknown
from symtest_comparing import Chain, FilterSearch
from symtest_documents import Table, display, nearest, read_document
from symtest_explain import Written
from symtest_project import find_project
from symtest_settings import Plan, Spec
from symtest_settings.schema import GENERAL, KEYS
from symtest_steps import Check, Outputs, Programs

from ._commands import Words
from ._settings import Settings, read_checked, settings_for
from ._translate import Translator
from .schema import ACTIONS, AS_TEXT, DEFINITION

_OWN_NAMES = ("def.yaml", "source", "result", "reference")
_Step = tuple[str, list[Table], Location]


def load_test(test: Path, name: str, suite: Suite) -> list[Case]:
    document = read_checked(test / "def.yaml", AS_TEXT)
    _warn_of_other_keys(document, suite)
    _warn_of_nested_tests(test, suite)
    written, cases = _chosen_steps(document, suite), []
    for plan in Spec(test, test, suite).plans(_own_settings(test, document)):
        if plan.isolate and _keeps_result(suite.session):
            plan = plan._replace(isolate=False)
        cases.append(plan.apply(_case(test, name, document, written, plan, suite), suite))
        if suite.errors:
            break  # The other variants would only repeat them.
    return cases


def _case(
    test: Path, name: str, document: Table, written: list[_Step], plan: Plan, suite: Suite
) -> Case:
    session, place = suite.session, Location(document.location.path)
    settings = settings_for(test, session, plan.settings)
    if hook := settings.passed_in.get("POSTRUNHOOK"):
        (action := Table(place)).put("run", hook, place)
        written = [*written, ("postTestHook", [action], place)]
    translator = Translator(test, plan, suite)
    project = find_project(session, test)
    case = Case(
        test.name,
        place,
        tuple(translator.step(*each) for each in written),
        id=session.relative(test),
        source=str(test),
        whole_source=True,
        format="btest",
        tags=_names(document.get("tags")),
        folder=str(test / "result"),
        inherit_environment=False,
        prepare=(Call("btest.prepare", place, request=_keeps_result(session)),),
        fixtures=project.fixtures(_names(document.get("fixtures")), document.at("fixtures")),
        keep_going=True,
        constants=plan.variables,
        traits=(
            settings,
            Written(path=name),
            Programs(Words()),
            _filter_search(test, settings),
            Outputs({str(test / "result"): place}, not session.option("noclean")),
            *translator.choices,
        ),
    )
    if suite.thorough:
        _check_diffs(case, suite)
    translator.finish()
    return case


def _keeps_result(session: Session) -> bool:
    return bool(session.option("noclean") or session.option("step"))


def _own_settings(test: Path, document: Table) -> Table | None:
    if "with" not in document:
        return None
    from symtest_settings import check_keys

    typed = read_document(test / "def.yaml", words_under=("with.env", "with.matrix"))
    if not isinstance(typed["with"], Table | None):
        raise SymtestError("'with' must be a mapping of settings", typed.at("with"))
    own: Table = typed.table("with")
    check_keys(own)
    return own


def _warn_of_other_keys(document: Table, suite: Suite) -> None:
    """bfan ignores them."""
    for key in document.keys() - DEFINITION["properties"]:
        if key in ACTIONS:
            suite.warn(f"{key!r} is outside every step, so it has no effect", document.at(key))
        elif key in KEYS:
            suite.warn(f"{key!r} has no effect unless it is under 'with'", document.at(key))
        elif nearest(key, AS_TEXT["properties"]) or _is_meant_as_with(key, document):
            suite.warn(unknown("key", key, DEFINITION["properties"]), document.at(key))


def _is_meant_as_with(key: str, document: Table) -> bool:
    return not GENERAL.keys().isdisjoint(document.table(key))


def _warn_of_nested_tests(test: Path, suite: Suite) -> None:
    """A search does not enter a test's folder, so what else is there would never run."""
    paths = [test / name for name in sorted(os.listdir(test)) if name not in _OWN_NAMES]
    for path in paths:
        if path.name.startswith("."):
            continue
        if any(loader.claims(path) for loader in suite.session.plugins.all(Loader).values()):
            message = f"a search does not find this test, since it is inside {display(test)}"
            suite.warn(f"{message}; move it out", Location(display(path)))
        elif path.is_dir() and not path.is_symlink():
            paths += sorted(path.iterdir())


def _filter_search(test: Path, settings: Settings) -> FilterSearch:
    environment = {f"BFAN_{name}": value for name, value in settings.passed_in.items()}
    return FilterSearch((str(test), *settings.filter_folders), str(test), environment)


def _names(value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, list) else (value or "").split(",")
    return tuple(filter(None, map(str.strip, names)))


def _chosen_steps(document: Table, suite: Suite) -> list[_Step]:
    steps = [(name, step[name] or [], step.at(name)) for step in document["steps"] for name in step]
    if (asked := suite.session.option("step")) is None:
        return steps
    names, wanted = [name for name, _, _ in steps], _names(asked)
    if missing := [name for name in wanted or [asked] if name not in names]:
        raise SymtestError(
            f"there is no step {missing[0]!r}; the steps are {', '.join(names)}",
            document.at("steps"),
        )
    return [step for step in steps if step[0] in wanted]


def _check_diffs(case: Case, suite: Suite) -> None:
    for call in case.calls():
        if isinstance(check := call.request, Check):
            if not all(os.path.exists(each.path) for each in call.baselines):
                suite.warn(f"reference not found: {check.expected.written}", call.location)
            try:
                Chain.parse(check.filters).check(Context(suite.session, case))
            except SymtestError as error:
                suite.error(str(error), call.location)
