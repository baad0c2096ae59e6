"""What is written once must hold in every format."""

import json

import pytest

PLUGINS = """
from symtest import Action, Fixture, Resource

class Open(Resource):
    def variables(self):
        return {"key": "VALUE", "odd": "${v.key}"}

class Vault(Fixture):
    offers = ("key", "odd")
    def start(self, name, context):
        return Open()

class Silent(Vault):
    offers = None

class Note(Action):
    prints = False
    def run(self, context, call):
        with open(context.session.workspace / "notes", "a") as file:
            print(context.case.format, *call.args, file=file)
"""
FORMATS = ["btest", "cases", "txtar"]


def write_call(project, spec_format, *args, fixture="vault"):
    project.write("local.py", PLUGINS)
    project.write(
        "symtest.yaml", f"plugins: {{load: [local.py]}}\nfixtures: {{v: {{type: {fixture}}}}}"
    )
    line = " ".join(args)
    if spec_format == "txtar":
        project.write("t.txtar", f"fixtures v\nnote {line}\n")
    elif spec_format == "btest":
        project.write("t.btest/def.yaml", f"fixtures: v\nsteps: [s: [note: {json.dumps(line)}]]")
    else:
        case = {"name": "t", "fixtures": ["v"], "steps": [{"action": "note", "args": args}]}
        project.write("test_cases.yaml", f"test_cases:\n  - {json.dumps(case)}")


def test_an_action_gets_the_same_arguments_from_every_format(project):
    for spec_format in FORMATS:
        write_call(project, spec_format, "${v.key}", "$${v.key}", "${v.odd}")
    project.symtest("run")
    notes = sorted((project / "notes").read_text().splitlines())
    assert notes == [f"{each} VALUE ${{v.key}} ${{v.key}}" for each in FORMATS]


@pytest.mark.parametrize("spec_format", FORMATS)
def test_a_misspelt_variable_is_an_error_before_anything_runs(project, spec_format):
    write_call(project, spec_format, "${v.kye}")
    said = project.symtest("run", exits=2).stderr
    assert ":2: unknown variable 'v.kye'; did you mean 'v.key'?" in said


@pytest.mark.parametrize("spec_format", FORMATS)
def test_if_only_a_run_can_tell_it_is_that_tests_error(project, spec_format):
    write_call(project, spec_format, "${v.kye}", fixture="silent")
    assert "did you mean 'v.key'" in project.symtest("run", exits=1).stdout
    assert not (project / "notes").exists()
