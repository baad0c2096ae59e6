"""The scheduler of symtest, with its serial and thread executors."""

from ._capacity import Capacity, cpu_count
from ._scheduler import schedule, schedule_here

__all__ = ["Capacity", "cpu_count", "schedule", "schedule_here"]
