import os

import psutil
import pytest

from symtest import Case, Location, Needs
from symtest_schedule import Capacity, cpu_count

MIB = 2**20


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Sixteen CPUs, in the control groups that the test describes."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setattr("symtest_schedule._cgroups.ROOT", tmp_path)

    def describe(membership, files):
        named = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
        for name, text in {"proc/self/cgroup": membership, **named}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    return describe


def capacity(context):
    hungry = Case("a", Location("a"), (), needs=Needs(min_memory_mb=1))
    return Capacity.local(context.session, [hungry])


def quota(folder, microseconds):
    return {f"{folder}/cpu.cfs_quota_us": microseconds, f"{folder}/cpu.cfs_period_us": 100000}


@pytest.mark.parametrize(
    ("membership", "files", "cpus"),
    [
        ("0::/", {"cpu.max": "400000 100000"}, 4),
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "1000 100000"}, 1),
        ("0::/", {"cpu.max": "6400000 100000"}, 16),
        ("0::/", {"cpu.max": "max 100000"}, 16),
        ("0::/", {"cpu.max": "5 0"}, 16),
        ("0::/", {"cpu.max": "nonsense"}, 16),
        ("0::/a/b:c", {"a/cpu.max": "150000 50000", "a/b:c/cpu.max": "800000 100000"}, 3),
        ("0::/a", {"a/cpu.max": "max 100000", "other/cpu.max": "100000 100000"}, 16),
        ("0::/../elsewhere", {"cpu.max": "100000 100000"}, 16),
        ("2:cpu,cpuacct:/a/b", quota("cpu,cpuacct/a", 500000) | quota("cpu,cpuacct/a/b", -1), 5),
        ("2:cpuacct,cpu:/docker/1f\n0::/", quota("cpu", 200000), 2),
        ("2:cpu:/docker/1f/job", quota("cpu", 600000) | quota("cpu/job", 300000), 3),
        ("3:cpuset:/a\n2:cpu:/", quota("cpu/a", 100000), 16),
        ("", {}, 16),
    ],
)
def test_the_cpus_are_the_tightest_quota_rounded_up(machine, membership, files, cpus):
    machine(membership, files)
    assert cpu_count() == cpus


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"memory.max": 64 * MIB, "memory.high": "max"}),
        ("0::/", {"memory.max": 99 * MIB, "memory.high": 64 * MIB}),
        ("0::/a/b", {"a/memory.max": 64 * MIB, "a/b/memory.max": "max"}),
        ("4:memory:/a/b", {"memory/a/memory.limit_in_bytes": 64 * MIB, "memory/a/b/tasks": 1}),
        ("4:memory:/a", {"memory/memory.stat": f"rss 5\nhierarchical_memory_limit {64 * MIB}"}),
        ("1:cpu:/\n0::/a", {"unified/a/memory.max": 64 * MIB}),
    ],
)
def test_the_memory_pool_is_the_tightest_limit(machine, context, membership, files):
    machine(membership, files)
    assert capacity(context).memory_mb == 64


def test_a_limit_above_the_machines_memory_changes_nothing(machine, context):
    machine("4:memory:/", {"memory/memory.limit_in_bytes": 9223372036854771712})
    assert capacity(context).memory_mb == psutil.virtual_memory().total / MIB


def test_the_quota_sets_the_workers_and_the_pool_unless_workers_are_asked_for(machine, context):
    machine("0::/", {"cpu.max": "600000 100000"})
    assert capacity(context)[:3] == (6, 4, 4)
    context.session.options.workers = 9
    context.session.tear_down()  # Forgets the flags that were read.
    assert capacity(context)[:3] == (9, 9, 9)
