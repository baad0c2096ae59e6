"""Results that no sound tolerance would pass."""

from __future__ import annotations

from pathlib import Path

import netCDF4
import numpy as np

from ._reading import LOCK, variables


def double_numbers(path: Path) -> None:
    """In place. Whole numbers stay, since they would fail under any tolerance."""
    with LOCK, netCDF4.Dataset(path, "r+") as dataset, np.errstate(over="ignore"):
        for variable in variables(dataset):
            if packing := {"scale_factor", "add_offset"}.intersection(variable.ncattrs()):
                variable.setncatts({name: 2 * variable.getncattr(name) for name in packing})
            elif isinstance(variable.datatype, np.dtype) and variable.dtype.kind == "f":
                variable[...] = 2 * variable[...]
