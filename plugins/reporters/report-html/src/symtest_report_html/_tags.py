"""The only way to make markup here, so that whatever is not markup is escaped."""

from __future__ import annotations

from collections.abc import Iterator

from markupsafe import Markup, escape

from symtest_explain import printable

_EMPTY = {"meta", "input", "img"}
_BLOCKS = {"div", "figcaption", "h3", "p", "pre", "summary", "td", "th"}
"""A line break follows these, or a search would find words that span two of them."""


def tag(name: str, /, *content: object, **attributes: object) -> Markup:
    """`name` may carry classes, as in `div.row`. An underscore in an attribute is a hyphen."""
    name, *classes = name.split(".")
    pairs = ({"class": " ".join(classes)} if classes else {}) | attributes
    written = "".join(
        f' {key.replace("_", "-")}="{_text(value)}"'
        for key, value in pairs.items()
        if value is not None
    )
    closing = "" if name in _EMPTY else f"</{name}>\n" if name in _BLOCKS else f"</{name}>"
    # A browser drops the first line break in a `pre`.
    start = "\n" if name == "pre" else ""
    return Markup(f"<{name}{written}>{start}{''.join(map(_text, content))}{closing}")


def more(count: int, noun: str) -> Markup:
    """What ends a list that was cut, if it was."""
    return tag("p.faint", f"and {count:,} more {noun}") if count > 0 else Markup()


def _text(value: object) -> str:
    if isinstance(value, Markup):
        return value
    if isinstance(value, list | Iterator):
        return "".join(map(_text, value))
    text = str(value)
    if not text.isprintable():
        text = "\n".join(map(printable, text.expandtabs().split("\n")))
    # The page may be printed in CI, where `::error::` and `##[error]` are commands.
    return str(escape(text)).replace("::", "&#58;:").replace("##[", "##&#91;")
