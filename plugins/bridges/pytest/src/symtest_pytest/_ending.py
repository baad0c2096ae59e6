"""Errors and warnings that are known only at the end of the run, and so belong to no item."""

from __future__ import annotations

from typing import Any, TypedDict

import pytest

from symtest import Executor
from symtest_explain import explain_text
from symtest_secrets import shown

from ._items import RUN, UPDATED

_FROM_WORKERS = pytest.StashKey["list[_Ending]"]()
_OUTPUT_KEY = "symtest"
_UPDATED_IN_A_WORKER = (
    "one xdist worker cannot see another's updates, so tests that share a baseline may now fail;"
    " run again without --update-baseline to check"
)


class _Ending(TypedDict):
    """Plain data, since xdist sends it from a worker to the main process."""

    errors: list[str]
    warnings: list[str]


def pytest_sessionfinish(session: pytest.Session) -> None:
    config = session.config
    output, run = getattr(config, "workeroutput", None), config.stash[RUN]
    # In a worker of xdist, a repeat would run beside tests whose locks it does not take.
    if output is None and session.exitstatus != pytest.ExitCode.INTERRUPTED:
        run.confirm_updates(run.session.plugins.get(Executor, "serial"))
    ending = _finish(config)
    # Such a worker has no terminal, and its exit status is not that of the run.
    if output is not None:
        if config.stash[UPDATED]:
            ending["warnings"].append(_UPDATED_IN_A_WORKER)
        output[_OUTPUT_KEY] = ending
        return
    endings = [ending, *config.stash.get(_FROM_WORKERS, [])]
    for error in dict.fromkeys(text for each in endings for text in each["errors"]):
        config.get_terminal_writer().line(f"\nsymtest: {error}", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
    for warning in dict.fromkeys(text for each in endings for text in each["warnings"]):
        config.get_terminal_writer().line(f"\nsymtest: warning: {warning}", yellow=True)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    """xdist calls this in the main process. A worker that crashed has no output."""
    if ending := getattr(node, "workeroutput", {}).get(_OUTPUT_KEY):
        node.config.stash.setdefault(_FROM_WORKERS, []).append(ending)


def _finish(config: pytest.Config) -> _Ending:
    run = config.stash[RUN]
    report = run.finish()
    errors = [str(problem) for problem in report.errors]
    # An update is undone if a later test contradicts it, and by then its item has passed.
    errors += [
        f"{result.case.name} fails after all, since its update was undone\n{explain_text(result)}"
        for result in report.results
        if result.status.fails_run and run.session.key(result.case) in config.stash[UPDATED]
    ]
    warnings = [str(problem) for problem in shown(list(run.session.warnings), run.session)]
    return _Ending(errors=errors, warnings=warnings)
