"""The test kit for plugin authors, who import it as `symtest.testing`."""

from ._contracts import (
    check_action,
    check_comparator,
    check_filter,
    check_fixture,
    check_loader,
    check_reporter,
    check_selector,
)
from ._project import Project, context, need_program, project
from ._suites import run_suite

__all__ = [
    "Project",
    "check_action",
    "check_comparator",
    "check_filter",
    "check_fixture",
    "check_loader",
    "check_reporter",
    "check_selector",
    "context",
    "need_program",
    "project",
    "run_suite",
]
