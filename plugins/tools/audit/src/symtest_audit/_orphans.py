"""Baselines that no test uses.

A program may read an input that no spec names, so a file counts as a baseline only if it lies in a
folder of baselines or is named like one, and no spec mentions it.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from symtest import Call, Case, Location, Problem, SymtestError, Template
from symtest_baselines import Embedded
from symtest_documents import display
from symtest_edit import editor_for
from symtest_run import Run
from symtest_steps.expected import Choices

_LIKE_A_BASELINE = re.compile(
    r"(?i)(?<![a-z])(baselines?|golden|expected|want(ed)?|references?)(?![a-z])"
)


def orphans(chosen: Sequence[Case], run: Run) -> Iterator[Problem]:
    session = run.session
    # A neighbouring suite may share a folder of baselines.
    sources = {Path(case.source) for case in chosen}
    homes = {
        os.path.commonpath([os.path.dirname(case.source), each.path])
        for case in chosen
        for call in case.calls()
        for each in call.baselines
    }
    # Beyond the workspace, a search could take in a whole disk.
    near = {home for home in homes if Path(home).is_relative_to(session.workspace)}
    suite = run.discover(sorted(near | {str(source.parent) for source in sources}))
    cases = [*suite.cases, *chosen]
    used = {
        Path(each.path) for case in cases for call in _all_calls(case) for each in call.baselines
    }
    specs = {Path(file) for file in suite.files} | sources
    spec_folders = {
        session.workspace,
        *(parent for spec in specs for parent in (spec, *spec.parents)),
    }
    mentioned = {word for case in cases for call in _all_calls(case) for word in _words(call, case)}
    elsewhere = _used_elsewhere(cases)
    # What a test's preparation names are its inputs, perhaps by a glob.
    inputs = {os.path.normpath(arg) for case in cases for call in case.prepare for arg in call.args}
    yield from _embedded(chosen, cases)

    declared = {
        each for case in chosen for each in editor_for(case, session).baseline_folders(case)
    }
    folders = set(declared)
    for case in chosen:
        folders |= {
            Path(each.path).parent
            for call in case.calls()
            for each in call.baselines
            if not each.span
        }
    for folder in sorted(filter(Path.is_dir, folders)):
        suffixes = {path.suffix for path in used if path.parent == folder}
        for path in sorted(folder.iterdir()):
            among_baselines = folder not in spec_folders and (
                folder in declared
                or _LIKE_A_BASELINE.search(folder.name)
                or (path.suffix in suffixes and not _has_results(folder, mentioned, used))
            )
            if (
                (among_baselines or _LIKE_A_BASELINE.search(path.name))
                and path.is_file()
                and not re.match(r"(?i)\.|readme", path.name)
                and not used.intersection((path, *path.parents))
                and path not in specs
                and (folder in declared or path.name not in mentioned)
                and not elsewhere.fullmatch(str(path))
                and not any(path.match(glob) for glob in inputs - {"."})
            ):
                yield Problem("no test uses this baseline", Location(display(path), 1))


def _used_elsewhere(cases: Sequence[Case]) -> re.Pattern[str]:
    """For the baselines that another machine would choose, and the files within them."""
    traits = (trait for case in cases for trait in case.traits)
    paths = {path for each in traits if isinstance(each, Choices) for path in each.regexes()}
    return re.compile("|".join(f"{path}(/.*)?" for path in paths))


def _has_results(folder: Path, mentioned: set[str], used: set[Path]) -> bool:
    return any(path.name in mentioned and path not in used for path in folder.iterdir())


def _all_calls(case: Case) -> Iterator[Call]:
    return (call for step in case.steps for call in step.calls)


def _text_of(call: Call, case: Case) -> str:
    """All the text that a call holds, at any depth, also with the test's variables filled in."""

    def texts(value: object) -> Iterator[str]:
        if isinstance(value, str):
            yield value
            if isinstance(value, Template):
                with contextlib.suppress(SymtestError):  # Only a run can fill in some.
                    yield value.spelling.fill(value, case.constants)
        elif isinstance(value, list | tuple | dict):
            for item in value.values() if isinstance(value, dict) else value:
                yield from texts(item)

    return "\n".join(texts((call.text, call.args, call.options, call.request)))


def _words(call: Call, case: Case) -> list[str]:
    """The file names in a call, but not those of its baselines."""
    names = re.findall(r"[\w.+-]+", _text_of(call, case))
    own = [os.path.basename(baseline.path) for baseline in call.baselines]
    return [name for name in names if name not in own]


def _embedded(chosen: Sequence[Case], cases: Sequence[Case]) -> Iterator[Problem]:
    """One is used if any variant of its script, or of a script that includes it, names it."""
    by_source: defaultdict[str, list[Case]] = defaultdict(list)
    for case in cases:
        by_source[case.source].append(case)
    sources = {case.source for case in chosen}
    unused: dict[Location, str] = {}
    used = set()
    for source, variants in by_source.items():
        embedded = variants[0].trait(Embedded)
        files = embedded.files if embedded else {}
        if not (names := [*filter(_LIKE_A_BASELINE.search, files)]):
            continue
        lines = {_text_of(call, case) for case in variants for call in _all_calls(case)}
        contents = (each.content.decode(errors="replace") for each in files.values())
        text = "\n".join([*(line.replace("$$", "$") for line in lines), *contents])
        elsewhere = _used_elsewhere(variants)
        for name in names:
            place = Location(display(files[name].spec), files[name].line)
            if _is_named(name, text) or elsewhere.fullmatch(name):
                used.add(place)
            elif source in sources:
                unused[place] = name
    for place in unused.keys() - used:
        yield Problem(f"no line uses the baseline {unused[place]}", place)


def _is_named(name: str, text: str) -> bool:
    folder = os.path.dirname(name)
    names = [re.escape(name), *([rf"{re.escape(folder)}/?(?![\w./-])"] if folder else [])]
    return bool(re.search(rf"(?<![\w.-])({'|'.join(names)})(?![\w.-])", text))
