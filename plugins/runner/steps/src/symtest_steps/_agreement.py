"""A new baseline must not break the same test's other checks of that file."""

from pathlib import Path
from typing import NamedTuple

from symtest import Context, Failed
from symtest_comparing import same_bytes
from symtest_documents import display

from ._snapshots import Stamp


class _Verdict(NamedTuple):
    matched: bool
    actual: Path
    stamp: Stamp | None

    def judged_the_same_as(self, earlier: "_Verdict") -> bool:
        if self.stamp == earlier.stamp:
            return True
        are_files = all(each.stamp and each.stamp.is_file for each in (self, earlier))
        is_still_there = earlier.stamp == Stamp.of(str(earlier.actual))
        return are_files and is_still_there and same_bytes(earlier.actual, self.actual)


class Agreement:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._first: dict[str, _Verdict] = {}
        self._counted: set[tuple[str, int]] = set()
        self._disputed: set[str] = set()

    def note(self, actual: Path, baseline: str, *, matched: bool) -> None:
        # A tool may repeat a call on altered files, which says nothing of the test.
        if (check := (baseline, id(self._context.call))) in self._counted:
            return
        self._counted.add(check)
        verdict = _Verdict(matched, actual, Stamp.of(str(actual)))
        first = self._first.setdefault(baseline, verdict)
        if first.matched != matched and not verdict.judged_the_same_as(first):
            self._disputed.add(baseline)

    def require(self) -> None:
        if self._disputed and self._context.case.expected_failure is None:
            message = f"two checks want different content in {display(min(self._disputed))}"
            raise Failed(f"{message}, so it cannot be updated", kind="file_compare")
