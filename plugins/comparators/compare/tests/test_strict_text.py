"""Under `strict`, line ends and a byte order mark count."""

import pytest

from symtest import Case, Context, Location
from symtest.testing import run_suite
from symtest_comparing import Request
from symtest_flags import Settings

MARK = "\ufeff"


def request(context, old, new, **options):
    paths = context.folder / "old.txt", context.folder / "new.txt"
    for path, text in zip(paths, (old, new), strict=True):
        path.write_bytes(text.encode())
    return Request.of(*paths, options, context, paths[0])


@pytest.fixture
def strict(context):
    case = Case("t", Location("t"), (), traits=(Settings(strict=True),))
    with Context(context.session, case) as test:
        yield test


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"atol": 0.5},
        {"end_line": 2},
        {"filters": "drop x"},
        {"type": "pattern"},
        {"type": "pattern", "filters": "drop x"},
    ],
)
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("a 1\n2\n", "a 1\r\n2\r\n", "line ends"),
        ("a 1\r2\n", "a 1\n2\n", "line ends"),
        ("a 1\r\n", f"{MARK}a 1\r\n", "a byte order mark"),
        (f"{MARK}a 1\n", "a 1\n", "a byte order mark"),
    ],
)
def test_they_count_and_an_update_stores_them(context, strict, options, old, new, cause):
    assert request(context, old, new, **options).run(context).identical
    asked = request(strict, old, new, **options)
    assert f"they differ only in {cause}" in asked.run(strict).summary
    assert asked.new_baseline(strict).read_bytes() == new.encode()
    assert request(strict, new, new, **options).run(strict).identical


def test_another_difference_is_not_blamed_on_them(strict):
    found = request(strict, "a\nb\n", "a\r\nc\r\n").run(strict)
    assert not found.identical and "only" not in found.summary


def test_an_update_of_a_pattern_keeps_its_wildcards(strict):
    asked = request(strict, "pid [..]\n...\n", f"{MARK}pid 4\r\nx\r\n", type="pattern")
    assert asked.new_baseline(strict).read_bytes() == f"{MARK}pid [..]\r\n...\n".encode()


def test_a_filtered_table_keeps_its_own_rules(strict):
    asked = request(strict, "b\na\n", f"{MARK}b\r\na\r\n", type="csv", filters="sort")
    assert asked.run(strict).identical


def test_in_every_format_and_within_a_folder(project):
    project.write("crlf.sh", "mkdir -p out; printf 'a\\r\\n' | tee out/a.txt\n")
    script = "exec sh ${root}/crlf.sh\ncompare @stdout want.txt\n-- want.txt --\na\n"
    project.write("s.txtar", script)
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - name: folder
            command: sh crlf.sh
            expected: {compare_files: [{actual: out, baseline: want}]}
        """,
    )
    project.write(
        "b.btest/def.yaml", 'steps:\n- s:\n  - run: sh ../../crlf.sh\n  - diff: "@stdout o"\n'
    )
    baselines = [project.write(name, "a\n") for name in ("want/a.txt", "b.btest/o")]
    assert run_suite(project.folder).ok
    said = project.symtest("run", "--strict", exits=1).stdout
    assert said.count("they differ only in line ends") == 3
    assert run_suite(project.folder, "--strict", "--update-baseline", "--yes").ok
    assert all(path.read_bytes().endswith(b"a\r\n") for path in (*baselines, project / "s.txtar"))
    assert run_suite(project.folder, "--strict").ok
