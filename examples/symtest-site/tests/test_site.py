import shutil
from pathlib import Path

import pytest

from symtest.testing import check_action, check_fixture, need_program
from symtest_site import Redis, RedisCommand


@pytest.fixture(autouse=True)
def server_program():
    need_program("redis-server")


def test_the_contracts(context):
    check_fixture(Redis)
    context.resources["db"] = Redis().start("db", context)
    check_action(RedisCommand, ["db", "PING"], ["db"], context)


@pytest.mark.parametrize("mode", ["thread", "process"])
def test_one_server_serves_all_three_formats(project, mode):
    shutil.copytree(Path(__file__).parent.parent / "suite", project.folder, dirs_exist_ok=True)
    project.write(
        "test_cases.yaml",
        (project / "test_cases.yaml").read_text()
        + (
            "  - {name: shared, fixtures: [db], depends_on: [greeting], steps: [{action: redis, args: [db, GET, case], expected: {output_contains: [hello]}}]}\n"
        ),
    )
    assert "4 passed" in project.symtest("run", "-j3", f"--execution-mode={mode}").stdout
