from __future__ import annotations

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symtest import Comparator, Comparison, Context
from symtest_comparing import OpensCompressed
from symtest_comparing.files import FileOptions
from symtest_documents import display
from symtest_fields import whole_field
from symtest_numbers import FieldOptions, Pass, in_passes

from ._paths import H5Policy, patterns


@dataclass(frozen=True, kw_only=True)
class H5(FieldOptions, FileOptions, OpensCompressed, Comparator):
    compares_lines = False
    has_default_tolerance = True

    tables: tuple[str, ...] = ()
    table_regex: tuple[str, ...] = ()
    expand_path: bool = True
    structure_only: bool = False
    ignore: tuple[str, ...] = ()
    interpolate: str | None = None
    show_content_diff: bool = False
    """Accepted for symtest-cli's sake, like `debug`: differing elements are always listed."""
    debug: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        patterns(self.table_regex)

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        def read(current: Pass) -> Comparison:
            return self._compare(baseline, actual, current, context)

        return in_passes(read, context, analyse=self.error_analysis, survey=self.needs_survey)

    def _compare(self, baseline: Path, actual: Path, current: Pass, context: Context) -> Comparison:
        from ._choosing import has, selected
        from ._files import open_file
        from ._tree import Walk
        from ._values import Values

        tally = current.tally
        policy = H5Policy(self, self.tolerances, self.ignore)
        values = Values(policy, (self.lines, self.columns), tally, context, baseline.stat().st_size)
        with open_file(baseline) as old, open_file(actual) as new:
            # Only a bracket is likely both in a name and in a glob.
            bracketed = (policy.tidy(each) for each in policy.patterns if "[" in each)
            policy.learn(each for each in bracketed if has(old, each.partition(":")[0]))
            walk = Walk(
                (old, new),
                policy,
                None if self.structure_only else values,
                tally,
                context,
                expand=self.expand_path,
            )
            chosen = selected(
                old, new, self.tables, patterns(self.table_regex), context, expand=self.expand_path
            )
            if self.interpolate is not None:
                walk.interpolate(self.interpolate)
            for path, follow in chosen.items():
                walk.start(path, follow=follow)
        if not tally.total:
            values.require_some()
            walk.require_some()
        for holder in sorted(values.plain.dangling):
            context.warn(
                f"{display(holder)} has a reference to a deleted or unnamed object, which cannot be"
                " compared; mend the program, or `ignore` what holds the reference"
            )
        policy.report_unused(
            context,
            strict=not (tally.total or self.structure_only or self.tables or self.table_regex),
        )
        return tally.comparison(context)

    @staticmethod
    def uses_other_files(path: Path) -> bool:
        from ._choosing import uses_other_files

        return uses_other_files(path)

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        from symtest_comparing.noise import DOUBLED

        from ._doubling import double_numbers

        # With only the default tolerance, a part that holds no number may be all that is compared.
        narrowed = self.ignore or self.tables or self.table_regex or not self.whole
        if self.structure_only or (narrowed and not self.given):
            return ""
        double_numbers(Path(shutil.copyfile(source, target)))
        return DOUBLED

    def cure_noise(self, samples: Sequence[Path], context: Context) -> dict[str, Any]:
        from symtest_comparing.noise import cure_by_position

        return cure_by_position(self, samples, context, whole_field)
