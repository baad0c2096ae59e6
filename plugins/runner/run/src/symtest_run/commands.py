"""`symtest run`, `list`, `validate` and `schema`."""

from __future__ import annotations

import gc
import json
from argparse import ArgumentParser

import symtest_settings
from symtest import Case, Command, Loader, Plugins, Session, Suite, SymtestError, unknown
from symtest_documents import display
from symtest_explain import inert, printable
from symtest_flags import Facts, Flags, add_setting_flags
from symtest_secrets import shown

from ._arguments import add_loading_arguments, add_running_arguments, add_selecting_arguments
from ._run import Run


def _choose(run: Run) -> list[Case]:
    """Loading makes no garbage, and looking for it would take a fifth of the time."""
    gc.disable()
    try:
        return run.choose()
    finally:
        gc.freeze()
        gc.enable()


def _without_running(session: Session) -> Run:
    """It is configured as a real run is, so that it finds the same tests."""
    Facts.of(session).only_loads = True
    (run := Run(session)).configure()
    return run


class RunTests(Command):
    """Run tests.

    Exits 0 if all is well, 1 if a test failed, and 2 if nothing could run.

    examples:
      symtest run tests/ -j 4 --junit-xml report.xml
      symtest run suite.yaml --tags "smoke and not slow"
    """

    usage = "symtest run [PATH ...] [OPTIONS]"

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        add_running_arguments(parser, plugins)
        add_setting_flags(parser)

    def run(self, session: Session) -> int:
        run = Run(session)
        run.configure()
        return 0 if run.execute(_choose(run)).ok else 1


class List(Command):
    """List the tests that `run` would run.

    examples:
      symtest list tests/ --tags smoke
      symtest list --output-format json
    """

    usage = "symtest list [PATH ...] [OPTIONS]"

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        add_selecting_arguments(parser, plugins)
        parser.add_argument("--output-format", choices=("text", "json"), default="text")
        add_setting_flags(parser)

    def run(self, session: Session) -> int:
        cases = shown(_choose(_without_running(session)), session)
        if session.options.output_format == "json":
            fields = ("name", "id", "format", "description", "tags")
            rows = [
                {field: getattr(case, field) for field in fields}
                | {"key": session.key(case), "location": str(case.location)}
                for case in cases
            ]
            print(json.dumps(rows, indent=2))
            return 0
        width = min(max((len(case.name) for case in cases), default=0), 60)
        for case in cases:
            tags = f"  [{', '.join(case.tags)}]" if case.tags else ""
            print(inert(printable(f"{case.name:<{width}}  {case.location}{tags}")))
        return 0


class Validate(Command):
    """Check specs without running anything. Exits 1 if one is invalid.

    examples:
      symtest validate tests/
      symtest validate suite.yaml --output-format json
    """

    usage = "symtest validate [PATH ...] [OPTIONS]"

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        add_loading_arguments(parser, plugins)
        parser.add_argument("--output-format", choices=("text", "json"), default="text")
        add_setting_flags(parser)

    def run(self, session: Session) -> int:
        suite = _without_running(session).discover(thorough=True)
        if not suite.cases and not suite.errors:
            suite.error(f"no tests found in {', '.join(Flags.of(session).paths or '.')}")
        _promote_doubts(suite)
        suite.errors, suite.warnings = shown((suite.errors, suite.warnings), session)
        files = [display(file) for file in suite.files]
        if session.options.output_format == "json":
            report = {
                "valid": not suite.errors,
                "errors": list(map(str, suite.errors)),
                "warnings": list(map(str, suite.warnings)),
                "summary": {"files": len(files), "cases": len(suite.cases), "files_loaded": files},
            }
            print(json.dumps(report, indent=2))
        else:
            for label, problems in (("warning", suite.warnings), ("error", suite.errors)):
                for problem in problems:
                    print(inert(printable(f"{label}: {problem}")))
            verdict = "invalid" if suite.errors else "valid"
            print(f"{verdict}: {len(suite.cases)} test(s) in {len(files)} file(s)")
        return 1 if suite.errors else 0


def _promote_doubts(suite: Suite) -> None:
    """A warning that is sure to fail a strict test is an error. Only `validate` gives the rest."""
    if not any(map(symtest_settings.doubts_of, suite.cases)):
        return
    as_run = Run(suite.session).discover().cases
    sure = {doubt for case in as_run for doubt in symtest_settings.doubts_of(case)}
    for warning in filter(sure.__contains__, suite.warnings):
        suite.error(f"{warning.message} (a warning fails a strict test)", warning.location)
    suite.warnings = [warning for warning in suite.warnings if warning not in sure]


class Schema(Command):
    """Print the JSON Schema of a spec format, for editors.

    examples:
      symtest schema > cases.schema.json
      symtest schema project > symtest.schema.json
    """

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        parser.add_argument(
            "format",
            nargs="?",
            default="cases",
            help="cases (the default), btest, project or defaults",
        )

    def run(self, session: Session) -> int:
        name = session.options.format
        plugins = session.plugins
        schemas = {key: loader.schema() for key, loader in plugins.all(Loader).items()}
        schemas |= {key: plugins.load("schema", key)(plugins) for key in plugins.names("schema")}
        if not schemas.get(name):
            raise SymtestError(unknown("schema", name, filter(schemas.get, schemas)))
        print(json.dumps(schemas[name], indent=2))
        return 0
