"""The Python names, workspace comparators and cli-test command of symtest-cli."""

from symtest import main

__all__ = ["main"]
