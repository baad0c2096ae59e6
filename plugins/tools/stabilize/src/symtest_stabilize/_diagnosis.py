"""From what a check saw in several runs to a cure."""

from __future__ import annotations

from pathlib import Path

from symtest import Context, SymtestError
from symtest_baselines import digest

from ._cures import Cure, Unexplained, hides_a_count
from ._sampling import MAX_TEXT_BYTES, Check, takes_options
from ._structured import cure_by_position, cure_csv, cure_json
from ._text import cure_text


def diagnose(check: Check, context: Context) -> Cure:
    """For a check that failed at least once. Raises Unexplained if there is no cure."""
    seen = [sample.seen for sample in check.samples]
    failure = next(sample.failure for sample in check.samples if sample.failure)
    paths = [each for each in seen if isinstance(each, Path)]
    if (
        len({digest(each) if isinstance(each, Path) else each for each in seen}) == 1
        and seen[0] is not None
    ):
        raise Unexplained(f"{failure}, in the same way in every run")
    if None in seen:
        raise Unexplained(
            f"{failure} (only files, and text up to {MAX_TEXT_BYTES >> 20} MiB, are examined)"
        )
    if len(paths) < len(seen):
        raise Unexplained(f"{failure}; it varies: {', '.join(map(str, seen))}")
    if not takes_options(check.call) and (
        check.call.options.get("operator") not in ("equals", "equals_json")
        or check.call.options["negated"]
    ):
        raise Unexplained(f"{failure} in some runs; only a check of equality can be given a filter")
    try:
        cure = _cure(check, paths, context)
    except (SymtestError, ValueError, LookupError) as error:
        raise Unexplained(f"{failure}; {error}") from None
    if not cure:
        raise Unexplained(f"{failure}, by more than the runs differ from each other")
    if cure.options.keys() & {"rtol", "atol", "tolerances"}:
        _check_tolerance(cure, check, paths)
    return cure


def _check_tolerance(cure: Cure, check: Check, paths: list[Path]) -> None:
    """It also covers the numbers that did not vary."""
    if steady := frozenset.intersection(*(sample.differences for sample in check.samples)):
        raise Unexplained(f"{min(steady)} in every run, which the baseline does not have")
    texts = (path.read_text("utf-8", "replace") for path in paths)
    if check.options.get("type") != "h5" and hides_a_count(cure.options.get("rtol", 0), texts):
        raise Unexplained(f"it needs {cure}, which would also pass a count that is off by one")


def _cure(check: Check, paths: list[Path], context: Context) -> Cure:
    options = {key: value for key, value in check.options.items() if key != "filters"}
    kind = options.get("type", "text") if takes_options(check.call) else "text"
    if kind == "json":
        return cure_json(paths)
    if kind in ("xml", "h5"):
        return cure_by_position(paths, options, context)
    delimiter = options.get("delimiter") or ("\t" if paths[0].suffix == ".tsv" else ",")
    if kind == "csv" and (cure := cure_csv(paths, delimiter)) is not None:
        return cure
    runs = [path.read_bytes().decode(errors="surrogateescape").split("\n") for path in paths]
    if kind not in ("text", "csv", "binary") or any(
        "\0" in line for lines in runs for line in lines
    ):
        raise Unexplained(f"the {kind} content varies, and there is no cure for that type")
    return cure_text(runs, context, takes_tolerance=takes_options(check.call) and kind != "binary")
