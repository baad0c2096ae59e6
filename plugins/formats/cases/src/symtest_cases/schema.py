"""The single statement of what a case file may hold.

It must ask no more of a string than that it is not empty or holds a variable, nor of a number than
its sign and whether it is whole or below 1: validation looks only at a document's shape.
"""

from typing import Any

from symtest_documents import or_variable
from symtest_settings.schema import GENERAL, KEYS, RESOURCES

_Schema = dict[str, Any]


def _typed(types: str, description: str = "", **rules: Any) -> _Schema:
    names = types.split()
    described = {"description": description} if description else {}
    return {"type": names if names[1:] else names[0], **described, **rules}


def _list(items: _Schema, description: str = "", **rules: Any) -> _Schema:
    return _typed("array null", description, items=items, **rules)


def _table(properties: _Schema, description: str = "") -> _Schema:
    return _typed("object null", description, properties=properties, additionalProperties=False)


_WORD = _typed("string number")
_PATH = _typed("string", minLength=1)
_VALUES = _typed("object null", additionalProperties=_typed("string number boolean null"))
_BOUND = _typed("integer string null", "Counts from 1, and includes both ends.")

_COMPARISON = _typed(
    "object",
    "Any other key is an option of the comparator.",
    properties={
        "actual": _PATH,
        "baseline": _typed(
            "string array",
            "Of a list, the first that exists. {platform} and {arch} are filled in.",
            minLength=1,
            minItems=1,
            items=_PATH,
        ),
        "type": _typed(
            "string null", "A comparator; by default, the extension of `actual` decides."
        ),
        "filters": _typed("array string null", "Applied to both sides, in order."),
        "options": _typed("object null"),
        **dict.fromkeys(("start_line", "end_line", "start_column", "end_column"), _BOUND),
    },
)
CHECKS = {
    "return_code": or_variable(
        _typed("integer null", "Death by signal N is -N. If absent, only `strict` checks it.")
    ),
    "output_contains": _typed("array string number null", "Texts in stdout + stderr.", items=_WORD),
    "output_matches": _typed("string null", "A Python regex to search for."),
    "output_not_contains": _typed("array string number null", "Texts to forbid.", items=_WORD),
    "output_not_matches": _typed("string null", "A Python regex that must not be found."),
    "compare_files": _list(_COMPARISON),
}
_EXPECTED = _table(CHECKS)
_COMMAND = {
    "command": _typed("string boolean null", "Split like shell words; no shell runs it."),
    "args": _list(_WORD, "Passed as they are."),
    "timeout": or_variable(
        _typed("number null", "Seconds for each attempt; 3600 if absent.", exclusiveMinimum=0)
    ),
    "retry_count": or_variable(
        _typed("integer null", "Further attempts after a failure.", minimum=0)
    ),
    "stdin": _typed(
        "string number object null",
        "Text, or {file: PATH}.",
        properties={"file": _PATH},
        required=["file"],
        additionalProperties=False,
    ),
    "cwd": _typed("string null", "Where the command runs.", minLength=1),
    "outputs": _list(_PATH, "Files to remove first, so that stale ones cannot pass."),
}
STEP = {
    **_COMMAND,
    "name": _WORD,
    "description": _typed("string null"),
    "action": _typed("string", "An action from any plugin, in place of `command`.", minLength=1),
    "expected": _EXPECTED,
}
EXECUTION = {
    **_COMMAND,
    "steps": _list(_table(STEP) | {"type": "object"}, "Run in order, to the first failure."),
    "env": _VALUES,
}
SCHEDULING = {
    "depends_on": _list(_WORD, "Names of cases that must pass first."),
    "locks": KEYS["locks"] | {"items": _WORD},
    "resources": _table(RESOURCES),
}
CASE = {
    "name": _typed("string number", minLength=1),
    "description": _typed("string null"),
    "tags": _typed("array string null", items=_WORD),
    "execution": _table(EXECUTION),
    "scheduling": _table(SCHEDULING),
    **EXECUTION,
    **SCHEDULING,
    "expected": _EXPECTED,
    **GENERAL,
    "expected_failure": or_variable(_typed("boolean null")),
    "xfail_reason": _typed("string null"),
    "xfail_quiet": _typed("boolean null"),
    "abstract": _typed("boolean null", "Only a base for `extends`."),
    "extends": _typed("string number null"),
    "variables": _VALUES,
    "fixtures": _list(_PATH, "Names from symtest.yaml."),
    "import": _typed("string", "A file whose cases take this entry's place.", minLength=1),
}
SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "symtest case file",
    **_table(
        {
            "$schema": _typed("string"),
            "setup": _table({"environment_variables": _VALUES}),
            "test_cases": _typed("array", items=_table(CASE) | {"type": "object"}),
        }
    ),
    "type": "object",
    "required": ["test_cases"],
}
