"""Tests that use settings, streams as files, `include` and lists of baselines."""


def findings(project, *args):
    return project.symtest("audit", *args, exits=None).stdout.splitlines()[:-1]


def test_streams_are_altered_as_files_are(project):
    defaults = "{strict: true, hermetic: true, isolate: true}"
    stubs = "[{path: /, body: '[2.5]'}]"
    project.write(
        "symtest.yaml",
        f"defaults: {defaults}\nfixtures: {{api: {{type: http-mock, stubs: {stubs}}}}}\n",
    )
    project.write("want.json", "[2.5]\n")
    project.write(
        "t.txtar",
        """
        fixtures api
        exec echo [2.5]
        compare @stdout want.json rtol=0.01
        compare @stdout want.json rtol=0.6
        file @stdout regex .*
        http get ${api.url}/
        compare @body want.json atol=9
        -- want.json --
        [2.5]
        """,
    )
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - name: c
            command: echo [2.5]
            expected:
              compare_files:
                - {actual: "@stdout", baseline: want.json}
                - {actual: "@stdout", baseline: want.json, type: text, filters: "replace .+ X"}
        """,
    )
    assert [each.partition(" pass")[0] for each in findings(project)] == [
        "t.txtar:4: t.txtar: the tolerance",
        "t.txtar:5: t.txtar: this check",
        "t.txtar:7: t.txtar: the tolerance",
        "test_cases.yaml:7: c: the filters hide everything: this check",
    ]


def test_variants_are_one_finding_and_use_their_baselines_together(project):
    project.write(
        "t.txtar",
        """
        with strict: true
        with matrix: {n: [1, 2, 3]}
        exec echo $n
        output regex .*
        output equals file want-${n}
        -- want-1 --
        1
        -- want-2 --
        2
        -- want-3 --
        3
        -- want-4 --
        4
        """,
    )
    spare = "t.txtar:12: no line uses the baseline want-4"
    hollow = "this check passes when the output is emptied or changed"
    assert findings(project) == [f"t.txtar:4: t.txtar[n=1] and 2 more: {hollow}", spare]
    assert findings(project, "-t", "t.txtar[n=2]") == [f"t.txtar:4: t.txtar[n=2]: {hollow}", spare]


def test_inputs_and_other_platforms_baselines_are_no_orphans(project):
    for name in ("a.in.txt", "b.in.txt", "a.txt", "b.txt", "a.windows.txt", "gone.txt", "x.dat"):
        project.write(f"golden/{name}", "1\n")
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - name: c
            isolate: true
            matrix: {n: [a, b]}
            inputs: ["golden/*.dat", "golden/{n}.in.txt"]
            command: sh -c 'cat *.txt > out'
            expected:
              compare_files:
                - {actual: out, baseline: ["golden/{n}.{platform}.txt", "golden/{n}.txt"]}
        """,
    )
    assert findings(project) == ["golden/gone.txt:1: no test uses this baseline"]
    # The general one is still what other platforms use.
    project.write("golden/a.linux.txt", "1\n")
    project.write("golden/a.darwin.txt", "1\n")
    assert findings(project) == ["golden/gone.txt:1: no test uses this baseline"]


def test_a_line_may_list_baselines_too(project):
    lines = "exec echo 1\noutput equals file [want.{platform}, want]\n"
    project.write("t.txtar", f"{lines}-- want --\n1\n-- want.windows --\n2\n-- want.old --\n")
    diff = "@stdout [reference/{arch},reference/any]"
    project.write("b.btest/def.yaml", f"steps:\n- s:\n  - run: echo 1\n  - diff: '{diff}'\n")
    for name in ("any", "sparc", "any.old"):
        project.write(f"b.btest/reference/{name}", "1\n")
    assert findings(project) == [
        "b.btest/reference/any.old:1: no test uses this baseline",
        "t.txtar:7: no line uses the baseline want.old",
    ]


def test_the_files_of_each_are_no_orphans(project):
    for name in ("a.in", "a.out", "b.in", "b.out", "c.out"):
        project.write(f"expected/{name}", "1\n")
    lines = "exec cat ${path}\ncompare @stdout ${root}/expected/${stem}.out\n"
    project.write("t.txtar", f"with each: expected/*.in\n{lines}")
    assert findings(project) == ["expected/c.out:1: no test uses this baseline"]


def test_an_included_script_is_reported_at_its_own_lines(project):
    project.write("common.inc", "exec echo 1\noutput regex .*\n-- want-a --\n1\n-- want-c --\n1\n")
    project.write("a.txtar", "include common.inc\noutput equals file want-a\n")
    project.write("b.txtar", "include common.inc\noutput equals 1\n")
    hollow = "this check passes when the output is emptied or changed"
    assert findings(project) == [
        f"common.inc:2 (included from a.txtar:1): a.txtar: {hollow}",
        f"common.inc:2 (included from b.txtar:1): b.txtar: {hollow}",
        "common.inc:5: no line uses the baseline want-c",
    ]
