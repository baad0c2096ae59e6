"""Reads symtest.yaml: fixtures, local plugins and required packages."""

from ._project import Project, find_project
from ._schema import schema

__all__ = ["Project", "find_project", "schema"]
