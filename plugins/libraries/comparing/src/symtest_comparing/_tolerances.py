"""Under `strict`, once a comparison gives any tolerance, those that it omits are 0."""

import json
from collections.abc import Container, Mapping
from typing import Any

from symtest import Context
from symtest_flags import Settings

LIMITS = ("rtol", "atol")
TOLERANCES = (
    *LIMITS,
    "scale_tol",
    "ulps",
    "norm",
    "sign",
    "tolerances",
    "data_filter",
    "interpolate",
)
"""The options that only a comparator of numbers takes."""


def omitted_limits(
    options: Mapping[str, Any], takes: Container[str], context: Context
) -> dict[str, float]:
    """The options to add for a comparator that `takes` these. Its parts inherit them."""
    if not Settings.of(context.case).strict or not _gives_a_limit(options):
        return {}
    return {name: 0.0 for name in LIMITS if name in takes and options.get(name) is None}


def _gives_a_limit(value: object) -> bool:
    """At any depth, since a column or a channel may have its own."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            value = json.loads(value)  # A mapping, as KEY=VALUE spells it.
        except ValueError:
            return False
    if not isinstance(value, Mapping):
        return False
    return any(
        (key in LIMITS and isinstance(item, str | int | float)) or _gives_a_limit(item)
        for key, item in value.items()
    )
