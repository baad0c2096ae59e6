"""Parsed data as text again, with numbers spelt as they were."""

from __future__ import annotations

import json
import re
from typing import Any

from ._values import Table, WrittenFloat, WrittenInt
from ._yaml import EXPONENT

_JSON_NUMBER = r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?"


def dump_json(value: Any, indent: str = "") -> str:
    if isinstance(value, WrittenFloat | WrittenInt) and re.fullmatch(_JSON_NUMBER, value.text):
        return value.text
    if not value or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    inner = indent + "  "
    if isinstance(value, list):
        ends, rows = "[]", [dump_json(item, inner) for item in value]
    else:
        ends, rows = (
            "{}",
            [f"{dump_json(key)}: {dump_json(item, inner)}" for key, item in value.items()],
        )
    return ends[0] + ",".join(f"\n{inner}{row}" for row in rows) + f"\n{indent}{ends[1]}"


def dump_yaml(value: Any, *, one_line: bool = False) -> str:
    import yaml

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: Any) -> bool:
            return True

    def written(dumper: Any, number: Any) -> Any:
        tag = dumper.resolve(yaml.ScalarNode, number.text, (True, False))
        return dumper.represent_scalar(tag, number.text)

    resolver: Any = Dumper.add_implicit_resolver
    resolver("tag:yaml.org,2002:float", re.compile(f"{EXPONENT}$"), list("-+.0123456789"))
    Dumper.add_representer(Table, Dumper.represent_dict)
    Dumper.add_representer(WrittenFloat, written)
    Dumper.add_representer(WrittenInt, written)
    text = yaml.dump(
        [value] if one_line else value,
        None,
        Dumper,
        default_flow_style=one_line,
        sort_keys=False,
        allow_unicode=True,
        width=2**30,
    )
    return text.strip()[1:-1] if one_line else text
