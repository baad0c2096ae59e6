"""The limits that Linux control groups, v1 or v2, put on this process."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

ROOT = Path("/")
"""Holds `proc/self/cgroup` and `sys/fs/cgroup`."""


def cpu_limit() -> float:
    """In CPUs, perhaps a fraction. A cpuset is left out, since it shows in the affinity."""
    limits = [math.inf]
    for group in _groups("cpu"):
        words = _read(group / "cpu.max").split() or [
            _read(group / "cpu.cfs_quota_us"),
            _read(group / "cpu.cfs_period_us"),
        ]
        quota, period = _limit(words[0]), _limit(words[-1])
        if len(words) == 2 and period < math.inf:
            limits.append(quota / period)
    return min(limits)


def memory_limit() -> float:
    """In bytes. Past `memory.high` a group is slowed to a crawl, so that counts too."""
    limits = [math.inf]
    for group in _groups("memory"):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            limits.append(_limit(_read(group / name)))
        # v1 also tells of ancestors that a container cannot see.
        for line in _read(group / "memory.stat").splitlines():
            name, _, value = line.partition(" ")
            if name == "hierarchical_memory_limit":
                limits.append(_limit(value))
    return min(limits)


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's group and of its ancestors."""
    mounts = ROOT / "sys/fs/cgroup"
    # Lines are like `4:cpu,cpuacct:/docker/1f2e` in v1, and `0::/user.slice` in v2.
    for line in _read(ROOT / "proc/self/cgroup").splitlines():
        controllers, _, path = line.partition(":")[2].partition(":")
        if not controllers:
            places = [mounts / "unified", mounts]
        elif controller in controllers.split(","):
            places = [mounts / controllers, mounts / controller]
        else:
            continue
        names = [name for name in path.split("/") if name]
        mount = next(filter(os.path.isdir, places), None)
        # `..` means that the process lies outside the groups that it can see.
        if mount is None or ".." in names:
            continue
        # A container may have its own group mounted, and yet be told the host's whole path.
        while names and not os.path.isdir(mount.joinpath(*names)):
            del names[0]
        for depth in range(len(names) + 1):
            yield mount.joinpath(*names[:depth])


def _read(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""


def _limit(text: str) -> float:
    """No limit is written as `max` or -1."""
    try:
        number = int(text)
    except ValueError:
        return math.inf
    return number if number > 0 else math.inf
