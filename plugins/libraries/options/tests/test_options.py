from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, make_dataclass
from enum import Enum
from pathlib import Path
from typing import Final, Literal

import pytest

from symtest import SymtestError, configure
from symtest_options import OptionError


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


class Norm(Enum):
    L2 = "L2"
    MAX = "Linf"


def converted(annotation, value):
    return configure(make_dataclass("Plugin", [("option", annotation)]), {"option": value}).option


@pytest.mark.parametrize(
    ("annotation", "value", "wanted"),
    [
        (Literal["L2", "Linf"], "Linf", "Linf"),
        (Literal["L2", "Linf"], " linf", "Linf"),
        (Literal["m", "M"], "M", "M"),
        (Literal[1, 2], "2", 2),
        (Norm, "linf", Norm.MAX),
        (int | float, "0.5", 0.5),
        (int | float, "2", 2),
        (float | Literal["auto"], "AUTO", "auto"),
        (list[float] | float, "0.5", 0.5),
        (list[float] | float, [1, "2"], [1.0, 2.0]),
        (Limit | None, {"most": "3"}, Limit(3.0)),
        (dict, {"a": 1}, {"a": 1}),
        (Mapping, '{"a": [1]}', {"a": [1]}),
        (dict[int, Limit], {"1": {"most": 2}}, {1: Limit(2.0)}),
        (list[Limit], [{"most": 1}], [Limit(1.0)]),
        (list, "a", ["a"]),
        (tuple[int, str], ["1", 2], (1, "2")),
        (frozenset[int], ["1", 1], frozenset({1})),
        (Final[bool], "false", False),
        (Iterable[str], "abc", ["abc"]),
        (Path, "a/b", Path("a/b")),
    ],
)
def test_options_may_be_annotated_as_any_python_code_is(annotation, value, wanted):
    found = converted(annotation, value)
    assert (found, type(found)) == (wanted, type(wanted))


@pytest.mark.parametrize(
    ("annotation", "value", "message", "culprit"),
    [
        (int | float, "many", "a whole number, not 'many'; or expected a number", "many"),
        (tuple[int, int], [1], "expected 2 values", [1]),
        (list[Limit], [{"most": "x"}], "option 'most': expected a number", "x"),
        (Norm, "L3", "did you mean 'L2'|choose from L2, Linf", "L3"),
    ],
)
def test_an_error_says_which_option_and_value(annotation, value, message, culprit):
    with pytest.raises(OptionError, match=message) as caught:
        converted(annotation, value)
    assert (caught.value.option, caught.value.value) == ("option", culprit)


def test_a_switch_with_no_annotation_is_still_a_switch():
    class Plugin:
        def __init__(self, lenient=False, limit=0):
            self.options = lenient, limit

    assert configure(Plugin, {"lenient": "false", "limit": "0.5"}).options == (False, "0.5")
    assert configure(Plugin, {"lenient": "sometimes"}).options == ("sometimes", 0)
