"""What every report needs."""

from __future__ import annotations

import math
import os
import shlex
import string
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from symtest import Case, Report, Session, Status
from symtest_documents import display
from symtest_flags import Facts, Flags

from ._visible import inert, printable

_PLAIN = f"{string.ascii_letters}{string.digits} ./:=_"


def rerun_command(case: Case, session: Session) -> str:
    """A command that runs this test alone, from the current folder."""
    path = case.source.removeprefix(f"{session.workspace}/")
    words = ["symtest", "run", _not_a_flag(path)]
    if not case.whole_source:
        name = session.key(case) if _has_namesakes(case, session) else case.name
        words += [f"-t{name}"] if name.startswith("-") else ["-t", name]
    flags = Flags.of(session)
    if flags.workspace:
        words += ["-w", _not_a_flag(display(session.workspace))]
    words += [f"--var={value}" for value in flags.var]
    words += [f"--env={value}" for value in flags.env]
    return " ".join(map(_quoted, [*words, *sorted(Facts.of(session).rerun_flags)]))


def _has_namesakes(case: Case, session: Session) -> bool:
    def repeated() -> set[tuple[str, str]]:
        return {(each.source, each.id) for each in Facts.of(session).loaded if each.namesake > 1}

    return case.namesake > 1 or (case.source, case.id) in session.shared(__name__, repeated)


def _not_a_flag(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


def _quoted(word: str) -> str:
    """For any POSIX shell, in characters that are printed as they are."""
    if inert(printable(f"x{word}")) == f"x{word}":
        return shlex.quote(word)
    spelt = "".join(
        chr(byte) if chr(byte) in _PLAIN else f"\\{byte:03o}" for byte in os.fsencode(word)
    )
    return f"\"$(printf '{spelt}')\""


def summary(report: Report) -> str:
    counts = Counter(result.status for result in report.results)
    words = {Status.TIMEOUT: "timed out", Status.ERROR: "in error"}
    parts = [f"{counts[status]} {words.get(status, status)}" for status in Status if counts[status]]
    notes = {
        "flaky": sum(result.flaky for result in report.results),
        "with baselines updated": sum(bool(result.updated) for result in report.results),
    }
    aside = ", ".join(f"{count} {note}" for note, count in notes.items() if count)
    verdicts = (", ".join(parts) or "no tests ran") + (f" ({aside})" if aside else "")
    return f"{verdicts} in {report.duration:.2f} s"


def report_path(session: Session, option: str) -> Path | None:
    """Where the user asked for a report, if anywhere."""
    given = session.option(option)
    return session.workspace / given if given else None


def write_report(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.write_bytes(content)
    except OSError as error:
        raise OSError(error.errno, error.strerror, display(path)) from None


def strict(value: Any) -> Any:
    """The same data as strict JSON can hold it: NaN, infinities and unknown types become text."""
    if isinstance(value, Mapping):
        return {str(key): strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if hasattr(value, "tolist"):
        return strict(value.tolist())
    return value if value is None or isinstance(value, str | int) else str(value)
