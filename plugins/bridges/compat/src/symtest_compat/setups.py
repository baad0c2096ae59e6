"""Python objects that wrap a whole run."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping
from typing import Any


class BaseSetup:
    def __init__(self, config: Mapping[str, Any] | None = None) -> None:
        self.config = config or {}

    def get_name(self) -> str:
        return type(self).__name__

    def setup(self) -> None:
        """Called before the first test."""

    def teardown(self) -> None:
        """Called after the last, whatever happened."""


class EnvironmentSetup(BaseSetup):
    """Sets `config["environment_variables"]` for the length of the run."""

    def __init__(self, config: Mapping[str, Any] | None = None) -> None:
        super().__init__(config)
        self._before: dict[str, str | None] = {}

    def setup(self) -> None:
        for name, value in self.config.get("environment_variables", {}).items():
            self._before[name] = os.environ.get(name)
            os.environ[name] = str(value)

    def teardown(self) -> None:
        for name, value in self._before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


class SetupManager:
    def __init__(self) -> None:
        self.setups: list[BaseSetup] = []
        self._begun = contextlib.ExitStack()

    def add_setup(self, setup: BaseSetup) -> None:
        self.setups.append(setup)

    def setup_all(self) -> None:
        for each in self.setups:
            self._begun.callback(each.teardown)
            each.setup()

    def teardown_all(self) -> None:
        self._begun.close()
