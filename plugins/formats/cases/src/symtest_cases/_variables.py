"""`{name}`, which is filled in when a case is loaded."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from symtest_documents import Table

_PLACEHOLDER = re.compile(r"(\$?)\{(\w+)\}")
_FILE_NAMES = ("path", "file", "stem")


class Variables(NamedTuple):
    """Each text is filled in one pass, and unknown names stay."""

    values: Mapping[str, str] = {}
    of_variant: Collection[str] = ()
    """These may also be spelt `${name}`, as in the other formats."""

    def in_text(self, text: str) -> str:
        return _PLACEHOLDER.sub(self._value, text) if "{" in text else text

    def _value(self, match: re.Match[str]) -> str:
        dollar, name = match.groups()
        if name not in self.values:
            return match[0]
        return self.values[name] if name in self.of_variant else dollar + self.values[name]

    def in_value(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.in_text(value)
        if isinstance(value, list):
            return [*map(self.in_value, value)]
        if not isinstance(value, Table):
            return value
        table = Table(value.location)
        table.update((key, self.in_value(item)) for key, item in value.items())
        table.places = value.places
        if "stem" in self.of_variant and isinstance(value.get("command"), str):
            table["command"] = self._in_command(value["command"])
        return table

    def _in_command(self, command: str) -> "CommandWithNames":
        """The names that `each` gives go in last, so that a space or a quote splits none."""
        late = {name: self.values[name] for name in _FILE_NAMES if name in self.of_variant}
        early = {name: value for name, value in self.values.items() if name not in late}
        filled = CommandWithNames(self.in_text(command))
        filled.template = self._replace(values=early).in_text(command)
        filled.names = self._replace(values=late)
        return filled


class CommandWithNames(str):
    """A command whose words are those of `template`, with `names` filled into each."""

    template: str
    names: Variables


def value_text(value: object) -> str:
    """A number stays as it was written, and `true` is `True`, as in symtest-cli."""
    return str(value)
