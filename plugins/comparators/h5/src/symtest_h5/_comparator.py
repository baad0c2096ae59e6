from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from symtest import Comparator, Comparison, Context
from symtest_compare import FileOptions
from symtest_numbers import NumberOptions, Tolerance

from ._paths import Policy, patterns


@dataclass(frozen=True, kw_only=True)
class H5(NumberOptions, FileOptions, Comparator):
    tables: tuple[str, ...] = ()
    table_regex: tuple[str, ...] = ()
    expand_path: bool = True
    structure_only: bool = False
    tolerances: Mapping[str, Tolerance] = field(default_factory=dict)
    ignore: tuple[str, ...] = ()
    show_content_diff: bool = False
    """Accepted for symtest-cli's sake, like `debug`: differing elements are always listed."""
    debug: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        patterns(self.table_regex)

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        from symtest_numbers.tally import Tally

        from ._tree import Walk, open_file, selected
        from ._values import Values

        tally = Tally(analyse=self.error_analysis)
        policy = Policy(self, self.tolerances, self.ignore)
        values = Values(
            policy, (self.lines, self.columns), tally, context.progress, baseline.stat().st_size
        )
        with open_file(baseline) as old, open_file(actual) as new:
            walk = Walk(
                policy, None if self.structure_only else values, tally, expand=self.expand_path
            )
            chosen = selected(
                old, new, self.tables, patterns(self.table_regex), expand=self.expand_path
            )
            for path, follow in chosen.items():
                walk.start(path, old, new, follow=follow)
        if not tally.total:
            values.require_some()
            walk.require_some()
        policy.report_unused(
            context,
            strict=not (tally.total or self.structure_only or self.tables or self.table_regex),
        )
        return tally.comparison(context)
