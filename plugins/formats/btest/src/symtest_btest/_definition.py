"""One test folder as a case."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from symtest import Call, Case, Context, Loader, Location, Suite, SymtestError, unknown
from symtest_comparing import Chain, FilterSearch
from symtest_documents import Table, display, nearest
from symtest_explain import Written
from symtest_project import find_project
from symtest_steps import Check, Outputs

from ._settings import Settings, read_checked, settings_for
from ._translate import Translator
from .schema import ACTIONS, DEFINITION

_OWN_NAMES = ("def.yaml", "source", "result", "reference")


def load_test(test: Path, name: str, suite: Suite) -> Case:
    session = suite.session
    document = read_checked(test / "def.yaml", DEFINITION)
    place = Location(document.location.path)
    for key in document.keys() - DEFINITION["properties"]:
        if key in ACTIONS:
            suite.warn(f"{key!r} is outside every step, so it has no effect", document.at(key))
        elif nearest(key, DEFINITION["properties"]):
            suite.warn(unknown("key", key, DEFINITION["properties"]), document.at(key))
    _mind_nested_tests(test, suite)
    settings = settings_for(test, session)
    written = _chosen_steps(document, suite)
    if hook := settings.passed_in.get("POSTRUNHOOK"):
        (action := Table(place)).put("run", hook, place)
        written.append(("postTestHook", [action], place))
    translator = Translator(test, suite)
    project = find_project(session, test)
    keep = bool(session.option("noclean") or session.option("step"))
    case = Case(
        test.name,
        place,
        tuple(translator.step(*each) for each in written),
        id=os.path.relpath(test, session.workspace),
        source=str(test),
        whole_source=True,
        format="btest",
        tags=_names(document.get("tags")),
        folder=str(test / "result"),
        inherit_environment=False,
        prepare=(Call("btest.prepare", place, request=keep),),
        fixtures=project.fixtures(_names(document.get("fixtures")), document.at("fixtures")),
        keep_going=True,
        traits=(
            settings,
            Written(path=name),
            _filter_search(test, settings),
            Outputs({str(test / "result"): place}, not session.option("noclean")),
        ),
    )
    if suite.thorough:
        _check_diffs(case, suite)
    translator.finish()
    return case


def _mind_nested_tests(test: Path, suite: Suite) -> None:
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


def _chosen_steps(document: Table, suite: Suite) -> list[tuple[str, list[Table], Location]]:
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
            if not os.path.exists(call.baselines[0].path):
                suite.warn(f"reference not found: {check.expected.written}", call.location)
            try:
                Chain.parse(check.filters).check(Context(suite.session, case))
            except SymtestError as error:
                suite.error(str(error), call.location)
