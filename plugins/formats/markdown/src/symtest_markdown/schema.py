"""The `markdown` key of symtest.yaml."""

from symtest_project.sections import PROGRAM, section_schema

SCHEMA = section_schema({"shell": PROGRAM})
