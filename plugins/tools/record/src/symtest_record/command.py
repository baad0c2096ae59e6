from __future__ import annotations

import os
import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from symtest import (
    Baseline,
    Case,
    Command,
    Context,
    Failed,
    Location,
    Plugins,
    Proposal,
    Result,
    Session,
    Suite,
    SymtestError,
)
from symtest_comparing import Chain
from symtest_documents import Table, display, locked, replacing, save
from symtest_edit import Editor, Writer, editors
from symtest_explain import explain_text
from symtest_flags import Flags, add_flags
from symtest_project import find_project
from symtest_run import Run, open_session
from symtest_secrets import declare, refuse_secrets
from symtest_settings import Spec, Surroundings
from symtest_settings.values import words
from symtest_system import files, programs

from ._stdin import run_with_stdin

MAX_FILES = 1000
_TEXT_BYTES = 2**20


class Record(Command):
    """Write a test from a command's exit code, its output and the files that it makes.

    The command runs in an empty folder that holds the inputs, and again to try the test.
    What is piped to it is kept in the test, which is strict and hermetic.

    examples:
      symtest record tests/total.txtar -- ./tool --total
      symtest record tests/sort.txtar --input fruit.txt -- sort -o sorted.txt fruit.txt
    """

    usage = "symtest record FILE.txtar [OPTIONS] -- COMMAND..."
    trailing = "command"

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        add = parser.add_argument
        add("file", metavar="FILE.txtar")
        add("command", nargs="*", metavar="COMMAND")
        add(
            "--input", action="append", default=[], metavar="FILE", help="a file or folder to embed"
        )
        add(
            "--pass-env",
            action="append",
            default=[],
            metavar="GLOB",
            help="let these variables of yours through to the command",
        )
        add("-f", "--force", action="store_true", help="overwrite the test if it exists")
        add_flags(parser, "--secret")

    def run(self, session: Session) -> int:
        options = session.options
        path = Path(os.path.abspath(options.file))
        if not options.command:
            raise SymtestError(f"usage: {self.usage}")
        _refuse_overwriting([path], session)
        root = find_project(session, path.parent).root
        script = _editor(path, session).writer(path, root)
        with Context(session, _case(path, script, session)) as context:
            declare([context.case], session)
            Surroundings.of(context).set_up()
            _record(script, context)
            text, beside = script.finish()
            _refuse_overwriting([path, *beside], session)
            (draft := context.new_path()).write_bytes(text)
            _refuse_secrets({path: draft, **beside}, session)
            for target, source in beside.items():
                with locked(target.parent), replacing(target) as new, open(source, "rb") as old:
                    shutil.copyfileobj(old, new)
            save(path, text)
        print(f"wrote {display(path)}")
        if (trial := _tried(path, session)).status.fails_run:
            print(explain_text(trial), file=sys.stderr)
            print(
                f"warning: a second run differs; try: symtest stabilize {options.file} --write",
                file=sys.stderr,
            )
        return 0


def _case(path: Path, script: Writer, session: Session) -> Case:
    """With no steps, but with the settings that the test will have, the project's too."""
    suite, own = Suite(session), Table(place := Location(display(path)))
    spec = Spec(path.parent, path.parent, suite)
    wanted: dict[str, Any] = {"strict": True, "hermetic": True}
    defaults = spec.defaults or Table(place)
    if files.LINE_END != "\n" and "any_line_end" not in defaults:
        wanted["any_line_end"] = True
    if globs := session.options.pass_env:
        wanted["pass_env"] = [*words(defaults, "pass_env"), *globs]
    if names := Flags.of(session).secret_variables:
        wanted["secrets"] = list(names)
    # One run of the command makes one test, which holds all its inputs.
    wanted |= {key: None for key in ("matrix", "each", "inputs") if defaults.get(key)}
    if script.add_settings(wanted):
        own.update(wanted)
    return spec.plans(own)[0].apply(Case(path.name, place, ()), suite)


def _editor(path: Path, session: Session) -> Editor:
    """Of the format that can write a spec with this name."""
    by_suffix = {each.writes: each for each in editors(session).values() if each.writes}
    if not by_suffix:
        raise SymtestError("no installed format can be recorded")
    if (editor := by_suffix.get(path.suffix.lower())) is None:
        raise SymtestError(
            f"the test's name must end in {' or '.join(by_suffix)}, unlike {path.name}"
        )
    return editor


