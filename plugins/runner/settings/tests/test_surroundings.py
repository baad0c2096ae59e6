import json

import pytest

SHOW = """#!/bin/sh
touch "$HOME/mark" "$TMPDIR/mark" "$XDG_CACHE_HOME/mark"
echo "${GIT_DIR-none} $KEEP_ME $MODE $TZ $LC_ALL $(ls "$HOME")"
"""
SEEN = "none yes fast UTC C.UTF-8 mark"


def passes(project, count, *args):
    assert f"\n{count} passed in" in project.symtest("run", *args).stdout


@pytest.mark.parametrize("how", [[], ["-j2", "--execution-mode=process"]], ids=["here", "workers"])
def test_a_hermetic_test_has_its_own_home_and_few_variables(project, how):
    project.write(
        "symtest.yaml",
        """
        defaults:
          {hermetic: true, strict: true, pass_env: ["KEEP_*"], env: {MODE: fast}, path: ["${root}/bin"]}
        """,
    )
    project.write("bin/tool", SHOW)
    project.write("t.txtar", f"exec tool\noutput equals {SEEN}\n")
    project.write(
        "test_cases.yaml",
        f"test_cases: [{{name: a, command: tool, expected: {{output_contains: {SEEN}}}}}]",
    )
    project.write(
        "b/def.yaml",
        "steps: [a: [run: tool, shell: echo $GIT_DIR.$LEAK, diff: result/transcript.a reference/a]]",
    )
    project.write("b/reference/a", f"{SEEN}\n.\n")
    project.write("home/.bfan/config.yaml", "env: {variables: {LEAK: home}}")
    project.environment |= {"HOME": str(project / "home"), "GIT_DIR": "/nowhere", "KEEP_ME": "yes"}
    project.environment |= {"TZ": "Asia/Tokyo", "BFAN_LEAK": "caller"}
    passes(project, 3, *how)
    assert not (project / "home/mark").exists()


def test_own_values_win_over_defaults_and_mappings_merge(project):
    project.write(
        "base/symtest.yaml", 'defaults: {env: {A: base, B: base, AT: "${root}"}, timeout: 0.2}'
    )
    project.write(
        "symtest.yaml", "extends: base/symtest.yaml\ndefaults: {env: {B: child, C: child, D: off}}"
    )
    wanted = f"base child own off {project / 'base'}"
    line = "sleep 0.3; echo $A $B $C $D $AT"
    project.write(
        "t.txtar",
        f"with env: {{C: own}}\nwith timeout: 1m\nshell {line.replace('$', '$$')}\noutput equals {wanted}\n",
    )
    case = {"name": "a", "timeout": 60, "env": {"C": "own"}, "command": "sh", "args": ["-c", line]}
    slow = {"name": "slow", "command": "sleep 9", "expected": {}}
    project.write(
        "test_cases.json",
        json.dumps({"test_cases": [case | {"expected": {"output_contains": wanted}}, slow]}),
    )
    project.write(
        "b/def.yaml",
        f"with: {{env: {{C: own}}, timeout: 60}}\nsteps: [a: [shell: '{line}', diff: result/transcript.a reference/a]]",
    )
    project.write("b/reference/a", f"{wanted}\n")
    project.write("slow.txtar", "exec sleep 9\n")
    project.write("slow.btest/def.yaml", "steps: [a: [run: sleep 9]]")
    for name, found in project.verdicts(".", "-j6").items():
        assert found["status"] == ("timeout" if name.startswith("slow") else "passed"), found


def test_isolate_gives_a_fresh_folder_with_the_inputs(project):
    project.write("data/a.txt", "a\n")
    project.write("data/deep/b.txt", "b\n")
    project.write("want.txt", "a.txt\ndeep\nlist.txt\n")
    project.write("tool", "#!/bin/sh\nls >list.txt; echo changed >a.txt; test $1 = $PWD\n")
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - name: case
            isolate: true
            inputs: ["data/*.txt", data/deep]
            command: ./tool ${work}
            expected: {return_code: 0, compare_files: [{actual: list.txt, baseline: want.txt}]}
        """,
    )
    project.write(
        "t.txtar",
        "with inputs: data/*\nexec ${root}/tool ${work}\nreturn code == 0\nfile list.txt equals file ${root}/want.txt\n",
    )
    project.write(
        "b/def.yaml",
        f"""
        with: {{isolate: true, inputs: ../data/deep}}
        steps: [a: [run: '{project / "tool"} ${{work}}', shell: rm transcript.a; ls >all, diff: result/all reference/all]]
        """,
    )
    project.write("b/source/a.txt", "a\n")
    project.write("b/reference/all", "a.txt\nall\ndeep\nlist.txt\n")
    passes(project, 3)
    assert (project / "data/a.txt").read_text() == "a\n"
    assert not (project / "list.txt").exists() and not (project / "b/result").exists()
    project.write("want.txt", "old\n")
    project.symtest("run", "-t", "case", "--update-baseline", "--yes")
    assert (project / "want.txt").read_text() == "a.txt\ndeep\nlist.txt\n"


def test_an_input_is_not_taken_for_a_result(project):
    project.write("deck/out.txt", "42\n")
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - {name: base, abstract: true, strict: true, isolate: true, inputs: deck/*,
             expected: {compare_files: [{actual: out.txt, baseline: deck/out.txt}]}}
          - {name: lazy, extends: base, command: "true"}
          - {name: removed, extends: base, outputs: [out.txt], steps: [{command: "true", expected: {}}]}
          - {name: writes, extends: base, command: sh -c "echo 42 >out.txt"}
        """,
    )
    found = project.verdicts()
    assert "still the copy from 'inputs'" in found["lazy"]["message"]
    assert "out.txt" in found["removed"]["message"] and "copy" not in found["removed"]["message"]
    assert found["writes"]["status"] == "passed"


