"""symtest-cli's way to get a comparator by the name of its type."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from symtest import NOTHING, Comparator, Context, PluginError, Session, SymtestError, unknown
from symtest_comparing import Request
from symtest_flags import set_flags
from symtest_options import parameters

from . import _folders
from ._adapter import named_parameters
from .comparators import ComparatorBase, CompareContext
from .results import WINDOW, ComparisonResult, from_comparison


class UnknownType(PluginError, ValueError):
    """symtest 0.1.0 raised the first, and symtest-cli raises the second."""


class UnknownOption(SymtestError, TypeError):
    """symtest-cli raises a TypeError."""


class ComparatorFactory:
    @staticmethod
    def register_comparator(file_type: str, comparator_class: type[ComparatorBase]) -> None:
        _folders.by_hand[file_type.lower()] = comparator_class

    @staticmethod
    def set_plugin_dirs(plugin_dirs: Iterable[str]) -> None:
        _folders.further_folders[:] = plugin_dirs or ()

    @staticmethod
    def reset() -> None:
        _folders.by_hand.clear()
        _folders.further_folders.clear()

    @staticmethod
    def get_available_comparators() -> list[str]:
        with Session() as session:
            return [
                name
                for name in session.plugins.names("comparator", Context(session))
                if "." not in name
            ]

    @staticmethod
    def get_comparator_class(file_type: str) -> type[ComparatorBase]:
        # In symtest-cli's factory, unlike its commands, `auto` does not look at the file's name.
        kind = "text" if file_type.lower() == "auto" else file_type.lower()
        with Session() as session:
            own: type[ComparatorBase] | None = _folders.comparators(session).get(kind)
            try:
                plugin = session.plugins.find(Comparator, kind, Context(session))
            except PluginError as error:
                raise UnknownType(str(error)) from None
        attributes = {"comparator_type": kind, "_plugin": plugin}
        return own or type(f"{kind.title()}Comparator", (_Installed,), attributes)

    @staticmethod
    def resolve_plugin_params(
        comparator_class: type, params: Mapping[str, Any], workspace: Any = None
    ) -> dict[str, Any]:
        """With those that the class lists in `path_params` taken from the workspace."""
        paths = getattr(comparator_class, "path_params", ()) if workspace else ()
        return {
            name: os.path.join(workspace, value) if value and name in paths else value
            for name, value in params.items()
        }

    @classmethod
    def create_comparator(
        cls,
        file_type: str,
        workspace: Any = None,
        verbose: bool = False,
        error_analysis: bool = False,
        **options: Any,
    ) -> ComparatorBase:
        found = cls.get_comparator_class(file_type)
        general = {"workspace": workspace, "verbose": verbose, "error_analysis": error_analysis}
        wanted = named_parameters(found)
        options |= {name: value for name, value in general.items() if value and name in wanted}
        return found(**cls.resolve_plugin_params(found, options, workspace))


class _Installed(ComparatorBase):
    """One of symtest's own comparators, behind the old methods. Its options are its attributes."""

    _plugin: ClassVar[type[Comparator]]

    def __init_subclass__(cls) -> None:
        for name in ("read_content", "compare_content"):
            if getattr(cls, name) is not getattr(ComparatorBase, name):
                raise TypeError(
                    f"the {cls.comparator_type} comparator would never call {cls.__name__}.{name};"
                    " subclass FileComparator, or override compare_files"
                )

    def __init__(
        self,
        *,
        workspace: Any = None,
        verbose: bool = False,
        error_analysis: bool = False,
        **options: Any,
    ) -> None:
        self.workspace, self.verbose, self.error_analysis = workspace, verbose, error_analysis
        self.options = options
        known = parameters(self._plugin)
        self._known = {*known, "filters"}
        if all(each.kind is not each.VAR_KEYWORD for each in known.values()):
            for name in options.keys() - self._known - {"type"}:
                problem = unknown("option", name, self._known)
                raise UnknownOption(f"{self.comparator_type} comparator: {problem}")

    def __getattr__(self, name: str) -> Any:
        try:
            return vars(self)["options"][name]
        except KeyError:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}") from None

    def compare(self, ctx: CompareContext) -> ComparisonResult:
        own = copy.copy(self)
        own.workspace = ctx.workspace or self.workspace
        own.error_analysis = ctx.error_analysis or self.error_analysis
        return own.compare_files(ctx.baseline, ctx.actual, **ctx.params)

    def compare_files(
        self,
        file1: Any,
        file2: Any,
        start_line: int = 0,
        end_line: int | None = None,
        start_column: int = 0,
        end_column: int | None = None,
    ) -> ComparisonResult:
        bounds = zip(
            WINDOW, (start_line or None, end_line, start_column or None, end_column), strict=True
        )
        options = self._options() | {key: bound + 1 for key, bound in bounds if bound is not None}
        names = [None if file is None else os.path.abspath(file) for file in (file1, file2)]
        baseline, actual = (NOTHING if name is None else Path(name) for name in names)
        with Session() as session:
            session.workspace = Path(os.path.abspath(self.workspace or "."))
            set_flags(session, error_analysis=self.error_analysis)
            with Context(session) as context:
                try:
                    found = Request.of(baseline, actual, options, context, actual).run(context)
                    result = from_comparison(found, *names)
                except SymtestError as error:
                    result = ComparisonResult(names[0], names[1], identical=False, error=str(error))
        return replace(
            result,
            start_line=start_line,
            end_line=end_line,
            start_column=start_column,
            end_column=end_column,
        )

    def _options(self) -> dict[str, Any]:
        """An attribute that was set since, such as `rtol`, wins."""
        later = {name: value for name, value in vars(self).items() if name in self._known}
        return self.options | later | {"type": self.comparator_type}
