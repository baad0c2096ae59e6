"""symtest within pytest. It has no entry point: switch it on with `-p symtest_pytest`."""

from ._ending import pytest_sessionfinish, pytest_testnodedown
from ._fixtures import pytest_runtest_makereport, symtest_fixture
from ._hooks import (
    pytest_addoption,
    pytest_collect_directory,
    pytest_collect_file,
    pytest_collection_modifyitems,
    pytest_configure,
)

__all__ = [
    "pytest_addoption",
    "pytest_collect_directory",
    "pytest_collect_file",
    "pytest_collection_modifyitems",
    "pytest_configure",
    "pytest_runtest_makereport",
    "pytest_sessionfinish",
    "pytest_testnodedown",
    "symtest_fixture",
]
