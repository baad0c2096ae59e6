"""The `testscript` key of symtest.yaml."""

from symtest_project.sections import PROGRAM, section_schema

SCHEMA = section_schema(
    {
        "commands": {
            "type": "object",
            "additionalProperties": PROGRAM,
            "description": "A word for scripts, and the arguments that it starts with.",
        },
        "conditions": {
            "type": "object",
            "additionalProperties": {"type": "boolean"},
            "description": "Whether each [NAME] holds.",
        },
    }
)
