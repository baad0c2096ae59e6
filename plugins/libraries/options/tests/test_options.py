from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import pytest

from symtest import SymtestError, configure


@dataclass
class Limit:
    most: float


@dataclass
class Sample:
    count: int = 1
    ratio: float | None = None
    loud: bool = False
    mode: Literal["fast", "exact"] = "fast"
    names: tuple[str, ...] = ()
    limits: Mapping[str, Limit] = field(default_factory=dict)


def test_text_from_a_command_line_is_converted():
    given = {
        "ratio": "1e-3",
        "loud": "Yes",
        "mode": "EXACT",
        "names": "a",
        "limits": '{"x": {"most": 2}}',
    }
    assert configure(Sample, given, ["7"]) == Sample(
        7, 0.001, True, "exact", ("a",), {"x": Limit(2.0)}
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cuont": 1}, "did you mean 'count'"),
        ({"count": 1.5}, "expected a whole number"),
        ({"count": True}, "expected a whole number"),
        ({"loud": "maybe"}, "true or false"),
        ({"mode": "exakt"}, "did you mean 'exact'"),
        ({"limits": {"x": {}}}, "'most' is required"),
        ({"limits": 3}, "expected a mapping"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(SymtestError, match=message):
        configure(Sample, options)
