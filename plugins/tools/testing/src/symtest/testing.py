"""The test kit for plugin authors. `pytest -p symtest.testing` adds its two fixtures."""

from symtest_testing import (
    Project,
    check_action,
    check_comparator,
    check_filter,
    check_fixture,
    check_loader,
    check_reporter,
    check_selector,
    context,
    need_program,
    project,
    run_suite,
)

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
