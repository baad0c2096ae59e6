"""The `requires` and `plugins` keys."""

from __future__ import annotations

import contextlib
import importlib.metadata
import inspect
import re
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from symtest import Location, PluginError, Plugins, SymtestError, unknown
from symtest_documents import Table, load_module


def check_requirements(wanted: Sequence[str], place: Location) -> None:
    from packaging.requirements import InvalidRequirement, Requirement

    missing = {}
    for text in wanted:
        try:
            requirement = Requirement(text)
        except InvalidRequirement:
            raise SymtestError(f"{text!r} is not a requirement such as name>=1.2", place) from None
        if requirement.marker is None or requirement.marker.evaluate():
            version = _version(requirement.name)
            if not version or not requirement.specifier.contains(version, prereleases=True):
                missing[text] = f"{text} ({f'{version} is' if version else 'not'} installed)"
    if missing:
        from symtest_system.shells import plain_command_line

        command = plain_command_line("pip", "install", *missing)
        raise SymtestError(f"this suite needs {', '.join(missing.values())}; run: {command}", place)


def _version(name: str) -> str | None:
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        return importlib.metadata.version(name)
    # The bundle holds our packages without being any of them.
    module = "symtest" if name == "symtest-core" else name.replace("-", "_")
    if name.startswith("symtest-") and module.isidentifier() and find_spec(module):
        return _version("symtest")
    return None


def activate(settings: Table, root: Path, plugins: Plugins) -> None:
    for key, apply in (
        ("disable", plugins.disable),
        ("prefer", lambda name: _prefer(name, plugins)),
    ):
        for name in settings.get(key, ()):
            try:
                apply(name)
            except PluginError as error:
                raise PluginError(str(error), settings.at(key)) from None
    for name in settings.get("load", ()):
        module = load_module(root / name)
        classes = list(_plugin_classes(vars(module), module.__name__))
        if not classes and not any(key.startswith("symtest_") for key in vars(module)):
            raise PluginError(f"{name} defines no plugin class and no hook", settings.at("load"))
        for word, plugin in classes:
            plugins.provide(word, plugin)
        plugins.register(module, str(root / name))


def _prefer(name: str, plugins: Plugins) -> None:
    known = {f"{entry.package}:{entry.kind}:{entry.name}" for entry in plugins.entries}
    if name not in known:
        raise PluginError(unknown("plugin", name, known))
    for rival in known - {name}:
        if rival.partition(":")[2] == name.partition(":")[2]:
            plugins.disable(rival)


def _plugin_classes(members: dict[str, object], module: str) -> Iterator[tuple[str, type]]:
    """`class RedisGet(Action)` is `redis-get`, unless it has a `name`."""
    for name, value in members.items():
        own = isinstance(value, type) and value.__module__ == module and not name.startswith("_")
        if (
            own
            and isinstance(value, type)
            and Plugins.kind_of(value)
            and not inspect.isabstract(value)
        ):
            yield (
                vars(value).get("name") or re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", name).lower(),
                value,
            )
