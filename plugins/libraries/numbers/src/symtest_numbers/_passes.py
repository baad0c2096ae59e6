"""A comparison reads its files up to four times, and one that passes mostly just once.

1. A survey measures each field, if a tolerance asks about fields as a whole.
2. A quick pass looks for a mismatch, and stops at the first.
3. A thorough pass then sees every number, to say how each field differs and what would pass.
4. If a report wants plots, that pass is repeated, to draw the fields that it found to differ.
"""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeVar

from symtest import Context
from symtest_flags import Flags

if TYPE_CHECKING:
    from ._survey import Measures
    from .tally import Tally

_T = TypeVar("_T")
_PLOTTING_FACTOR = 10
"""Plots may take so many times as long as the thorough pass."""
Stage = Literal["only", "survey", "quick", "thorough"]


class Mismatch(Exception):
    """Ends a quick pass."""


class Pass:
    """One reading of both files. numpy is imported only once its tally is asked for."""

    def __init__(
        self,
        stage: Stage = "only",
        *,
        analyse: bool = False,
        measures: Mapping[str, Measures] | None = None,
    ) -> None:
        self.stage = stage
        self.analyse = analyse
        self.measures = measures
        self.wants_all = analyse or stage in ("survey", "thorough") or measures is not None
        """If false, pairs that are the same to the letter may be left out, and fields unnamed."""

    @property
    def has_tally(self) -> bool:
        return "tally" in vars(self)

    @cached_property
    def tally(self) -> Tally:
        from ._survey import Survey
        from .tally import Tally

        return (Survey if self.stage == "survey" else Tally)(analyse=self.analyse, within=self)


def in_passes(read: Callable[[Pass], _T], context: Context, *, analyse: bool, survey: bool) -> _T:
    """What `read` returns from the last pass. Only that one's warnings are kept."""
    warned = len(context.warnings)
    measures = None
    if survey:
        read(first := Pass("survey"))
        measures = first.tally.measures
        del context.warnings[warned:]
    wants_plots = Flags.of(context.session).wants_plots
    if not analyse:
        with contextlib.suppress(Mismatch):
            found = read(quick := Pass("quick", measures=measures))
            # A number that became text, or went missing, does not end a quick pass.
            if not (wants_plots and quick.has_tally and quick.tally.otherwise):
                return found
        del context.warnings[warned:]
    started = time.monotonic()
    found = read(last := Pass("thorough", analyse=analyse, measures=measures))
    if wants_plots and last.has_tally and last.tally.start_plots(context.session):
        from symtest_deadlines import extend

        # Asking for a report must not turn a failure into a timeout.
        extend(_PLOTTING_FACTOR * (time.monotonic() - started) + 1)
        del context.warnings[warned:]
        return read(last)
    return found
