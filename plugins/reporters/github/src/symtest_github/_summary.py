"""The step's summary page, which lists every failure.

Each block is HTML on one line, in which GitHub reads no Markdown. Users' text is also in `code`,
so that it mentions no one and links to nothing.
"""

from __future__ import annotations

import html
from collections.abc import Sequence

from symtest import Location, Report, Result, Session
from symtest_explain import Cause, explain_text, failing_place, printable, rerun_command, summary

MOST_BYTES = 1_000_000
"""GitHub drops a summary of over 1 MiB whole."""
_MESSAGE = 200


def append_summary(path: str, report: Report, causes: Sequence[Cause], session: Session) -> None:
    try:
        with open(path, "ab") as file:
            file.write(_page(report, causes, session, MOST_BYTES - file.tell()).encode())
    except OSError as error:
        session.warn(f"cannot write the step summary: {error.strerror}", Location(path))


def _page(report: Report, causes: Sequence[Cause], session: Session, room: int) -> str:
    """The fullest that fits. Names come before messages, and those before explanations."""
    verdict = "Passed" if report.ok else "Failed"
    blocks = [f"<h3>{verdict}: {_code(report.name)}</h3>", f"<p>{summary(report)}</p>"]
    blocks += [f"<p>error: {_code(str(error))}</p>" for error in report.errors]
    room -= _size(*blocks)
    lists = [_table(cause) for cause in causes]
    if _size(*lists) > room:
        return _joined(*blocks, _names(causes, room))
    room -= _size(*lists)
    for cause, table in zip(causes, lists, strict=True):
        blocks.append(table)
        if _size(explained := _explanation(cause.results[0], session)) <= room:
            blocks.append(explained)
            room -= _size(explained)
    return _joined(*blocks)


def _table(cause: Cause) -> str:
    heading = ""
    if len(cause.results) > 1:
        heading = f"<h4>{len(cause.results):,} tests with one cause: {_code(cause.title)}</h4>"
    rows = "".join(map(_row, cause.results))
    if len(cause.results) > 10:
        return f"{heading}<details><summary>The tests</summary><table>{rows}</table></details>"
    return f"{heading}<table>{rows}</table>"


def _row(result: Result) -> str:
    message = result.message.partition("\n")[0]
    cut = message if len(message) <= _MESSAGE else f"{message[:_MESSAGE]}..."
    cells = (result.status, _code(result.case.name), _code(str(failing_place(result))), _code(cut))
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _explanation(result: Result, session: Session) -> str:
    text = explain_text(result, rerun_command(result.case, session, stored=True))
    lines = "&#10;".join(map(html.escape, text.split("\n")))
    title = f"Why {_code(result.case.name)} failed"
    return f"<details><summary>{title}</summary><pre>{lines}</pre></details>"


def _names(causes: Sequence[Cause], room: int) -> str:
    names = [html.escape(printable(each.case.name)) for cause in causes for each in cause.results]
    listed = []
    for name in names:
        if (room := room - _size(name) - len("&#10;")) < 0:
            break
        listed.append(name)
    if more := len(names) - len(listed):
        listed.append(f"... and {more:,} more")
    return f"<pre>{'&#10;'.join(listed)}</pre>"


def _code(text: str) -> str:
    return f"<code>{html.escape(printable(text))}</code>"


def _joined(*blocks: str) -> str:
    return "".join(f"\n{block}\n" for block in blocks)


def _size(*blocks: str) -> int:
    return len(_joined(*blocks).encode())
