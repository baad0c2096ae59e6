"""The only way to make markup here, so that whatever is not markup is escaped."""

from __future__ import annotations

from collections.abc import Iterator

from markupsafe import Markup, escape

from symtest_explain import printable


def tag(name: str, /, *content: object, **attributes: object) -> Markup:
    """`name` may carry classes, as in `div.row`. An underscore in an attribute is a hyphen."""
    name, *classes = name.split(".")
    pairs = ({"class": " ".join(classes)} if classes else {}) | attributes
    written = "".join(
        f' {key.replace("_", "-")}="{_text(value)}"'
        for key, value in pairs.items()
        if value is not None
    )
    closing = "" if name in ("meta", "input", "img") else f"</{name}>"
    return Markup(f"<{name}{written}>{''.join(map(_text, content))}{closing}")


def _text(value: object) -> str:
    if isinstance(value, Markup):
        return value
    if isinstance(value, list | Iterator):
        return "".join(map(_text, value))
    text = str(escape("\n".join(map(printable, str(value).expandtabs().split("\n")))))
    # The page may be printed in CI, where `::error::` and `##[error]` are commands.
    return text.replace("::", "&#58;:").replace("##[", "##&#91;")
