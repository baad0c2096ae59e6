"""Taking a value from a response. Each function raises Failed rather than give nothing."""

from collections.abc import Callable
from typing import NamedTuple

import symtest_re2
from symtest import Context, Failed, SymtestError
from symtest_http import latest_response
from symtest_steps.sides import SPACE

from . import _queries
from ._messages import Header
from .archive import decode, encode


class FromResponse(NamedTuple):
    take: Callable[[str, str, Context], str]
    """From the variable's name and the rest of the line."""


def by_query(name: str, query: str, context: Context) -> str:
    results = _queries.results(query, _body(context))
    if None in results:
        raise Failed(f"the query {query} gives null")
    if results[1:]:
        context.warn(
            f"the query {query} gives {len(results)} results, which ${name} joins with commas;"
            ' select one, or write [QUERY] | join(",") if that is meant'
        )
    elif isinstance(results[0], list | dict):
        context.warn(
            f"the query {query} gives a list or an object, which ${name} does not hold as JSON;"
            " select one value, or add | tojson"
        )
    return _queries.printed(results)


def by_regex(name: str, pattern: str, context: Context) -> str:
    if not (match := symtest_re2.regex(pattern).search(encode(_body(context)))):
        raise Failed(f"the body does not match {pattern}")
    return decode(match[group_for(name, pattern)] or b"")


def group_for(name: str, pattern: str) -> int:
    """The group of that name, or else the only one, or else the whole match."""
    regex = symtest_re2.regex(pattern)
    if named := regex.groupindex.get(encode(name)):
        return int(named)
    if regex.groups > 1:
        raise SymtestError(
            f"the regex has {regex.groups} groups; write the one to capture as (?P<{name}>...),"
            " or the others as (?:...)"
        )
    return int(regex.groups)


def by_header(_name: str, field: str, context: Context) -> str:
    values = list(dict.fromkeys(Header("resp", field).required_values(context)))
    if values[1:]:
        raise Failed(f"the header {field} has {len(values)} different values")
    return values[0]


def _body(context: Context) -> str:
    if not (text := decode(latest_response(context).payload.text()).strip(SPACE)):
        raise Failed("the body is empty")
    return text
