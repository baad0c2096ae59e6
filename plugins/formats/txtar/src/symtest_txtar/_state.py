"""What a running script remembers from line to line."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping
from pathlib import Path

from symtest import Context, Failed, SymtestError
from symtest_http import Response
from symtest_http_mock import Received

from . import words
from .archive import SPACE, Section, decode

MAX_TEXT = 256 * 2**20


class State:
    response: Response
    requests: list[Received]

    def __init__(self, context: Context) -> None:
        self.context = context
        self.cwd = context.folder
        self.captured: dict[str, str] = {}
        self.sections: Mapping[str, Section] = context.case.details["sections"]

    @classmethod
    def of(cls, context: Context) -> State:
        return context.state(cls, lambda: cls(context))

    def expand(self, template: str, **more: str) -> str:
        constants = self.context.case.details["constants"]
        return words.expand(
            template, ChainMap(more, self.captured, constants, self.context.variables)
        )

    def value(self, operand: words.Operand) -> str:
        text = self.expand(operand.template)
        return read(self.context.folder / text, text).strip(SPACE) if operand.is_file else text


def read(path: Path, name: str) -> str:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_TEXT + 1)
    except OSError as error:
        raise Failed(f"cannot read {name}: {error.strerror}") from None
    if len(data) > MAX_TEXT:
        raise SymtestError(f"{name} is over {MAX_TEXT >> 20} MiB; check it with compare")
    return decode(data)
