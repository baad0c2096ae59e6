"""The plugins that a release's `symtest new-plugin` wrote still work, unchanged."""

import subprocess
import sys
import tomllib

import pytest


def unpack(release, kind, project):
    folder = release / "scaffolded" / kind
    for sample in folder.rglob("*.sample"):
        name = str(sample.relative_to(folder)).removesuffix(".sample")
        project.write(f"{kind}/{name}", sample.read_bytes())
    return project / kind


def install(release, kind, project):
    package = unpack(release, kind, project)
    manifest = tomllib.loads((package / "pyproject.toml").read_text())["project"]
    ((name, target),) = manifest["entry-points"][f"symtest.{kind}s"].items()
    module, class_name = target.split(":")
    source = (package / "src" / module / "__init__.py").read_text()
    project.install(manifest["name"], source, {f"{kind}:{name}": class_name})


@pytest.mark.parametrize("kind", ["action", "loader"])
def test_a_plugin_passes_its_own_tests(release, project, kind):
    package = unpack(release, kind, project)
    done = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=package, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "2 passed" in done.stdout


def test_the_loader_gives_right_verdicts(release, project):
    install(release, "loader", project)
    project.write("t.acme-loader", "echo 'a  b' => a  b\necho hi => bye\n")
    verdicts = project.verdicts("t.acme-loader", exits=1)
    assert verdicts["t.acme-loader:1"]["status"] == "passed"
    assert verdicts["t.acme-loader:2"]["status"] == "failed"
    assert verdicts["t.acme-loader:2"]["output"] == "hi\n"
    assert "bye" in verdicts["t.acme-loader:2"]["message"]


def test_strict_checks_the_exit_code_of_the_loaders_commands(release, project):
    install(release, "loader", project)
    project.write("t.acme-loader", "sh -c 'echo hi; exit 3' => hi\n")
    project.symtest("run", "t.acme-loader")
    assert "exit code is 3" in project.symtest("run", "t.acme-loader", "--strict", exits=1).stdout


def test_the_action_is_a_word_in_every_format(release, project):
    install(release, "action", project)
    project.write("fruit", "apple\npear\n")
    project.write("b.btest/source/fruit", "apple\npear\n")
    project.write("b.btest/def.yaml", "steps: [count: [acme-action: fruit]]")
    project.write("t.txtar", "acme-action fruit\noutput equals 2\n-- fruit --\napple\npear\n")
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - {name: counts, steps: [{action: acme-action, args: [fruit], expected: {output_contains: ["2"]}}]}
          - {name: misses, steps: [{action: acme-action, args: [nothing]}]}
        """,
    )
    verdicts = project.verdicts("b.btest", "t.txtar", "test_cases.yaml", exits=1)
    assert {name: verdict["status"] for name, verdict in verdicts.items()} == {
        "b.btest": "passed",
        "t.txtar": "passed",
        "counts": "passed",
        "misses": "failed",
    }
    assert verdicts["misses"]["message"] == "there is no file nothing"
