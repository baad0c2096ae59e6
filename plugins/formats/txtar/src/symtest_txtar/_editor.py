"""How tools change a script, and write a new one."""

from pathlib import Path

from symtest import Call, Case
from symtest_documents import save
from symtest_edit import Cure, Editor, Writer
from symtest_steps import Check

from ._writer import ScriptWriter
from .archive import decode, encode
from .words import quote


class ScriptEditor(Editor):
    writes = ".txtar"

    def amend(self, case: Case, call: Call, cure: Cure) -> None:
        path, row = Path(call.location.path), call.location.line - 1
        lines = decode(path.read_bytes()).split("\n")
        line, ending = lines[row].rstrip(), "\r" if lines[row].endswith("\r") else ""
        if _is_text_check(call):
            new = _between_filters(line, call, cure)
        else:
            new = [" ".join([cure.make_room(line), *map(quote, cure.pairs(filters=True))])]
        lines[row : row + 1] = [each + ending for each in new]
        save(path, encode("\n".join(lines)))

    def writer(self, path: Path, root: Path) -> Writer:
        return ScriptWriter(path, root)


def _is_text_check(call: Call) -> bool:
    """Whether `filter` lines apply to it. They do not to a header."""
    return isinstance(call.request, Check) and call.request.operator != "has line"


def _between_filters(line: str, call: Call, cure: Cure) -> list[str]:
    """A filter lasts to the end of the script, so the old ones are put back for later checks,
    and for any that are added one day."""
    indent = line[: len(line) - len(line.lstrip())]
    restored = ["off", *call.request.filters]
    return [
        *(f"{indent}filter {each}" for each in cure.filters),
        line,
        *(f"{indent}filter {each}" for each in restored),
    ]
