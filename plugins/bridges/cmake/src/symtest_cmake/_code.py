"""Writing tests as the CMake code that ctest reads."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

_ESCAPES = str.maketrans(
    {"\\": "\\\\", '"': '\\"', "$": "\\$", "@": "\\@", "\n": "\\n", "\r": "\\r", "\0": "\\\\0"}
)

# CTest gives a property to every test of that name, whichever folder it is in.
_START = """\
function(_symtest_claim name)
  get_property(is_taken GLOBAL PROPERTY "symtest:${name}" SET)
  if(is_taken)
    message(FATAL_ERROR "two tests are named ${name}; give symtest_discover_tests a TEST_PREFIX")
  endif()
  set_property(GLOBAL PROPERTY "symtest:${name}" TRUE)
endfunction()
"""
# The module defines this variable, and looks for this last line.
_PROGRAM = '"${_symtest_program}"'
_END = "# End of symtest's tests\n"


class Test(NamedTuple):
    name: str
    arguments: Sequence[str]
    """What follows `symtest`."""
    properties: Sequence[tuple[str, str]]


def as_code(tests: Iterable[Test]) -> str:
    lines = [_START]
    for test in tests:
        name = _quoted(test.name)
        arguments = " ".join(map(_quoted, test.arguments))
        properties = " ".join(_quoted(word) for pair in test.properties for word in pair)
        lines += [
            f"_symtest_claim({name})",
            f"add_test({name} {_PROGRAM} {arguments})",
            f"set_tests_properties({name} PROPERTIES {properties})",
        ]
    return "\n".join([*lines, _END])


def list_item(text: str) -> str:
    """A list with this one item. Among others, a stray bracket would join it to the next."""
    return text.replace(";", "\\;")


def _quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'
