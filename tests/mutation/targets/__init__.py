"""One module for each family of targets. Importing a module registers its targets."""

import importlib
import pkgutil

from ..model import TARGETS

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

__all__ = ["TARGETS"]
