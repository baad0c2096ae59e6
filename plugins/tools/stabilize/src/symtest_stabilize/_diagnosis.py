"""From what a check saw in several runs to a cure."""

from __future__ import annotations

from pathlib import Path

from symtest import Context, SymtestError
from symtest_baselines import digest
from symtest_comparing.noise import NoiseCuring, hides_a_count, scale_tolerance
from symtest_edit import Cure
from symtest_numbers import Tolerance

from ._json import cure_json
from ._sampling import MAX_TEXT_BYTES, Watched
from ._text import cure_text


def diagnose(watched: Watched, context: Context) -> Cure:
    """For a check that failed at least once. Raises SymtestError if there is no cure."""
    seen = [sample.seen for sample in watched.samples]
    failure = next(sample.failure for sample in watched.samples if sample.failure)
    paths = [each for each in seen if isinstance(each, Path)]
    if None in seen:
        limit = f"only files, and text up to {MAX_TEXT_BYTES >> 20} MiB, are examined"
        raise SymtestError(f"{failure} ({limit})")
    if len({digest(each) if isinstance(each, Path) else each for each in seen}) == 1:
        raise SymtestError(f"{failure}, in the same way in every run")
    if len(paths) < len(seen):
        raise SymtestError(f"{failure}; it varies: {', '.join(map(str, seen))}")
    if not watched.check or not watched.check.is_of_equality:
        raise SymtestError(
            f"{failure} in some runs; only a check of equality can be given a filter"
        )
    try:
        cure = _narrowest_cure(watched, paths, context)
    except (SymtestError, ValueError, LookupError) as error:
        raise SymtestError(f"{failure}; {error}") from None
    if not cure:
        raise SymtestError(f"{failure}, by more than the runs differ from each other")
    if cure.options:
        _check_options(cure, watched, paths)
    return cure


def _narrowest_cure(watched: Watched, paths: list[Path], context: Context) -> Cure:
    """Near zero, rounding looks like a value that varies freely. That is no reason to hide it."""
    try:
        cure = _cure(watched, paths, context)
    except SymtestError:
        if limits := scale_tolerance(watched.comparator, paths, context):
            return Cure(options=limits)
        raise
    if cure.filters or "ignore" in cure.options:
        limits = scale_tolerance(watched.comparator, paths, context)
        return Cure(options=limits) if limits else cure
    return cure


def _cure(watched: Watched, paths: list[Path], context: Context) -> Cure:
    comparator = watched.comparator
    options = comparator.cure_noise(paths, context) if isinstance(comparator, NoiseCuring) else None
    if options is not None:
        return Cure(options=dict(options))
    texts = [path.read_bytes().decode("utf-8-sig", "surrogateescape") for path in paths]
    if not watched.takes_filters or any("\0" in text for text in texts):
        raise SymtestError("its content varies, and its comparator has no cure for that")
    if comparator:
        takes_tolerance = isinstance(comparator, Tolerance)
        texts = [text.replace("\r\n", "\n") for text in texts]  # As its filters will see them.
    else:
        takes_tolerance = bool(watched.check and watched.check.takes_options)
    runs = [text.removesuffix("\n").split("\n") for text in texts]
    if watched.check and watched.check.operator == "equals json":
        return cure_json(runs, context)
    return cure_text(runs, context, takes_tolerance=takes_tolerance)


def _check_options(cure: Cure, watched: Watched, paths: list[Path]) -> None:
    """They may also cover what did not vary."""
    if steady := frozenset.intersection(*(sample.differences for sample in watched.samples)):
        raise SymtestError(f"{min(steady)} in every run, which the baseline does not have")
    if watched.comparator and not watched.comparator.compares_lines:
        return
    texts = (path.read_text("utf-8", "replace") for path in paths)
    if hides_a_count(cure.options, texts):
        raise SymtestError(f"it needs {cure}, which would also pass a count that is off by one")
