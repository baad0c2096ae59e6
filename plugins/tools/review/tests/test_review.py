import json
import shutil
import subprocess
import zipfile

import pytest


def review(project, answers, *args):
    done = subprocess.run(
        ["symtest", "review", *args],
        cwd=project.folder,
        env=project.environment,
        input=answers,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_one_change_in_many_tests_is_one_decision(project):
    for n in range(200):
        project.write(
            f"t{n}.txtar",
            f"exec echo tool 2.0 case {n}\noutput equals file want\n-- want --\ntool 1.9 case {n}\n",
        )
    project.write(
        "u.txtar",
        'exec printf "tool 2.0\\ntotal 43"\noutput equals file want\n-- want --\ntool 1.9\ntotal 42\n',
    )
    project.write("v.txtar", "exec echo b\noutput equals file want\n-- want --\na\n")
    project.symtest("run", "-j2", exits=1)
    said = review(project, "what\na\nd\nr\ns\n")
    assert "Change 1 of 3, in 200 tests" in said and "+total 43" in said
    assert "Change 1 of 1, in 1 test: v.txtar" in review(project, "")
    assert "200 passed, 2 failed" in project.symtest("run", "-j2", exits=1).stdout


def test_review_shows_the_line_of_a_pattern_as_it_would_be_written(project):
    script = (
        "exec echo pid 41 ERROR sold 4\noutput matches file want\n-- want --\npid [..] sold 3\n"
    )
    spec = project.write("t.txtar", script)
    project.symtest("run", exits=1)
    printed, written = review(project, "a\n").split("accepting writes this")
    assert "+pid 41 ERROR sold 4" in printed and "+pid [..] sold 4" in written
    assert spec.read_text().endswith("pid [..] sold 4\n")


def test_a_pass_withdraws_a_change_and_other_tests_keep_theirs(project):
    project.write("word", "new")
    for name in "ab":
        project.write(
            f"{name}.txtar", "exec cat ${root}/word\noutput equals file want\n-- want --\nold\n"
        )
    project.symtest("run", "-j2", "--execution-mode=process", exits=1)
    project.write("word", "old")
    project.symtest("run", "a.txtar")
    project.symtest("accept", exits=2)
    assert "did you mean 'b.txtar'" in project.symtest("accept", "a.txtar", exits=2).stderr
    assert project.symtest("accept", "b.txtar").stdout.startswith("accepted b.txtar")
    assert "no baseline changes" in project.symtest("accept", "--all").stdout
    assert (project / "a.txtar").read_text().endswith("old\n") and (
        project / "b.txtar"
    ).read_text().endswith("new\n")


@pytest.fixture
def laptop(project):
    """A checkout of its own, with the archive of a run that failed elsewhere."""
    project.write(
        "ci/a.txtar", "exec echo new\noutput equals file want\n-- want --\nold\n-- input --\nx\n"
    )
    project.write(
        "ci/b.btest/def.yaml",
        "steps:\n  - s:\n      - run: echo new\n      - diff: result/transcript.s reference/transcript.s\n",
    )
    project.write("ci/tree/gone", "old")
    project.write("ci/notes.txt", "mine")
    project.write(
        "ci/test_cases.yaml",
        """
        test_cases:
          - name: c
            command: sh -c "mkdir -p out/sub; echo new >out/sub/f; ln -sfn sub out/link"
            env: {SECRET: hunter2}
            expected: {compare_files: [{actual: out, baseline: tree}]}
        """,
    )
    shutil.copytree(project / "ci", project / "laptop")
    project.symtest("run", "-w", "ci", "--archive=../laptop/run.zip", exits=1)
    shutil.rmtree(project / "ci")
    project.folder = project / "laptop"
    return project


def test_an_archive_is_accepted_on_another_machine(laptop):
    assert b"hunter2" not in zipfile.ZipFile(laptop / "run.zip").read("run.json")
    assert review(laptop, "a\na\na\n", "--from=run.zip").count("\naccepted") == 3
    laptop.symtest("run")


def forge(project, test, change, content=None, mode=0o100644):
    with (
        zipfile.ZipFile(project / "run.zip") as old,
        zipfile.ZipFile(project / "forged.zip", "w") as new,
    ):
        data = json.loads(old.read("run.json"))
        data["report"]["results"] = [
            each for each in data["report"]["results"] if each["case"]["name"] == test
        ]
        proposals = data["report"]["results"][0]["failures"][0]["proposals"]
        proposals[:] = change(proposals[0] | {"content": "new/x"})
        member = zipfile.ZipInfo("new/x")
        member.external_attr = mode << 16
        new.writestr(member, content or "forged\n")
        new.writestr("new/plain", "forged\n")
        new.writestr("run.json", json.dumps(data))
    return project.symtest("accept", "--all", "--from=forged.zip", exits=1).stderr


def aimed_at(path, **more):
    return lambda proposal: [
        proposal | {"baseline": {"path": path, "span": None}, "digest": None} | more
    ]


def test_an_archive_changes_only_declared_baselines(laptop):
    (laptop / "tree/exit").symlink_to("..")
    before = sorted(laptop.folder.parent.rglob("*"))
    script = (laptop / "a.txtar").read_bytes()
    for test, path in [
        ("c", "stray"),
        ("c", "tree/../../stray"),
        ("c", "tree/exit/stray"),
        ("c", "b.btest/reference/transcript.s"),
        ("a.txtar", "a.txtar"),
    ]:
        assert "is not a baseline of this test" in forge(laptop, test, aimed_at(path))

    def through(each):
        return aimed_at("tree/l")(each) + aimed_at("tree/l/stray", content="new/plain")(each)

    assert "is not a baseline" in forge(laptop, "c", through, "..", 0o120777)
    assert "other files" in forge(laptop, "a.txtar", lambda each: [each], "x\n-- planted --\n")
    (laptop / "forged.zip").unlink()
    assert (
        sorted(laptop.folder.parent.rglob("*")) == before
        and (laptop / "a.txtar").read_bytes() == script
    )


@pytest.mark.parametrize(
    ("index", "said"),
    [
        ("[]", "not a whole"),
        ('{"version": 1, "report": {"name": 1}}', "not a whole"),
        ('{"version": 2}', "newer symtest"),
    ],
)
def test_a_bad_archive_is_named(project, index, said):
    with zipfile.ZipFile(project / "run.zip", "w") as packed:
        packed.writestr("run.json", index)
    message = project.symtest("accept", "--all", "--from=run.zip", exits=2).stderr
    assert "run.zip" in message and said in message


def test_what_accepting_cannot_know_is_said(project):
    project.write(
        "a.txtar",
        "exec echo new\noutput equals file want\nexec false\nreturn code == 0\n-- want --\nold\n",
    )
    case = "  - {name: %s, command: 'true', expected: {compare_files: [{actual: %s.txt, baseline: gold.txt}]}}\n"
    for name in ("gold", "one", "two"):
        project.write(f"{name}.txt", "new" if name == "one" else "old")
    project.write("test_cases.yaml", "test_cases:\n" + case % ("renamed", "one"))
    project.symtest("run", exits=1)
    project.write(
        "test_cases.yaml", "test_cases:\n" + case % ("one", "one") + case % ("two", "two")
    )
    done = project.symtest("accept", "--all")
    assert "later steps may fail" in done.stdout and "'renamed' is gone" in done.stderr
    assert (project / "gold.txt").read_text() == "old"
    project.symtest("run", exits=1)
    assert "'two' uses that baseline too" in project.symtest("accept", "one").stdout


def test_new_files_with_other_contents_are_separate_decisions(project):
    for name in ("ok", "panic"):
        project.write(f"{name}/got/new.txt", name)
        (project / name / "want").mkdir()
        project.write(f"{name}/t.txtar", "compare ${root}/got ${root}/want\n")
    project.symtest("run", exits=1)
    assert "Change 2 of 2" in review(project, "s\ns\n")


@pytest.mark.parametrize("edit", ["", "edited\n"])
def test_an_accept_that_was_killed_after_writing_can_be_repeated(project, edit):
    script = "exec echo new\noutput equals file want\n-- want --\n"
    project.write("t.txtar", script + "older\n")
    project.symtest("run", exits=1)
    dying = "import os, sys\nsys.addaudithook(lambda event, args: event == 'os.remove' and str(args[0]).endswith('.zip') and os._exit(9))\n"
    site = project.write(".site/sitecustomize.py", dying)
    project.environment["PYTHONPATH"] = str(site.parent)
    project.symtest("accept", "--all", exits=9)
    del project.environment["PYTHONPATH"]
    assert (project / "t.txtar").read_text() == script + "new\n"

    project.write("t.txtar", script + "new\n" + edit)
    project.symtest("accept", "--all", exits=1 if edit else 0)
    assert (project / "t.txtar").read_text() == script + "new\n" + edit
    assert bool(list(project.folder.rglob("*.receipts"))) == bool(edit)