def _refuse_overwriting(paths: list[Path], session: Session) -> None:
    for path in paths:
        if os.path.lexists(path) and not session.options.force:
            raise SymtestError(f"{display(path)} exists; --force overwrites it")


def _refuse_secrets(sources: dict[Path, Path], session: Session) -> None:
    made = (Proposal(Baseline(str(new)), display(new), str(sources[new]), None) for new in sources)
    refuse_secrets(made, session)


def _record(script: Writer, context: Context) -> None:
    inputs: dict[str, Path] = {}
    for name, source in (
        pair for given in context.session.options.input for pair in _inputs(given)
    ):
        if inputs.setdefault(name, source) != source:
            raise SymtestError(f"two inputs are named {name}")
    for name, source in inputs.items():
        (copy := context.folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
        copy.chmod(0o755 if os.access(source, os.X_OK) else 0o644)
        script.add_input(name, source)
    program, *args = context.session.options.command
    for word in args:
        if (
            not os.path.isabs(word)
            and os.path.isfile(word)
            and not (context.folder / word).exists()
        ):
            context.session.warn(f"the command cannot see {word}; --input {word} embeds it")
    written: str | Path = program
    if programs.is_path(program) and not (context.folder / program).exists():
        program = os.path.abspath(program)
        written = Path(program)
    context.environment["PWD"] = str(context.folder)
    try:
        output, stdin = run_with_stdin([program, *args], context)
    except Failed as failed:
        raise SymtestError(str(failed)) from None
    if programs.has_died(code := output.exit_code or 0):
        cause = f"signal {-code}" if code < 0 else programs.crash(code)
        raise SymtestError(f"the command died of {cause}")

    script.add_command(written, args, code)
    if stdin:
        script.add_stdin(stdin)
    for stream, source in (("stdout", output.stdout), ("stderr", output.stderr)):
        script.check_stream(stream, _without_folder(source, script, context))
    _check_files(script, inputs, context)


def _check_files(script: Writer, inputs: dict[str, Path], context: Context) -> None:
    from filecmp import cmp

    for name, path in _files(context.folder, ""):
        if not path.is_file():
            script.check_presence(name, exists=True)
        elif name not in inputs or not cmp(inputs[name], path, shallow=False):
            script.check_file(name, _without_folder(path, script, context))
    for name in inputs:
        if not os.path.lexists(context.folder / name):
            script.check_presence(name, exists=False)


def _without_folder(path: Path, script: Writer, context: Context) -> Path:
    """A text that names one of the test's own folders goes through the `paths` filter."""
    data = path.read_bytes() if path.stat().st_size <= _TEXT_BYTES else b""
    # The fresh HOME and TMPDIR lie beside the working folder.
    if bytes(context.folder.parent) not in data or b"\0" in data:
        return path
    script.filter("paths")
    masked = Chain.parse("paths").text(data.decode(errors="surrogateescape"), context)
    (copy := context.new_path()).write_bytes(masked.encode(errors="surrogateescape"))
    return copy


def _inputs(given: str) -> Iterator[tuple[str, Path]]:
    """An input keeps its path if that is within the current folder, and else its last name."""
    path = Path(os.path.abspath(given))
    if not path.exists():
        raise SymtestError(f"the input {given} does not exist")
    name = path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name
    found = _files(path, name) if path.is_dir() else [(name, path)]
    return ((name, file) for name, file in found if file.is_file())


def _files(folder: Path, prefix: str) -> list[tuple[str, Path]]:
    """Files, links and empty folders."""
    found = []
    for path in folder.rglob("*"):
        if path.is_symlink() or not path.is_dir() or not any(path.iterdir()):
            found.append((Path(prefix, path.relative_to(folder)).as_posix(), path))
        if len(found) > MAX_FILES:
            raise SymtestError(f"over {MAX_FILES:,} files; use a case file's directory comparison")
    return sorted(found)


def _tried(path: Path, session: Session) -> Result:
    with open_session(session.plugins, forgetful=True) as trial:
        run = Run(trial)
        return run.execute(run.load([str(path)]).cases, {}).results[0]
