import pytest

STRICT = "defaults: {strict: true}\n"


def statuses(project, *args):
    return {name: each["status"] for name, each in project.verdicts(*args).items()}


def test_an_unchecked_exit_code_must_be_0_in_every_format(project):
    project.write("t.txtar", 'exec sh -c "echo hi; exit 3"\noutput equals hi\n')
    project.write("checked.txtar", 'exec sh -c "exit 3"\nreturn code == 3\n')
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - {name: case, command: sh -c "echo hi; exit 3", expected: {output_contains: [hi]}}
          - name: early step
            steps: [{command: "false", expected: {}}, {command: "true", expected: {}}]
            expected: {return_code: 0}
          - name: last step
            steps: [{command: "true", expected: {}}, {command: "false", expected: {}}]
            expected: {return_code: 1}
          - {name: opts out, strict: false, command: "false", expected: {}}
        """,
    )
    assert set(statuses(project).values()) == {"passed"}
    passed = {"checked.txtar", "last step", "opts out"}
    project.write("symtest.yaml", STRICT)
    assert {name for name, status in statuses(project).items() if status == "passed"} == passed
    assert statuses(project, "--strict")["opts out"] == "failed"


def test_text_is_compared_as_it_is(project):
    scripts = {
        "leading space": ('exec echo "M a"\nstdout equals file want\n-- want --\n M a\n', "failed"),
        "no last newline": ("exec printf a\nstdout equals file want\n-- want --\na\n", "failed"),
        "blank line": ('exec printf "a\\n\\n"\nstdout equals a\n', "failed"),
        "inline": ("exec echo a\nstdout equals a\nexec printf a\nstdout equals a\n", "passed"),
        "newline for nothing": ("exec echo\nstdout equals ''\n", "failed"),
    }
    for name, (script, _) in scripts.items():
        project.write(f"{name}.txtar", script)
    project.write(
        "b/def.yaml", "steps: [a: [shell: echo ' x' >out, diff: result/out reference/out]]"
    )
    project.write("b/reference/out", "x\n")
    assert set(statuses(project).values()) == {"passed"}
    wanted = {f"{name}.txtar": status for name, (_, status) in scripts.items()}
    assert statuses(project, "--strict") == wanted | {"b": "failed"}


def test_a_file_that_is_only_a_baseline_is_not_extracted(project):
    project.write("symtest.yaml", STRICT)
    project.write("ls.txtar", "exec ls\nstdout equals file want\n-- input --\n-- want --\ninput\n")
    project.write("both.txtar", "exec cat ./same\nstdout equals file same\n-- same --\nx\n")
    project.write(
        "tree.txtar",
        """
        shell test ! -e w*; mkdir out; echo 1 >out/a
        compare out want
        file want not exists
        -- want/a --
        1
        """,
    )
    project.write(
        "variants.txtar",
        "with matrix: {n: [1, 2]}\nexec ls\nstdout equals file w${n}\n-- w1 --\n-- w2 --\n",
    )
    project.write(
        "own.txtar", "shell echo 1 >wan\\t\nexec echo 1\nstdout equals file want\n-- want --\n2\n"
    )
    found = statuses(project)
    assert found.pop("own.txtar") == "failed"
    assert list(found.values()) == ["passed"] * 5


def test_a_hidden_baseline_is_updated_exactly(project):
    script = 'with strict: true\nexec printf " a\\n\\n"\nstdout equals file want\n-- want --\n'
    path = project.write("t.txtar", script + "old\n")
    project.symtest("run", "--update-baseline", "--yes")
    assert path.read_text() == script + " a\n\n"


def test_a_warning_fails_only_the_test_that_it_is_about(project):
    project.write("symtest.yaml", STRICT)
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - name: doubtful
            command: echo a && echo b
            expected: {return_code: 0}
          - {name: clean, command: echo a, expected: {return_code: 0}}
          - name: stale
            command: "true"
            expected: {compare_files: [{actual: old.txt, baseline: want.txt}]}
          - {name: no excuse, command: echo a | cat, expected_failure: true, expected: {return_code: 1}}
        """,
    )
    project.write("old.txt", "x\n")
    project.write("want.txt", "x\n")
    found = project.verdicts()
    assert [each["status"] for each in found.values()] == ["failed", "passed", "failed", "failed"]
    assert "a warning fails a strict test" in found["doubtful"]["message"]
    assert "test_cases.yaml:3: no shell" in project.symtest("validate", exits=1).stdout


@pytest.mark.parametrize("flag", ["--keep-work", "-j2"])
def test_a_note_about_the_run_is_no_warning_about_the_test(project, flag):
    project.environment["TMPDIR"] = str(project.folder)
    project.write("t.txtar", "with strict: true\nexec true\n")
    assert "1 passed" in project.symtest("run", "t.txtar", flag).stdout
