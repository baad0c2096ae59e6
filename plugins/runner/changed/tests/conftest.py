import json

import pytest

from symtest.testing import need_program


@pytest.fixture
def ran(project):
    """Runs with --changed, and gives the status of each test that was not left out."""
    need_program("strace")

    def run(*args):
        verdicts = project.verdicts(".", "--changed", *args)
        run.reasons = {name: each.get("ran_because") for name, each in verdicts.items()}
        return {
            name: each["status"] for name, each in verdicts.items() if not each.get("unchanged")
        }

    return run


@pytest.fixture
def cases(project):
    """Writes a case for each name, with a line for sh or a dictionary of keys."""

    def write(**lines):
        def case(name, given):
            keys = {"line": given} if isinstance(given, str) else dict(given)
            shell = {"command": "sh", "args": ["-c", keys.pop("line")]} if "line" in keys else {}
            return {"name": name, "expected": {"return_code": 0}, **shell, **keys}

        document = {"test_cases": [case(*each) for each in lines.items()]}
        project.write("test_cases.json", json.dumps(document, indent=1))

    return write
