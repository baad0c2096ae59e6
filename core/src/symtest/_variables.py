"""The one place where variables are filled in. A format only says how it spells them."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ._errors import PluginError, unknown


class Spelling(NamedTuple):
    """How variables are written. By default `${name}`, which a second dollar keeps as text."""

    pattern: str = r"\$?\$\{([^{}]+)\}"
    """The group that matches is the name. A match with no group stands for one dollar."""
    strict: bool = False  # Any name with no value is an error, and not only a misspelt FIXTURE.KEY.
    defaults: Mapping[str, str] = {}

    def mark(self, text: str) -> str:
        """The text as part of a call, to be filled in just before the action sees it."""
        if "$" not in text:
            return text
        (marked := Template(text)).spelling = self
        return marked

    def names(self, text: str) -> list[str]:
        used = (match for match in re.finditer(self.pattern, text) if match[0][:2] != "$$")
        return [match[match.lastindex or 0] for match in used]

    def fill(self, text: str, values: Mapping[str, str]) -> str:
        def value(match: re.Match[str]) -> str:
            if not match.lastindex:
                return "$"
            name = match[match.lastindex]
            fixture = name[: name.find(".") + 1]
            is_ours = name in values or (fixture and any(v.startswith(fixture) for v in values))
            if is_ours and match[0].startswith("$$"):
                return match[0][1:]
            # As a PluginError it is a fault, which no retry repeats.
            if name not in values and (is_ours or self.strict):
                raise PluginError(unknown("variable", name, values))
            return values.get(name, self.defaults.get(name, match[0]))

        return re.sub(self.pattern, value, text) if "$" in text else text


class Template(str):
    """Text that holds variables. `Spelling.mark` makes one."""

    spelling: Spelling


def texts_with_dollars(value: Any) -> list[str]:
    """At any depth of tuples, lists and dictionaries' values."""
    parts, texts = [value], []
    for part in parts:
        if isinstance(part, (tuple, list, dict)):
            parts += filter(None, part.values() if isinstance(part, dict) else part)
        elif isinstance(part, str) and "$" in part:
            texts.append(part)
    return texts


def map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """The value with each of those texts changed."""
    if not texts_with_dollars(value):
        return value
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {key: map_texts(item, change) for key, item in value.items()}
    return getattr(value, "_make", type(value))(map_texts(item, change) for item in value)
