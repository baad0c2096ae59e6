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
    printed = project.symtest("run", "below", "--strict", "--secret", "KEY", exits=1).stdout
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
