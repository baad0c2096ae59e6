"""Prefixes inside values, such as the m of `type="m:Pump"`, which the parser does not resolve."""

from __future__ import annotations

import re
from collections.abc import Mapping

XSI_TYPE = "{http://www.w3.org/2001/XMLSchema-instance}type"
_PREFIX = re.compile(
    r"""
    (?<![\w.-]) ([\w.-]+)    # the m of m:Pump, and of /m:plant/m:*
    : (?=[^\W\d]|\*)         # but not the http of http://, nor the 12 of 12:30
    """,
    re.VERBOSE,
)


class Prefixes:
    """The namespaces that are in scope."""

    def __init__(self) -> None:
        self._bound: dict[str, list[str]] = {}

    def enter(self, declared: Mapping[str, str]) -> None:
        for prefix, uri in declared.items():
            self._bound.setdefault(prefix or "", []).append(uri)

    def leave(self, declared: Mapping[str, str]) -> None:
        for prefix in declared:
            self._bound[prefix or ""].pop()

    def used_in(self, value: str) -> dict[str, str]:
        """The namespace of each word that may be a prefix."""
        prefixes = _PREFIX.findall(value) if self._bound else []
        return {prefix: uris[-1] for prefix in prefixes if (uris := self._bound.get(prefix))}

    def resolved(self, name: str) -> str:
        """A value that is known to be a name, as `{namespace}local`."""
        prefix, _, local = name.strip().rpartition(":")
        uris = self._bound.get(prefix)
        return f"{{{uris[-1]}}}{local}" if uris and uris[-1] else name.strip()
