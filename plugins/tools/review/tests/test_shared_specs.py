"""Several tests whose baselines are embedded in one file: variants, and scripts that include it."""

import io
import shutil

import pytest

import symtest
from symtest.testing import run_suite

NAMES = "a", "b", "c"
UPDATE = "--update-baseline", "--yes"
CURE = "give each test a baseline of its own"
CHECKS = "exec cat ${root}/NAME.says\nreturn code == 0\nstdout matches file WANT\n"


def by_matrix(project, body):
    head = "with matrix: {n: [a, b, c]}\n"
    return project.write("t.txtar", head + body.replace("NAME", "${n}"))


def by_each(project, body):
    return project.write("t.txtar", "with each: '*.says'\n" + body.replace("NAME", "${stem}"))


def by_include(project, body):
    for name in NAMES:
        project.write(f"{name}.txtar", f"with matrix: {{n: [{name}]}}\ninclude shared.part\n")
    return project.write("shared.part", body.replace("NAME", "${n}"))


@pytest.fixture(params=[by_matrix, by_include])
def spelling(request):
    return request.param


@pytest.fixture
def command(project, monkeypatch, capsys):
    """Runs in this process, which is quicker. Gives what was printed."""
    monkeypatch.chdir(project.folder)

    def run(*words, exits=0, answers=""):
        capsys.readouterr()
        monkeypatch.setattr("sys.stdin", io.StringIO(answers))
        code = symtest.main(list(words))
        said = "".join(capsys.readouterr())
        assert code == exits, said
        return said

    return run


def say(project, *words):
    for name, word in zip(NAMES, words, strict=True):
        project.write(f"{name}.says", f"from {name}\n{word}\n")


def with_one_baseline(project, spelling):
    return spelling(project, CHECKS.replace("WANT", "want") + "-- want --\nfrom [..]\nold\n")


def with_a_baseline_each(project, spelling):
    files = "".join(f"-- want-{name} --\nfrom [..]\nold\n" for name in NAMES)
    return spelling(project, CHECKS.replace("WANT", "want-NAME") + files)


def names_of_failures(project):
    return [each.case.name for each in run_suite(project.folder).results if each.failures]


def by_updating(command, exits=0):
    return command("run", *UPDATE, exits=exits)


def by_accepting(command, exits=0):
    command("run", exits=1)
    return command("accept", "--all", exits=exits)


def by_reviewing(command, exits=0):
    command("run", exits=1)
    return command("review", answers="a\n" * 3, exits=exits)


def from_an_archive(command, exits=0):
    command("run", "--archive=run.zip", exits=1)
    shutil.rmtree(".symtest")
    return command("accept", "--all", "--from=run.zip", exits=exits)


WAYS = [by_updating, by_accepting, by_reviewing, from_an_archive]


@pytest.mark.parametrize("way", WAYS)
def test_tests_that_agree_update_their_baseline(project, command, spelling, way):
    say(project, "newer", "newer", "newer")
    before = (spec := with_one_baseline(project, spelling)).read_text()
    assert "warning" not in way(command)
    assert spec.read_text() == before.replace("old", "newer")
    command("run")


@pytest.mark.parametrize("way", WAYS)
def test_each_updates_a_baseline_of_its_own(project, command, spelling, way):
    words = "a longer line", "x", "two\nlines"
    say(project, *words)
    before = (spec := with_a_baseline_each(project, spelling)).read_text()
    assert "warning" not in way(command)
    assert spec.read_text() == before.replace("old", "%s") % words
    command("run")


@pytest.mark.parametrize("way", [by_updating, by_accepting, from_an_archive])
@pytest.mark.parametrize("words", ["new new other", "new new old", "old new new"])
def test_tests_that_disagree_leave_it_alone(project, command, spelling, words, way):
    say(project, *words.split())
    before = (spec := with_one_baseline(project, spelling)).read_text()
    if way is by_accepting and words.startswith("old"):
        said = command("run", exits=1)  # The objection is known in time, so nothing is pending.
        command("accept", "--all")
    elif way is from_an_archive and words.startswith("old"):
        said = command("run", "--archive=run.zip", exits=1)
        command("accept", "--all", "--from=run.zip")
    else:
        said = way(command, exits=1)
    assert CURE in said
    assert spec.read_text() == before


def test_a_refusal_spares_the_update_of_another_baseline(project, command):
    say(project, "new", "longer", "other")
    excluded = "[{n: a, want: two}, {n: b, want: one}, {n: c, want: two}]"
    head = f"with matrix: {{n: [a, b, c], want: [one, two], exclude: {excluded}}}\n"
    body = CHECKS.replace("NAME", "${n}").replace("WANT", "${want}")
    files = "-- one --\nfrom [..]\nold\n-- two --\nfrom [..]\nstale\n"
    spec = project.write("t.txtar", head + body + files)
    before = spec.read_text()
    assert CURE in by_updating(command, exits=1)
    assert spec.read_text() == before.replace("stale", "longer")


def test_the_user_may_choose_one_of_two_rivals(project, command, spelling):
    say(project, "red", "green", "blue")
    before = (spec := with_one_baseline(project, spelling)).read_text()
    first, second, _ = names_of_failures(project)
    command("accept", second)
    assert "another test wants different content" in command("accept", first, exits=1)
    assert spec.read_text() == before.replace("old", "green")


def test_changes_are_accepted_one_by_one_until_the_user_edits_the_file(project, command, spelling):
    say(project, "longer", "x", "y")
    before = (spec := with_a_baseline_each(project, spelling)).read_text()
    first, second, third = names_of_failures(project)
    command("accept", first)
    command("accept", third)
    assert spec.read_text() == before.replace("old", "%s") % ("longer", "old", "y")
    spec.write_text(edited := f"# A note.\n{spec.read_text()}")
    assert "since" in command("accept", second, exits=1)
    assert spec.read_text() == edited


def test_in_parallel_processes(project):
    words = "a longer line", "x", "two\nlines"
    say(project, *words)
    before = (spec := with_a_baseline_each(project, by_each)).read_text()
    project.symtest("run", "-j2", "--execution-mode=process", *UPDATE)
    assert spec.read_text() == before.replace("old", "%s") % words


def test_the_name_of_a_test_accepts_all_its_variants(project, command):
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - name: count
            matrix: {n: [1, 2]}
            command: echo {n}
            expected: {compare_files: [{actual: "@stdout", baseline: "{n}.want"}]}
          - name: count[other]
            command: echo 3
            expected: {compare_files: [{actual: "@stdout", baseline: 3.want}]}
        """,
    )
    command("run", exits=1)
    command("accept", "count")
    assert sorted(path.name for path in project.folder.glob("*.want")) == ["1.want", "2.want"]