def test_work_reaches_the_shell_in_a_case_with_no_new_setting(project):
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - {name: old, timeout: 9, command: "sh -c 'work=mine; echo ${work}'", expected: {output_matches: ^mine}}
          - {name: new, strict: true, command: "sh -c 'work=mine; echo ${work}'", expected: {output_matches: ^/}}
        """,
    )
    passes(project, 2)


def test_skips_retries_and_expected_failures_in_scripts_and_btests(project):
    flaky = "test -e {0} || ! touch {0}"
    tests = {
        "skip_if: linux": ("false", "skipped"),
        "skip_unless: exec no-such-program": ("false", "skipped"),
        "skip_unless: [exec sh, env PATH]": ("false", "failed"),
        "expected_failure: true": ("false", "xfailed"),
        "expected_failure: yes": ("true", "xpassed"),
        "retry_count: 1": (flaky, "passed"),
        "retry_count: 0": (flaky, "failed"),
    }
    wanted = {}
    for n, (setting, (line, status)) in enumerate(tests.items()):
        project.write(
            f"{n}.txtar",
            f"with {setting}\nshell {line.format(project / f's{n}')}\nreturn code == 0\n",
        )
        project.write(
            f"{n}/def.yaml",
            f"with: {{{setting}}}\nsteps: [a: [shell: '{line.format(project / f'b{n}')}']]",
        )
        wanted |= {f"{n}.txtar": status, str(n): status}
    assert {name: found["status"] for name, found in project.verdicts().items()} == wanted


def test_a_lock_keeps_tests_of_different_formats_apart(project):
    line = f"mkdir {project / 'held'} && sleep 0.1 && rmdir {project / 'held'}"
    project.write(
        "t.txtar", f"with locks: db\nwith matrix: {{n: [1, 2]}}\nshell {line}\nreturn code == 0\n"
    )
    project.write("b/def.yaml", f"with: {{locks: [db]}}\nsteps: [a: [shell: {line}]]")
    passes(project, 3, "-j3")


def test_defaults_reach_a_format_that_knows_nothing_of_settings(project):
    project.install(
        "lines",
        """
        import symtest_steps as steps
        from symtest import Case, Loader, Location, Step

        class Lines(Loader):
            def claims(self, path):
                return path.suffix == ".line"

            def load(self, path, name, suite):
                call = steps.run(["sh", "-c", path.read_text()], Location(name, 1), text="")
                return [Case(name, Location(name), (Step("run", (call,)),), source=str(path))]
        """,
        {"loader:lines": "Lines"},
    )
    project.write("symtest.yaml", "defaults: {strict: true, hermetic: true, matrix: {n: [0, 1]}}")
    project.write("t.line", "test $TZ = UTC && exit ${n}")
    found = {name: each["status"] for name, each in project.verdicts().items()}
    assert found == {"t.line[n=0]": "passed", "t.line[n=1]": "failed"}


def test_no_hermetic_test_sees_what_an_earlier_one_did_to_its_folders(project):
    folders = "$HOME $TMPDIR $XDG_CONFIG_HOME $XDG_DATA_HOME $XDG_CACHE_HOME $XDG_STATE_HOME"
    looks = f'test -z "$(find {folders} ! -empty -o ! -perm 755)" && echo $HOME >>homes'
    lines = [
        "touch $HOME/mark; chmod 500 $TMPDIR; rmdir $XDG_DATA_HOME; ln -s / $XDG_DATA_HOME",
        looks,
        looks,
        "cd $XDG_CACHE_HOME; (sleep 0.1; touch late) >/dev/null 2>&1 &",
        f'sleep 0.3; {looks} && test -z "$(ls $XDG_RUNTIME_DIR)"',
    ]
    cases = [
        {
            "name": n,
            "hermetic": True,
            "command": "sh -c",
            "args": [line],
            "expected": {"return_code": 0},
        }
        for n, line in enumerate(lines)
    ]
    project.write("test_cases.json", json.dumps({"test_cases": cases}))
    passes(project, 5)
    assert len(set((project / "homes").read_text().split())) == 3
