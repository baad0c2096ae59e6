"""How tools read and change a `def.yaml`."""

import re
import shlex
from pathlib import Path

from symtest import Call, Case, SymtestError
from symtest_comparing import split_chain
from symtest_edit import Cure, Editor, SpecFile
from symtest_steps import Check


class BtestEditor(Editor):
    def amend(self, case: Case, call: Call, cure: Cure) -> None:
        spec = SpecFile(Path(call.location.path))
        is_diff = isinstance(call.request, Check)
        word = "diff" if is_diff else call.action
        action, line = spec.holder(call.location.line, word, call.text.removeprefix(f"{word} "))
        if is_diff:
            spec.set(action, word, _amended_diff(line, call.request, cure))
        else:
            spec.set(action, word, f"{cure.make_room(line)} {shlex.join(cure.pairs(filters=True))}")
        spec.save()

    def baseline_folders(self, case: Case) -> list[Path]:
        return [Path(case.source, "reference")]


def _amended_diff(line: str, check: Check, cure: Cure) -> str:
    files, *filters = split_chain(line)
    pairs = list(cure.pairs(filters=False))
    if any(re.search(r"\s", pair) for pair in pairs):
        raise SymtestError(f"a diff line cannot hold {cure}")
    # With options, a diff would go by the file's extension; this one has been a diff of text.
    if pairs and check.operator != "compare":
        pairs.append("type=text")
    return " | ".join(
        [" ".join([cure.make_room(files), *pairs]), *reversed(cure.filters), *filters]
    )
