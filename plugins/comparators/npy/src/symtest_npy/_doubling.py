"""Results that no sound tolerance would pass."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np


def double_numbers(source: Path, target: Path) -> None:
    with open(source, "rb") as old, open(target, "wb") as new:
        loaded = np.load(old)
        if isinstance(loaded, np.ndarray):
            np.save(new, _doubled(loaded))
        else:
            np.savez(new, **{name: _doubled(values) for name, values in loaded.items()})


def _doubled(values: Any) -> Any:
    """Whole numbers stay, since they would fail under any tolerance."""
    for name in values.dtype.names or ():
        _doubled(values[name])
    if values.dtype.kind in "fc":
        with np.errstate(over="ignore"):
            values *= 2
    return values
