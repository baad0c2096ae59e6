"""The `cram` key of symtest.yaml."""

from symtest_project.sections import PROGRAM, section_schema

MOST_INDENT = 100
SCHEMA = section_schema(
    {"shell": PROGRAM, "indent": {"type": "integer", "minimum": 0, "maximum": MOST_INDENT}}
)
