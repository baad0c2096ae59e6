"""One archive as a case."""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path, PurePosixPath

from symtest import Call, Case, Context, Location, Step, Suite, SymtestError
from symtest_baselines import Embedded
from symtest_comparing import Chain, FilterSearch
from symtest_documents import display
from symtest_flags import Overrides
from symtest_project import FixtureSettings, find_project
from symtest_steps.sides import SPACE

from ._doubts import markers_like_comments
from ._draft import Draft
from ._parser import parse_line
from ._settings import read_settings, with_embedded
from .archive import SETTINGS_FILES, Archive, Section

MAX_BYTES = 256 * 2**20


def load_script(path: Path, name: str, suite: Suite) -> Case:
    session, file = suite.session, display(path)
    data = _read(path, file)
    archive = Archive.parse(data)
    sections = _by_name(archive, file, suite)
    _mind_near_markers(data, file, suite)
    for section in markers_like_comments(archive):
        message = f"this starts a file named {section.name!r}; to keep it as a comment, indent it"
        suite.warn(message, Location(file, section.line))
    project = find_project(session, path.parent)
    settings = session.shared((__name__, project.root), lambda: read_settings(project))
    for section in filter(None, map(sections.get, SETTINGS_FILES)):
        try:
            settings = with_embedded(settings, section, file, suite)
        except SymtestError as error:
            suite.errors += error.problems
    draft, comments = Draft(settings, str(path), sections, suite), []
    for number, line in enumerate(_text(archive.script, file).split("\n"), 1):
        if (text := line.strip(SPACE)).startswith("#"):
            if not draft.text:
                comments.append(text.lstrip("# "))
        elif text:
            parse_line(draft, text, Location(file, number))
    if not (calls := tuple(draft.calls())) and not suite.errors:
        suite.error("the script has no step", Location(file, 1))
    case = Case(
        name,
        Location(file),
        (Step("script", calls),),
        id=os.path.relpath(path, session.workspace),
        source=str(path),
        whole_source=True,
        format="txtar",
        description=" ".join(comments),
        tags=tuple(draft.tags),
        prepare=(Call("txtar.extract", Location(file)),),
        fixtures=project.fixtures(draft.fixtures, Location(file)),
        constants=project.constants,
        traits=(
            Embedded(sections, hashlib.sha256(data).hexdigest()),
            Overrides.of(session),
            FixtureSettings(settings.for_services),
            FilterSearch((str(path.parent), str(project.root), str(session.workspace))),
        ),
    )
    _check_filters(draft, case, suite)
    return case


def _read(path: Path, file: str) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SymtestError(f"larger than {MAX_BYTES >> 20} MiB", Location(file))
        return path.read_bytes()
    except OSError as error:
        raise SymtestError(f"cannot read it: {error.strerror}", Location(file)) from None


def _text(script: bytes, file: str) -> str:
    try:
        text = script.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        bad = script.count(b"\n", 0, error.start)
    else:
        if lone := re.search(r"\r(?=(exec|output|return|#|-- ))", text):
            place = Location(file, text.count("\n", 0, lone.start()) + 1)
            raise SymtestError("the line ends are CR alone; save the file with LF or CRLF", place)
        if "\0" not in text:
            return text
        bad = text.count("\n", 0, text.index("\0"))
    raise SymtestError("not UTF-8 text; save the file as UTF-8", Location(file, bad + 1))


def _mind_near_markers(data: bytes, file: str, suite: Suite) -> None:
    """Within a file such a line may be meant as content, such as an SQL comment."""
    line, position = 1, 0
    for near in re.finditer(rb"(?m)^-- [\w./-]+ --[ \t]+\r?$", data):
        line, position = line + data.count(b"\n", position, near.start()), near.start()
        suite.warn("this starts no file, because spaces follow the marker", Location(file, line))


def _by_name(archive: Archive, file: str, suite: Suite) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    for section in archive.sections:
        path, place = PurePosixPath(section.name), Location(file, section.line)
        if path.is_absolute() or ".." in path.parts or not path.parts or "\0" in section.name:
            suite.error(f"the file {section.name!r} is not inside the working folder", place)
        elif (first := sections.setdefault(str(path), section)) is not section:
            suite.error(
                f"the file {section.name!r} is given twice (first on line {first.line})", place
            )
    for name, section in sections.items():
        if parent := next(
            (str(each) for each in PurePosixPath(name).parents if str(each) in sections), None
        ):
            suite.error(f"{parent!r} is both a file and a folder", Location(file, section.line))
    return sections


def _check_filters(draft: Draft, case: Case, suite: Suite) -> None:
    for chain, place in draft.named_filters:
        try:
            with Context(suite.session, case) as context:
                Chain.parse(chain).check(context)
        except SymtestError as error:
            suite.error(str(error), place)
