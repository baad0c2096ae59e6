import json

import jsonschema
import pytest

LOUD = """
from symtest import Filter
class Loud(Filter):
    def apply(self, lines, context):
        return (line.%s() for line in lines)
"""


@pytest.fixture(autouse=True)
def script(project):
    project.write("t.txtar", "exec echo hi\nfilter loud\noutput regex ^HI$$\n")


@pytest.mark.parametrize("mode", ["thread", "process"])
def test_a_local_module_needs_no_package(project, mode):
    project.write("local.py", LOUD % "upper")
    project.write("symtest.yaml", "plugins: {load: [local.py]}")
    project.symtest("run", "-j2", f"--execution-mode={mode}")


def test_one_of_two_namesakes_is_picked_or_disabled(project):
    project.install("one", LOUD % "upper", {"filter:loud": "Loud"})
    project.install("two", LOUD % "lower", {"filter:loud": "Loud"})
    for setting, exits in (
        ("{}", 2),
        ("{prefer: ['one:filter:loud']}", 0),
        ("{disable: ['one:filter:loud']}", 1),
    ):
        project.write("symtest.yaml", f"plugins: {setting}")
        project.symtest("run", exits=exits)


def test_a_missing_or_old_package_stops_the_run(project):
    project.install("one", LOUD % "upper", {"filter:loud": "Loud"})
    project.write("symtest.yaml", "requires: [symtest-txtar, one>=2, other]")
    said = project.symtest("run", exits=2).stderr
    assert (
        "symtest.yaml:1" in said
        and "1.0 is installed" in said
        and "pip install 'one>=2' other" in said
    )


@pytest.mark.parametrize("name", ["cases", "btest", "project", "defaults"])
def test_each_schema_is_valid(project, name):
    schema = json.loads(project.symtest("schema", name).stdout)
    jsonschema.validators.validator_for(schema).check_schema(schema)
    assert schema["$schema"]
