"""Failures as annotations and as a step summary, under GitHub Actions."""

from __future__ import annotations

from symtest import Report, Reporter, Session

__all__ = ["Annotations"]


class Annotations(Reporter):
    def finish(self, session: Session, report: Report) -> None:
        if session.environment.get("GITHUB_ACTIONS") != "true":
            return
        from symtest_explain import causes_of

        from ._annotations import annotate
        from ._summary import append_summary

        found = causes_of(report, session)
        annotate(report, found, session)
        if path := session.environment.get("GITHUB_STEP_SUMMARY"):
            append_summary(path, report, found, session)
