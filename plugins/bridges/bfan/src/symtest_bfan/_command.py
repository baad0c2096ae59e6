from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import symtest
from symtest import (
    Call,
    Case,
    Context,
    Failed,
    Location,
    Plugins,
    Proposal,
    Reporter,
    Session,
    Step,
    SymtestError,
)
from symtest_baselines import apply
from symtest_btest.clean import Clean
from symtest_documents import read_text
from symtest_flags import positive
from symtest_run import Run, open_session
from symtest_secrets import refuse_secrets, shown
from symtest_steps import Check
from symtest_steps.checking import Checking

from . import _reports

_EXAMPLES = """examples:
  bfan run --tags "smoke and not slow" --genXml -j 4 tests/
  bfan diff tests/a.btest
  bfan update tests/a.btest"""
_SHARED = ("env", "arch", "image", "tags", "step", "noclean", "stdout", "j")


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SymtestError(f"{message}; see bfan --help")


def _parse() -> Namespace:
    parser = _Parser(
        "bfan",
        "bfan (run | clean | diff | update) [OPTIONS] [PATH ...]",
        "Run btest suites.",
        _EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("command", choices=("run", "clean", "diff", "update"))
    add("paths", nargs="*", metavar="PATH", help="test folders, folders to search, or list files")
    add("--view", help="compact, verbose, summary or jsonSummary")
    add("--tags", metavar="EXPRESSION", help="tags with and, or, not and ( )")
    add("--step", metavar="A,B", help="run only these steps, keeping result/")
    add("--env", action="append", metavar="X=1,Y=2", help="set test variables")
    add("--arch", help="the value of ${arch}")
    add("--image", help="the value of the test variable IMAGE")
    add("--prefix", help="has no effect")
    add("--noclean", action="store_true", help="keep what result/ holds")
    add("--clearPassed", action="store_true", help="remove result/ of each test that passes")
    add("--stdout", action="store_true", help="echo transcripts")
    add("--genXml", action="store_true", help="write a JUnit report")
    add("--outputName", default="report", metavar="NAME", help="of that report (default: report)")
    add("-j", type=positive, metavar="N", help="run N tests at once")
    add("--version", action="version", version=f"bfan 1.0.14 (symtest {symtest.__version__})")
    return parser.parse_intermixed_args()


def main() -> int:
    return symtest.guarded(_dispatch, "bfan", trouble=1)


def _dispatch() -> int:
    given = _parse()
    plugins = Plugins().activate()
    for loader in set(plugins.names("loader")) - {"btest"}:
        plugins.disable(f"loader:{loader}")
    paths = [test for path in given.paths or ["."] for test in _listed(path)]
    if not paths:
        raise SymtestError("the list file names no test")
    shared = {name: getattr(given, name) for name in _SHARED}
    view = "json" if given.view == "jsonSummary" else None
    with open_session(
        plugins, paths=paths, quiet=False, forgetful=True, output_format=view, **shared
    ) as session:
        if given.command == "clean":
            return Clean().run(session)
        run = Run(session)
        run.configure()
        cases = run.choose()
        if given.command == "update":
            return max(_update(case, session) for case in cases)
        if given.command == "diff":
            report = run.execute([*map(_only_diffs, cases)], {"diff": _reports.Diffs()})
        else:
            report = run.execute(cases, _reporters(given, session, len(cases)))
        return 0 if report.ok else 1


def _listed(path: str) -> Iterator[str]:
    if not os.path.isfile(path) or os.path.basename(path) == "def.yaml":
        yield path
        return
    for number, line in enumerate(map(str.strip, read_text(Path(path)).split("\n")), 1):
        if line and not line.startswith("#"):
            if not Path(line, "def.yaml").is_file():
                raise SymtestError(f"{line} is not a test folder", Location(path, number))
            yield line


def _reporters(given: Namespace, session: Session, count: int) -> dict[str, Reporter]:
    reporters: dict[str, Reporter] = {"lists": _reports.Lists(clear_passed=given.clearPassed)}
    if given.genXml:
        reporters["xml"] = _reports.Xml(given.outputName, given.arch)
    if given.view == "jsonSummary":
        return reporters | {"view": _reports.JsonEvents()}
    if given.view != "summary" and (given.view or count == 1):
        reporters["steps"] = _reports.Steps()
    return reporters | {"view": session.plugins.get(Reporter, "console")}


def _only_diffs(case: Case) -> Case:
    calls = tuple(call for call in case.calls() if isinstance(call.request, Check))
    return replace(case, steps=(Step("diff", calls),), prepare=(), fixtures=())


def _update(case: Case, session: Session) -> int:
    trouble = 0
    with Context(session, case) as context:
        for call in _only_diffs(case).calls():
            try:
                refuse_secrets(changes := _proposals(call, context), session)
                apply(changes, session.shared(__name__, dict))
                print(*(f"updated {change.label}" for change in changes), sep="\n")
            except (Failed, SymtestError) as error:
                print(shown(f"bfan: error: {call.location}: {error}", session), file=sys.stderr)
                trouble = 1
    return trouble


def _proposals(call: Call, context: Context) -> list[Proposal]:
    """The result as the new reference, whether or not they differ."""
    checking = Checking(call.request, context)
    if not checking.subject[0].is_file():
        raise Failed(f"{checking.check.subject.name} does not exist")
    return checking.proposals()
