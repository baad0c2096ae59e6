import json
from concurrent.futures import ThreadPoolExecutor

SUITE = "test_cases: [{name: %s, command: '%s', expected: {return_code: 0}}]"


def test_files_that_symtest_cli_wrote_are_read_and_kept(project):
    project.write(
        "s.yaml",
        "test_cases: [{name: a, command: sleep 0.05, expected: {}}, {name: b, command: echo, expected: {}}]",
    )
    project.write(
        ".symtest/last_run.json", '{"a": {"status": "timeout"}, "b": {"status": "passed"}}'
    )
    old = {"avg_duration": 0.001, "last_duration": 0.001, "run_count": 3}
    project.write("h/history.json", json.dumps({"version": 1, "cases": {"a": old, "other": old}}))
    verdicts = project.verdicts("s.yaml", "--last-failed", "--history-dir=h", exits=0)
    assert list(verdicts) == ["a"]
    assert "slower" in verdicts["a"]["warnings"][0]
    cases = json.loads((project / "h/history.json").read_text())["cases"]
    assert (cases["a"]["run_count"], cases["other"]) == (4, old)


def test_runs_that_share_a_workspace_lose_nothing(project):
    names = [f"t{n}" for n in range(6)]
    for name in names:
        project.write(f"{name}.yaml", SUITE % (name, "true"))
    with ThreadPoolExecutor(6) as pool:
        list(
            pool.map(lambda name: project.symtest("run", f"{name}.yaml", "--history-dir=h"), names)
        )
    assert sorted(json.loads((project / ".symtest/last_run.json").read_text())) == names
    assert sorted(json.loads((project / "h/history.json").read_text())["cases"]) == names


def test_history_from_a_newer_release_is_left_alone(project):
    project.write("s.yaml", SUITE % ("a", "true"))
    history = project.write("h/history.json", '{"version": 2}')
    assert "newer" in project.symtest("run", "s.yaml", "--history-dir=h", exits=2).stderr
    assert history.read_text() == '{"version": 2}'
