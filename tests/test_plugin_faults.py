"""A broken plugin is an error that names its package, and never a green run."""

import json

import pytest

pytestmark = pytest.mark.slow

SUITE = "test_cases: [{name: a, steps: [{action: greet}]}]"
GREET = """
import symtest
class Greet(symtest.Action):
    def run(self, context, call):
        pass
"""


@pytest.fixture(autouse=True)
def suite(project):
    project.write("s.yaml", SUITE)


def rows(project, *args, exits):
    listed = json.loads(
        project.symtest("plugins", "--output-format=json", *args, exits=exits).stdout
    )
    return [row for row in listed if row["package"].startswith("acme")]


def test_a_sound_plugin_is_listed_used_and_can_be_switched_off(project):
    project.install("acme", GREET, {"action:greet": "Greet"})
    assert rows(project, exits=0) == [
        {
            "kind": "action",
            "name": "greet",
            "package": "acme",
            "version": "1.0",
            "status": "ok",
            "error": None,
        }
    ]
    project.symtest("run", "s.yaml")
    assert (
        "unknown action 'greet'"
        in project.symtest("run", "s.yaml", "--disable-plugin=greet", exits=2).stderr
    )
    assert rows(project, "--disable-plugin=action:greet", exits=0)[0]["status"] == "disabled"


@pytest.mark.parametrize(
    "source",
    [
        "import no_such_module",
        "raise SystemExit(0)",
        "assert False",
        "Greet = 3",
        GREET + "    requires_api = 99",
    ],
)
@pytest.mark.parametrize("kind", ["action", "reporter", "selector", "loader"])
def test_a_plugin_that_cannot_load(project, kind, source):
    project.install("acme", source, {f"{kind}:greet": "Greet"})
    assert "acme" in project.symtest("run", "s.yaml", exits=2).stderr
    assert rows(project, exits=1)[0]["status"] == "broken"


@pytest.mark.parametrize("body", ["1 / 0", "raise SystemExit(0)"])
def test_a_plugin_that_crashes_in_a_test(project, body):
    project.install("acme", GREET.replace("pass", body), {"action:greet": "Greet"})
    assert "package acme crashed" in project.symtest("run", "s.yaml", exits=1).stdout


def test_a_reporter_that_crashes_fails_the_run_and_spares_the_others(project):
    source = GREET + "class Loud(symtest.Reporter):\n    def case_finished(self, result): 1 / 0"
    project.install("acme", source, {"action:greet": "Greet", "reporter:loud": "Loud"})
    assert (
        "package acme crashed"
        in project.symtest("run", "s.yaml", "--junit-xml=r.xml", exits=2).stderr
    )
    assert (project / "r.xml").exists()


def test_a_duplicate_name_names_both_packages_and_the_way_out(project):
    for package in ("acme", "acme-two"):
        project.install(package, GREET, {"action:greet": "Greet"})
    assert "acme and acme-two" in project.symtest("run", "s.yaml", exits=2).stderr
    project.symtest("run", "s.yaml", "--disable-plugin=acme:action:greet")


def test_a_misspelt_hook(project):
    source = "import symtest\n@symtest.hookimpl\ndef symtest_finnish(session): pass"
    project.install("acme", source, {"hook:acme": ""})
    message = project.symtest("run", "s.yaml", exits=2).stderr
    assert "package acme" in message
    assert "symtest_finnish" in message
    assert rows(project, exits=1)[0]["status"] == "broken"
