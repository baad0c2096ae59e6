"""A symtest-cli comparator class as a symtest Comparator."""

from __future__ import annotations

import inspect
from functools import cache
from pathlib import Path
from typing import Any

from symtest import NOTHING, Comparator, Comparison, Context, PluginError
from symtest_comparing import omitted_limits
from symtest_comparing.files import Window
from symtest_flags import Settings
from symtest_options import configure

from .comparators import ComparatorBase, CompareContext
from .results import WINDOW, to_comparison


@cache
def adapt(original: type[ComparatorBase]) -> type[Comparator]:
    class Adapter(Comparator):
        needs_files = False

        def __init__(self, error_analysis: bool = False, **options: Any) -> None:
            self.error_analysis = error_analysis
            self.window = configure(
                Window, {key: options.pop(key) for key in WINDOW if key in options}
            )
            self.options = options

        def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
            options = dict(self.options)
            for key in options.keys() & {*getattr(original, "path_params", ())}:
                if options[key]:
                    options[key] = str(Settings.of(context.case).find(options[key], context.folder))
            options |= omitted_limits(options, named_parameters(original), context)
            try:
                inspect.signature(original).bind(**options)
            except TypeError as error:
                raise PluginError(f"{original.__name__}: {error}") from None
            bounds = [
                (part.start, part.stop and part.stop - 1)
                for part in (self.window.lines, self.window.columns)
            ]
            ctx = CompareContext(
                str(context.folder),
                None if actual is NOTHING else str(actual),
                None if baseline is NOTHING else str(baseline),
                dict(zip(WINDOW, (*bounds[0], *bounds[1]), strict=True)),
                self.error_analysis,
            )
            return to_comparison(original(**options).compare(ctx))

    Adapter.__name__ = Adapter.__qualname__ = original.__name__
    return Adapter


def named_parameters(original: type) -> set[str]:
    """Also those that its constructor passes on to a base's."""
    names: set[str] = set()
    for each in original.__mro__[:-1]:
        own = inspect.signature(each).parameters
        names |= own.keys()
        if all(parameter.kind is not parameter.VAR_KEYWORD for parameter in own.values()):
            break
    return names
