import re
import subprocess

MATRIX = """matrix: {a: [1, "it's *", "$HOME"]}"""


def test_the_command_of_a_variant_runs_it_alone_and_with_the_same_flags(project):
    project.write("below/t.txtar", f"with {MATRIX}\nexec false\n")
    project.write("below/b.btest/def.yaml", f"with: {{{MATRIX}}}\nsteps: [s: [run: /bin/false]]\n")
    project.write(
        "below/test_cases.yaml",
        f"test_cases: [{{name: c, {MATRIX}, command: 'true', expected: {{return_code: 1}}}}]\n",
    )
    printed = project.symtest("run", "below", "-v", "--strict", "--secret", "KEY", exits=1).stdout
    commands = re.findall(r"rerun: (.*)", printed)
    assert len(set(commands)) == 9
    # One of each format, and one of each value.
    for command in commands[::4]:
        assert command.endswith(" --secret=KEY --strict")
        again = subprocess.run(
            command,
            shell=True,
            cwd=project.folder,
            env=project.environment,
            capture_output=True,
            text=True,
        )
        assert re.findall(r"rerun: (.*)", again.stdout) == [command]


def pasted(printed, project, **variables):
    [command] = re.findall(r"rerun: (.*)", printed)
    environment = project.environment | variables
    return subprocess.run(
        command, shell=True, cwd=project.folder, env=environment, capture_output=True, text=True
    )


def test_the_command_runs_what_the_test_depends_on_even_after_a_merge(project):
    project.write(
        "sub/test_cases.yaml",
        """
        test_cases:
          - {name: mesh, command: sh, args: [-c, "echo {size} >mesh.txt"], expected: {return_code: 0}}
          - {name: solve, depends_on: [mesh], command: cat mesh.txt, expected: {output_contains: [fine]}}
        """,
    )
    ran = project.symtest(
        "run", "-w", "sub", "--var", "size=coarse", "--shard=1/1", "--archive=1.zip", exits=1
    )
    merged = project.symtest("merge", "sub/1.zip", exits=1)
    merged_there = project.symtest("merge", "1.zip", "-w", "sub", exits=1)
    for printed in (ran.stdout, merged.stdout, merged_there.stdout):
        (project / "sub/mesh.txt").unlink()
        assert (
            "rerun: symtest run test_cases.yaml -t solve -w sub --var=size=coarse --with-deps\n"
            in printed
        )
        assert "  | coarse\n" in pasted(printed, project).stdout


def test_a_stored_report_names_an_env_variable_and_leaves_its_value_out(project):
    project.write("s.sh", "test ${#KEY}${EMPTY-unset}$LANG != 11tlh_QO\n")
    project.write("t.txtar", "exec sh ${root}/s.sh\nreturn code == 0\n")
    project.environment |= {
        "LANG": "C.UTF-8",
        "GITHUB_ACTIONS": "true",
        "GITHUB_STEP_SUMMARY": "r.md",
    }
    reports = [
        "--text-report=r.txt",
        "--junit-xml=r.xml",
        "--html-report=r.html",
        "--archive=r.zip",
    ]
    ran = project.symtest("run", r"--env=KEY=hunter2\,a=b,EMPTY=,LANG=tlh_QO", *reports, exits=1)
    assert "1 failed" in pasted(ran.stdout, project).stdout
    stored = [(project / f"r.{suffix}").read_text() for suffix in ("txt", "xml", "html", "md")]
    for text in (*stored, project.symtest("merge", "r.zip", exits=1).stdout):
        assert "--env=KEY=" in text and "hunter2" not in text
    stopped = pasted(stored[0], project, ENV_LANG="tlh_QO")
    assert "KEY" in stopped.stderr and not stopped.stdout
    assert "1 failed" in pasted(stored[0], project, KEY="hunter2,a=b", ENV_LANG="tlh_QO").stdout


def test_a_skipped_test_has_a_command_too(project):
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - {name: mesh, command: "false", expected: {return_code: 0}}
          - {name: solve, depends_on: [mesh], command: "true", expected: {return_code: 0}}
        """,
    )
    printed = project.symtest("run", "-v", "--junit-xml=r.xml", exits=1).stdout
    for text in (printed, (project / "r.xml").read_text()):
        assert "rerun: symtest run test_cases.yaml -t solve --with-deps" in text


def test_a_suite_above_the_current_folder_is_named_as_it_was_typed(project):
    project.write("t.txtar", "exec false\nreturn code == 0\n")
    (project / "build").mkdir()
    for words in ("../t.txtar", "t.txtar -w .."):
        ran = subprocess.run(
            f"symtest run {words}",
            shell=True,
            cwd=project / "build",
            env=project.environment,
            capture_output=True,
            text=True,
        )
        assert f"rerun: symtest run {words}\n" in ran.stdout
