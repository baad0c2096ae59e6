"""Tag expressions.

    either  = both {"or" both}
    both    = operand {"and" operand}
    operand = {"not"} ("(" either ")" | "True" | "False" | TAG)

A tag is any run of characters but spaces and parentheses, or any text in double quotes.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection

from symtest import SymtestError

Predicate = Callable[[Collection[str]], bool]
MAX_DEPTH = 50


def parse_tags(expression: str) -> tuple[Predicate, set[str]]:
    """A test of a set of tags, and the tags that the expression names."""
    parser = _Parser(expression)
    predicate = parser.either(0)
    if parser.tokens:
        raise parser.expected("'and' or 'or'")
    return predicate, parser.names


class _Parser:
    def __init__(self, expression: str) -> None:
        self.expression = expression
        self.tokens: list[str] = re.findall(r'"[^"]*"|[()]|[^\s()]+', expression)[::-1]
        self.names: set[str] = set()

    def take(self, token: str) -> bool:
        return self.tokens[-1:] == [token] and bool(self.tokens.pop())

    def expected(self, what: str) -> SymtestError:
        found = repr(self.tokens[-1]) if self.tokens else "the end"
        return SymtestError(f"tag expression {self.expression!r}: expected {what}, found {found}")

    def either(self, depth: int) -> Predicate:
        choices = [self.both(depth)]
        while self.take("or"):
            choices.append(self.both(depth))
        return lambda tags: any(choice(tags) for choice in choices)

    def both(self, depth: int) -> Predicate:
        parts = [self.operand(depth)]
        while self.take("and"):
            parts.append(self.operand(depth))
        return lambda tags: all(part(tags) for part in parts)

    def operand(self, depth: int) -> Predicate:
        negated = False
        while self.take("not"):
            negated = not negated
        if self.take("("):
            if depth >= MAX_DEPTH:
                raise SymtestError(f"tag expression is nested more than {MAX_DEPTH} levels deep")
            inner = self.either(depth + 1)
            if not self.take(")"):
                raise self.expected("'and', 'or' or ')'")
            return lambda tags: inner(tags) != negated
        if not self.tokens or self.tokens[-1] in ("and", "or", ")"):
            raise self.expected("a tag")
        word = self.tokens.pop()
        if word in ("True", "False"):
            return lambda _tags: (word == "True") != negated
        self.names.add(tag := word.strip('"'))
        return lambda tags: (tag in tags) != negated
