"""The HTML reporter of symtest: one self-contained page."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Sequence

from symtest import Case, Report, Reporter, Session
from symtest_explain import report_path, write_report
from symtest_flags import Facts, Flags, set_flags

__all__ = ["HtmlReport"]


class HtmlReport(Reporter):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--html-report", metavar="FILE", help="write a report as one page")

    def start(self, session: Session, cases: Sequence[Case]) -> None:
        if _is_asked_for(session):
            Facts.of(session).writes_page = True
            set_flags(session, wants_plots=True)

    def finish(self, session: Session, report: Report) -> None:
        if _is_asked_for(session):
            from ._page import page

            text = page(report, session)
            if path := report_path(session, "html_report"):
                write_report(path, text.encode())
            if Flags.of(session).output_format == "html":
                print(text)


def _is_asked_for(session: Session) -> bool:
    return bool(report_path(session, "html_report")) or Flags.of(session).output_format == "html"
