"""The HTML reporter of symtest: one self-contained page."""

from __future__ import annotations

from argparse import ArgumentParser

from symtest import Report, Reporter, Session
from symtest_explain import report_path, write_report
from symtest_flags import Flags

__all__ = ["HtmlReport"]


class HtmlReport(Reporter):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--html-report", metavar="FILE", help="write a report as one page")

    def finish(self, session: Session, report: Report) -> None:
        path, printed = (
            report_path(session, "html_report"),
            Flags.of(session).output_format == "html",
        )
        if path or printed:
            from ._page import page

            text = page(report, session)
            if path:
                write_report(path, text.encode())
            if printed:
                print(text)
