"""Failures as annotations and as a step summary, under GitHub Actions."""

from __future__ import annotations

from symtest import Report, Reporter, Session

__all__ = ["Annotations"]


class Annotations(Reporter):
    def finish(self, session: Session, report: Report) -> None:
        if session.environment.get("GITHUB_ACTIONS") != "true":
            return
        from symtest_explain import causes

        from ._annotations import annotate
        from ._summary import append_summary

        found = sorted(causes(report.results), key=lambda cause: -len(cause.results))
        annotate(report, found, session)
        if path := session.environment.get("GITHUB_STEP_SUMMARY"):
            append_summary(path, report, found, session)
