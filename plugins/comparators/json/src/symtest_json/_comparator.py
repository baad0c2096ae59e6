from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from symtest import Comparator, Comparison, Context, SymtestError
from symtest_comparing.files import FileOptions
from symtest_documents import display
from symtest_numbers import Findings, NumberOptions

from ._values import holds_a_value, parse, parse_path, prune, shown

MAX_BYTES = 2**30
"""Member order is free, so both documents must be held whole."""


@dataclass(frozen=True, kw_only=True)
class Json(NumberOptions, FileOptions, Comparator):
    compare_mode: Literal["exact", "key-based"] = "exact"
    key_field: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.compare_mode == "key-based" and not self.key_field:
            raise SymtestError("key-based comparison needs a key_field")
        for path in self.ignore:
            parse_path(path)

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        old, new = self._read(baseline), self._read(actual)
        emptied: dict[int, Any] = {}
        for path in self.ignore:
            if not sum(prune(side, parse_path(path), emptied) for side in (old, new)):
                context.warn(f"ignore {path!r} matches nothing")
        names = self.key_field if self.key_field and self.compare_mode == "key-based" else ()
        findings = Findings(self, "value_mismatch")
        walk = _Walk(findings, [name.strip() for each in names for name in each.split(",")])
        walk.values("", old, new)
        if not findings.tally.total and not any(
            holds_a_value(side, emptied) for side in (old, new)
        ):
            raise SymtestError("ignore leaves nothing to compare")
        return findings.comparison(context)

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        from symtest_comparing.noise import double_numbers

        return double_numbers(source, target) if self.given else ""

    def cure_noise(self, samples: Sequence[Path], context: Context) -> dict[str, Any]:
        from ._noise import cure

        return cure(samples)

    def _read(self, path: Path) -> Any:
        if path.stat().st_size > MAX_BYTES:
            raise SymtestError(f"{display(path)} is over the limit of 1 GiB for JSON")
        return parse("".join(self.read_lines(path)), display(path), self.lines.start + 1)


class _Walk:
    def __init__(self, findings: Findings, key_fields: list[str]) -> None:
        self.findings = findings
        self.key_fields = key_fields

    def differ(self, path: str, old: Any, new: Any, kind: str) -> None:
        listed = self.findings.tally.room
        self.findings.differ(path or "root", listed and shown(old), listed and shown(new), kind)

    def values(self, path: str, old: Any, new: Any) -> None:
        if not self.findings.sees_all and old == new:
            return
        if type(old) is not type(new):
            self.differ(path, old, new, "type_mismatch")
        elif isinstance(old, bytes):
            self.findings.numbers(path or "root", old.decode(), new.decode())
        elif isinstance(old, dict):
            self.objects(path, old, new)
        elif (
            isinstance(old, list)
            and self.key_fields
            and all(isinstance(item, dict) for item in old + new)
        ):
            self.keyed(path, old, new)
        elif isinstance(old, list | tuple):
            if len(old) != len(new):
                self.differ(path, len(old), len(new), "length_mismatch")
            for index, pair in enumerate(zip(old, new, strict=False)):
                self.values(f"{path}[{index}]" if isinstance(old, list) else path, *pair)
        elif old != new:
            self.differ(path, old, new, "value_mismatch")

    def objects(self, path: str, old: dict[str, Any], new: dict[str, Any]) -> None:
        for name in old | new:
            place = f"{path}.{name}" if path else name
            if name in old and name in new:
                self.values(place, old[name], new[name])
            else:
                self.differ(
                    place,
                    old.get(name),
                    new.get(name),
                    "missing_key" if name in old else "extra_key",
                )

    def keyed(self, path: str, old: list[Any], new: list[Any]) -> None:
        waiting: defaultdict[str, deque[int]] = defaultdict(deque)
        for index, item in enumerate(new):
            waiting[self.key(item, exact=True)].append(index)
        for index, item in enumerate(old):
            key = self.key(item)
            if partners := waiting[self.key(item, exact=True)]:
                self.values(
                    f"{path}[key:{key}]" if key else f"{path}[{index}]",
                    item,
                    new[partners.popleft()],
                )
            else:
                self.differ(f"{path}[{index}] (key: {key or 'none'})", item, None, "missing_item")
        for index in sorted(index for partners in waiting.values() for index in partners):
            key = self.key(new[index])
            self.differ(f"{path}[{index}] (key: {key or 'none'})", None, new[index], "extra_item")

    def key(self, item: dict[str, Any], *, exact: bool = False) -> str:
        """Empty if a field is absent. Only the exact form tells 1 from "1"."""
        if any(name not in item for name in self.key_fields):
            return ""
        values = [shown(item[name]) for name in self.key_fields]
        values = [int(v) if isinstance(v, float) and v.is_integer() else v for v in values]
        return repr(values) if exact else ".".join(map("{}={}".format, self.key_fields, values))
