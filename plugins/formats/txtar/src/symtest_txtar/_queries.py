"""jq queries, with the meaning that Go gives them."""

from __future__ import annotations

import json
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

from symtest import Failed, SymtestError


@lru_cache(maxsize=1024)
def query(text: str) -> Any:
    import jq  # type: ignore[import-not-found]

    try:
        jq.compile(text)
        # Passing text both ways keeps every digit of a long id.
        return jq.compile(f"fromjson | ({text}\n) | tojson")
    except ValueError as error:
        raise SymtestError(
            f"invalid query: {str(error).splitlines()[0].removeprefix('jq: error: ')}"
        ) from None


def run_query(text: str, subject: str) -> str:
    return printed(results(text, subject))


def printed(values: list[Any]) -> str:
    return ",".join(map(_as_go_prints, values))


def results(text: str, subject: str) -> list[Any]:
    """At least one."""
    documents = _documents(subject.removeprefix("\ufeff"))
    whole = documents[0] if len(documents) == 1 else f"[{','.join(documents)}]"
    try:
        found = query(text).input_value(whole).all()
    except ValueError as error:
        raise Failed(f"the query {text} failed: {error}") from None
    if not found:
        raise Failed(f"the query {text} gives no result")
    return [json.loads(each, parse_float=Decimal) for each in found]


def _documents(text: str) -> list[str]:
    def refuse(word: str) -> None:
        raise ValueError(f"{word} is no JSON value")

    decoder, space = json.JSONDecoder(parse_constant=refuse, parse_int=str), re.compile(r"\S")
    documents, end = [], 0
    try:
        while start := space.search(text, end):
            end = decoder.raw_decode(text, start.start())[1]
            documents.append(text[start.start() : end])
    except (ValueError, RecursionError) as error:
        raise Failed(f"it is not JSON: {error}") from None
    return documents


def _as_go_prints(value: Any) -> str:
    if isinstance(value, dict):
        return f"map[{' '.join(f'{key}:{_as_go_prints(value[key])}' for key in sorted(value))}]"
    if isinstance(value, list):
        return f"[{' '.join(map(_as_go_prints, value))}]"
    if isinstance(value, Decimal):
        whole = value == value.to_integral_value() and value.adjusted() < 21
        return str(int(value)) if whole else repr(float(value))
    if isinstance(value, bool):
        return str(value).lower()
    return "<nil>" if value is None else str(value)
