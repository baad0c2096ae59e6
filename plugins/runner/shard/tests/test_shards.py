import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest import Case, Location, Needs
from symtest_shard.selector import split


@settings(max_examples=100, derandomize=True)
@given(
    st.lists(st.tuples(st.floats(0, 100), st.none() | st.integers(0, 30)), min_size=1, max_size=30),
    st.integers(1, 9),
    st.randoms(),
)
def test_the_split_keeps_chains_and_ignores_the_order_of_loading(rows, count, random):
    cases = [
        Case(
            str(n),
            Location("f"),
            (),
            needs=Needs((str(other),) if other is not None and other < n else (), seconds=seconds),
        )
        for n, (seconds, other) in enumerate(rows)
    ]

    def shards():
        return dict(
            zip(
                (case.id for case in cases),
                split(cases, [("f", case.id) for case in cases], count, {}),
                strict=True,
            )
        )

    first = shards()
    random.shuffle(cases)
    assert shards() == first and set(first.values()) <= set(range(1, count + 1))
    assert all(first[name] == first[case.id] for case in cases for name in case.needs.depends_on)


@pytest.fixture
def shards(project):
    for n in range(5):
        project.write(
            f"{n}.txtar", f"exec echo {n % 4}\noutput equals file want\n-- want --\n{n}\n"
        )
    for k in (1, 2, 3):
        project.symtest(
            "run", f"--shard={k}/3", f"--archive={k}.zip", "--history-dir=h", exits=None
        )
    return project


def test_merging_gives_one_of_each_report(shards):
    assert not (shards / "h/history.json").exists()
    done = shards.symtest(
        "merge",
        "3.zip",
        "1.zip",
        "2.zip",
        "--junit-xml=r.xml",
        "--html-report=r.html",
        "--history-dir=h",
        "--archive=all.zip",
        exits=1,
    )
    assert "4 passed, 1 failed" in done.stdout and "4.txtar:2" in done.stdout
    assert (
        (shards / "r.xml").read_text().count("<testcase")
        == (shards / "r.html").read_text().count('class="test"')
        == 5
    )
    assert len(json.loads((shards / "h/history.json").read_text())["cases"]) == 4
    shards.symtest("accept", "--all", "--from=all.zip")
    shards.symtest("run")


def test_a_missing_repeated_or_foreign_shard_fails(shards):
    assert (
        "shard 2 of 3 is missing"
        in shards.symtest("merge", "1.zip", "3.zip", "--junit-xml=r.xml", exits=1).stdout
    )
    assert "is missing" in (shards / "r.xml").read_text()
    assert (
        "shard 1 is repeated"
        in shards.symtest("merge", "1.zip", "2.zip", "3.zip", "1.zip", exits=1).stdout
    )
    (shards / "4.txtar").unlink()
    shards.symtest("run", "--shard=2/3", "--archive=2.zip")
    assert (
        "differ from those of 1.zip"
        in shards.symtest("merge", "1.zip", "2.zip", "3.zip", exits=1).stdout
    )


def test_shards_must_agree_on_against(project):
    for name in "ab":
        project.write(f"{name}.txtar", "exec echo $word\noutput equals file want\n-- want --\nx\n")
    project.symtest("run", "--var=word=x", "--shard=1/2", "--archive=1.zip", "--against=word=x")
    project.symtest("run", "--var=word=x", "--shard=2/2", "--archive=2.zip")
    assert "--against" in project.symtest("merge", "1.zip", "2.zip", exits=1).stdout


def test_a_shard_may_be_empty_but_the_suite_may_not(project):
    project.write("a.txtar", "exec true\n")
    for k in (1, 2):
        project.symtest("run", f"--shard={k}/2", f"--archive={k}.zip")
    assert "1 passed" in project.symtest("merge", "1.zip", "2.zip").stdout
    project.symtest("run", "--shard=1/2", "--tag=none", exits=2)
    assert "K from 1" in project.symtest("run", "--shard=0/2", exits=2).stderr


def test_history_balances_by_time(project):
    for name in "abcd":
        project.write(f"{name}.txtar", "exec true\n")
    times = {
        f"{name}.txtar": {"avg_duration": seconds, "run_count": 1}
        for name, seconds in zip("abcd", (1, 9, 2, 3), strict=True)
    }
    project.write("h/history.json", json.dumps({"version": 1, "cases": times}))
    assert project.symtest("list", "--shard=1/2", "--history-dir=h").stdout.split()[::2] == [
        "b.txtar"
    ]


def test_a_shard_that_cannot_start_leaves_no_earlier_archive(shards):
    shards.write("0.txtar", "exce")
    shards.symtest("run", "--shard=1/3", "--archive=1.zip", exits=2)
    assert "1.zip" in shards.symtest("merge", "1.zip", "2.zip", "3.zip", exits=2).stderr
