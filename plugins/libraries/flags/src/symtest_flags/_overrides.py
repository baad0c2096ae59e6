"""`--var` and `--env`, which beat what a spec says, in every format."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple, Protocol, runtime_checkable

from symtest import Case, Session, SymtestError

from ._flags import Flags


class Overrides(NamedTuple):
    """As a case's trait, it says that these variables have been taken into account."""

    variables: Mapping[str, str]
    environment: Mapping[str, str]

    @classmethod
    def of(cls, session: Session) -> "Overrides":
        def parse() -> Overrides:
            flags = Flags.of(session)
            environment: dict[str, str] = {}
            for text in flags.env:
                environment |= _assignments(text)
            return cls(assigned(flags.var), environment)

        return session.shared(cls, parse)

    def apply(self, case: Case) -> Case:
        if not self.variables and not self.environment:
            return case
        case = replace(case, environment={**case.environment, **self.environment})
        if case.trait(Overrides):
            return case
        constants = {**case.constants, **self.variables}
        return replace(case, constants=constants, traits=(*case.traits, self))


@runtime_checkable
class ReadsVariables(Protocol):
    """A NamedTuple, in a request or as a trait, that uses variables outside of marked text.

    Such a trait is also part of what its test does, so a variable that changes it has a use.
    """

    def variables_read(self) -> Iterable[str]: ...


def assigned(texts: Iterable[str]) -> dict[str, str]:
    """The variables of a flag that takes NAME=VALUE."""
    pairs = (text.partition("=") for text in texts)
    return {name.strip(): value.strip() for name, _, value in pairs}


def _assignments(text: str) -> dict[str, str]:
    """A comma starts another assignment, unless it is written `\\,` or no `=` follows it."""
    values: dict[str, str] = {}
    name = ""
    for written in re.split(r"(?<!\\),", text):
        item = written.replace("\\,", ",")
        if "=" in item:
            name, _, value = item.partition("=")
            values[name] = value
        elif name:
            values[name] += f",{item}"
        if not name.strip():
            raise SymtestError(f"--env takes NAME=VALUE, not {item!r}")
    return {name.strip(): value.strip() for name, value in values.items()}
