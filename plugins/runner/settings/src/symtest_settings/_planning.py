"""From a test's settings and the project's defaults, as written, to a plan for each variant."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from symtest import Location, SymtestError, unknown
from symtest_documents import Table, merged, with_texts
from symtest_flags import Overrides
from symtest_masking import Secrets

from . import _variants
from ._plan import Plan
from ._reading import read_plan
from ._spec import Spec
from ._variants import ONLY, Choice
from .schema import GENERAL
from .values import words

_BRACED = re.compile(r"\$?\$\{([^{}]+)\}")
_EITHER = re.compile(r"\$?\$\{([^{}]+)\}|\{(\w+)\}")
"""In a case file, which spells its own variables without the dollar."""
_FILLED_LATER = ("env", "path", "inputs")
"""These may name what a fixture offers, and the first two `${work}`."""


def plans(spec: Spec, own: Table, variables: Mapping[str, str] | None) -> list[Plan]:
    if "secrets" in own:
        # At once, since an error in another setting may quote one.
        Secrets.of(spec.suite.session).declare(words(own, "secrets"))
    written = _Written(spec, own, variables)
    choices = written.choices()
    if choices == [ONLY]:
        return [written.plan(ONLY)]
    if written.has_variables():
        return [written.plan(choice) for choice in choices]
    common = written.plan(ONLY)
    return [common._replace(label=each.label, variables=each.variables) for each in choices]


class _Written:
    def __init__(self, spec: Spec, own: Table, variables: Mapping[str, str] | None) -> None:
        self._spec = spec
        self._own = own
        self._defaults = spec.defaults or Table(own.location)
        self._variables = variables
        self._is_new = bool(spec.defaults) or variables is None or any(k in GENERAL for k in own)

    def has_variables(self) -> bool:
        tables = (self._own, self._defaults)
        return any(_has_braces(table[key]) for table in tables for key in _of_one_variant(table))

    def choices(self) -> list[Choice]:
        both = self._filled(("matrix", "each"), {})
        matrix, each = [ONLY], [ONLY]
        if both.get("matrix") is not None:
            own = (self._variables or {}).items()
            given = {name: value for name, value in own if name not in self._own.table("matrix")}
            given |= Overrides.of(self._spec.suite.session).variables
            matrix = _variants.of_matrix(both["matrix"], given, both.at("matrix"))
        if both.get("each") is not None:
            each = _variants.of_each(both["each"], self._spec.start, both.at("each"))
            each = self._yielding(each, both.at("each"))
        return _variants.combined(each, matrix, both.at("matrix" if "matrix" in both else "each"))

    def _yielding(self, choices: list[Choice], place: Location) -> list[Choice]:
        """A variable that the suite already has keeps its value."""
        known = self._spec.constants() if self._variables is None else self._variables
        if not (taken := sorted(choices[0].variables.keys() & known.keys())):
            return choices
        message = f"the variable {taken[0]!r} hides the one that 'each' gives; rename it"
        self._spec.suite.warn(message, place)
        kept = {name: known[name] for name in taken}
        return [choice._replace(variables={**choice.variables, **kept}) for choice in choices]

    def plan(self, choice: Choice) -> Plan:
        own = self._filled_table(self._own, _of_one_variant(self._own), choice.variables)
        defaults = self._filled_table(
            self._defaults, _of_one_variant(self._defaults), choice.variables
        )
        plan = read_plan(own, defaults, self._spec.start)
        flags, settings = self._spec.flags, plan.settings
        # A test that names a secret of its own must not unmask the others.
        secrets = (*words(defaults, "secrets"), *settings.secrets, *flags.secrets)
        settings = settings._replace(
            strict=settings.strict or flags.strict, secrets=tuple(dict.fromkeys(secrets))
        )
        return plan._replace(
            settings=settings,
            label=choice.label,
            variables=choice.variables,
            offers_work=self._is_new and bool(self._own or self._defaults),
        )

    def _filled(self, keys: tuple[str, ...], chosen: Mapping[str, str]) -> Table:
        return merged(
            self._filled_table(self._defaults, keys, chosen),
            self._filled_table(self._own, keys, chosen),
        )

    def _filled_table(
        self, table: Table, keys: tuple[str, ...], chosen: Mapping[str, str]
    ) -> Table:
        filled = Table(table.location)
        for key in filter(table.__contains__, keys):
            value = table[key]
            if _has_braces(value):
                value = with_texts(value, self._filler(table, key, chosen))
            filled.put(key, value, table.at(key))
        return filled

    def _filler(self, table: Table, key: str, chosen: Mapping[str, str]) -> Callable[[str], str]:
        values = {**(self._variables or {}), **chosen}
        in_case_file = table is self._own and self._variables is not None

        def value(match: re.Match[str]) -> str:
            name = match[match.lastindex or 0]
            if match.lastindex == 2:
                return values.get(name, match[0])
            if in_case_file and key not in GENERAL:
                return match[0].replace(f"{{{name}}}", values.get(name, f"{{{name}}}"))
            if match[0].startswith("$$"):
                return match[0][1:]
            if name in values:
                return values[name]
            if name in (constants := self._spec.constants()):
                return constants[name]
            if key in _FILLED_LATER and ("." in name or (name == "work" and key != "inputs")):
                return match[0]
            message = unknown("variable", name, [*values, *constants])
            raise SymtestError(f"{key}: {message}", table.at(key))

        return lambda text: (_EITHER if in_case_file else _BRACED).sub(value, text)


def _of_one_variant(table: Table) -> tuple[str, ...]:
    return tuple(key for key in table if key not in ("matrix", "each"))


def _has_braces(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_braces, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and "{" in value
