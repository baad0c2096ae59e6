from __future__ import annotations

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator

from symtest import Case, Command, Location, Plugins, Problem, Report, Session, Status
from symtest_explain import inert, printable
from symtest_flags import Variant, add_flags, add_setting_flags
from symtest_run import Run, add_selecting_arguments
from symtest_secrets import shown

from ._orphans import orphans
from ._probing import Prober


class Audit(Command):
    """Find checks that cannot fail, and baselines that no test uses.

    Each test runs once, and each check again on altered copies of what it judged. No baseline is
    changed. Exits 1 if anything is found.

    examples:
      symtest audit tests/
      symtest audit suite.yaml --tags solver -j 4
    """

    usage = "symtest audit [PATH ...] [OPTIONS]"

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        add_selecting_arguments(parser, plugins)
        add_flags(parser, "-j")
        add_setting_flags(parser)

    def run(self, session: Session) -> int:
        run = Run(session, forgetful=True)
        cases = run.choose()
        session.plugins.register(prober := Prober())
        report = run.execute(cases, {})
        findings = [
            *_named([*prober.findings, *_unchecked(report, prober, session)]),
            *orphans(cases, run),
            *report.errors,
        ]
        for finding in sorted(
            set(findings), key=lambda each: (each.location or Location(""), each.message)
        ):
            print(inert(printable(str(shown(finding, session)))))
        left_out = report.count(Status.SKIPPED) + report.count(Status.XFAILED)
        note = f"; {left_out} skipped or expected to fail" if left_out else ""
        print(f"{len(set(findings)) or 'no'} finding(s) in {len(cases)} test(s){note}")
        return int(bool(findings))


def _named(findings: list[tuple[Case, Problem]]) -> Iterator[Problem]:
    """The variants of a test share their lines, so what they have in common is one finding."""
    alike: defaultdict[tuple[object, Problem], set[str]] = defaultdict(set)
    for case, found in findings:
        alike[Variant.family(case), found].add(case.name)
    for (_, found), names in alike.items():
        more = f" and {len(names) - 1} more" if len(names) > 1 else ""
        yield Problem(f"{min(names)}{more}: {found.message}", found.location)


def _unchecked(report: Report, prober: Prober, session: Session) -> Iterator[tuple[Case, Problem]]:
    for result in report.results:
        case = result.case
        start = case.location._replace(line=case.location.line or 1)
        if result.status.fails_run:
            place = result.failures[0].location if result.failures else start
            cause = result.message.partition("\n")[0]
            yield case, Problem(f"it fails, so it cannot be audited: {cause}", place)
        elif result.status is Status.PASSED and session.key(case) not in prober.checking:
            yield case, Problem("this test has no check", start)
