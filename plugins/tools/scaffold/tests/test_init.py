def test_init_leaves_a_strict_suite_that_passes_and_can_fail(project):
    project.symtest("init")
    assert (project / ".gitignore").read_text() == ".symtest/\n"
    assert "1 passed" in project.symtest("run").stdout
    project.write("tests/crash.txtar", "exec false\n")
    project.write("tests/home.txtar", "shell ls -A ~; echo $$TZ\noutput equals UTC\n")
    failed = [name for name, each in project.verdicts().items() if each["status"] != "passed"]
    assert failed == ["tests/crash.txtar"]


def test_init_overwrites_nothing(project):
    mine = {"symtest.yaml": b"# mine", "tests/first.txtar": b"exec true"}
    for name, content in mine.items():
        project.write(name, content)
    project.write(".gitignore", b"build\r\n*.o")
    for _ in range(2):
        assert "kept symtest.yaml" in project.symtest("init").stdout
    assert {name: (project / name).read_bytes() for name in mine} == mine
    assert (project / ".gitignore").read_bytes() == b"build\r\n*.o\r\n.symtest/\r\n"


def test_a_suite_within_a_project_extends_it(project):
    project.write("symtest.yaml", "txtar: {vars: {word: pear}}")
    project.symtest("init", "new suite")
    project.write("new suite/t.txtar", "exec echo $word\noutput equals pear\n")
    assert "2 passed" in project.symtest("run").stdout
