"""Reads symtest.yaml: fixtures, local plugins and required packages."""

from ._project import BRACED, Project, find_project
from ._schema import schema
from ._settings import FixtureSettings

__all__ = ["BRACED", "FixtureSettings", "Project", "find_project", "schema"]
