"""The fixtures of symtest.yaml, for Python tests."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from typing import Any

import pytest

from symtest import Case, Context, Location, enter_fixtures
from symtest_project import find_project
from symtest_secrets import declare, shown
from symtest_settings import declare_secrets

from ._items import RUN

_CONTEXT = pytest.StashKey[Context]()


@pytest.fixture
def symtest_fixture(request: pytest.FixtureRequest) -> Iterator[Callable[[str], Any]]:
    """Call it with a fixture's name to start that fixture and get its resource."""
    session, place = request.config.stash[RUN].session, Location(str(request.path))
    project = find_project(session, request.path.parent)
    declare_secrets(session, request.path.parent)
    names: list[str] = []

    def start(name: str) -> Any:
        context.case = replace(context.case, fixtures=project.fixtures([*names, name], place))
        names.append(name)
        declare([context.case], session)
        enter_fixtures(context)
        return context.resources[name]

    with Context(session, Case(request.node.name, place, ())) as context:
        request.node.stash[_CONTEXT] = context
        yield start


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and report.when == "call" and (context := item.stash.get(_CONTEXT, None)):
        for resource in context.resources.values():
            resource.explain(context)
        report.sections += [
            (each.name, each.data.decode(errors="replace"))
            for each in shown(context.attachments, context.session)
            if each.media_type == "text/plain"
        ]
    return report
