"""Dictionaries that serve callers of both symtest-cli and symtest 0.1.0."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any


class WithFallback(dict[str, Any]):
    """It lists only its own keys, but a look-up also finds those of `fallback`."""

    fallback: Mapping[str, Any] = {}

    @classmethod
    def of(cls, listed: Mapping[str, Any], fallback: Mapping[str, Any]) -> WithFallback:
        both = cls(listed)
        both.fallback = fallback
        return both

    def __missing__(self, key: str) -> Any:
        return self.fallback[key]

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or key in self.fallback

    def get(self, key: str, default: Any = None) -> Any:
        return super().get(key, self.fallback.get(key, default))


def by_channel(channels: Sequence[Mapping[str, Any]], overall: Any) -> WithFallback:
    """`error_stats` for symtest-cli, which keys them by channel, with the overall ones behind."""
    return WithFallback.of({row["name"]: row["stats"] for row in channels}, overall or {})
