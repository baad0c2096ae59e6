"""The process executor of symtest: each test runs in a worker process."""

from ._blueprint import Blueprint, run_remotely

__all__ = ["Blueprint", "run_remotely"]
