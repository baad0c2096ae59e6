"""Users' Python files that sit beside their specs."""

from __future__ import annotations

import hashlib
import importlib
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from symtest import Location, PluginError

from ._files import display

_loading = threading.RLock()


def load_module(path: Path) -> ModuleType:
    """Run a file once for each content that it has. It leaves no bytecode in the user's tree."""
    with _loading:
        name = ""
        try:
            source = path.read_bytes()
            name = f"{path.stem}_{hashlib.sha256(bytes(path) + source).hexdigest()[:12]}"
            if name not in sys.modules:
                module = sys.modules[name] = ModuleType(name)
                module.__file__ = str(path)
                exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            sys.modules.pop(name, None)
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(path)]
            line = lines[-1] if lines else getattr(error, "lineno", 0)
            message = f"failed to import: {type(error).__name__}: {error}"
            raise PluginError(message, Location(display(path), line or 0)) from error
        return sys.modules[name]


def on_first_use(package: str, **modules: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, which imports the module of each of these names when it is used.

    For a package that every run imports, and of which most runs need only a part.
    """

    def look_up(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(importlib.import_module(modules[name], package), name)
        setattr(sys.modules[package], name, value)
        return value

    return look_up
