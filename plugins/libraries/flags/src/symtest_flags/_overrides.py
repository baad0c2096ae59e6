"""`--var` and `--env`, which beat what a spec says, in every format."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from symtest import Case, Session, SymtestError

from ._flags import Flags


class Overrides(NamedTuple):
    variables: Mapping[str, str]
    environment: Mapping[str, str]

    @classmethod
    def of(cls, session: Session) -> "Overrides":
        def parse() -> Overrides:
            flags = Flags.of(session)
            pairs = (text.partition("=") for text in flags.var)
            variables = {name.strip(): value.strip() for name, _, value in pairs}
            environment: dict[str, str] = {}
            for text in flags.env:
                environment |= _assignments(text)
            return cls(variables, environment)

        return session.shared(cls, parse)

    def apply(self, case: Case) -> Case:
        if not self.variables and not self.environment:
            return case
        return replace(
            case,
            constants=self.over(case.constants),
            environment={**case.environment, **self.environment},
        )

    def over(self, constants: Mapping[str, str]) -> dict[str, str]:
        """A spec's constants under `--var`. Its `root` is a fact about the spec, and stays."""
        fixed = {"root": constants["root"]} if "root" in constants else {}
        return {**constants, **self.variables, **fixed}


def _assignments(text: str) -> dict[str, str]:
    """A comma starts another assignment, unless what follows has no `=`, as in `CPUS=0,1`."""
    values: dict[str, str] = {}
    name = ""
    for item in text.split(","):
        if "=" in item:
            name, _, value = item.partition("=")
            values[name] = value
        elif name:
            values[name] += f",{item}"
        if not name.strip():
            raise SymtestError(f"--env takes NAME=VALUE, not {item!r}")
    return {name.strip(): value.strip() for name, value in values.items()}
