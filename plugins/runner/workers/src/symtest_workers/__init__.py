"""The process executor of symtest: each test runs in a worker process."""

from ._blueprint import Blueprint, run_remotely
from ._remote import Worker

__all__ = ["Blueprint", "Worker", "run_remotely"]
