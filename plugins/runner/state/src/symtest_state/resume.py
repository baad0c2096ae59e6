"""Steps that have passed, in `.symtest/sequence_state/KEY/`, so that `--resume` can skip them.

`state.json` (version 2) holds a fingerprint of the test and each passed step's commands. Their
output is in the numbered files beside it, which are written first. Version 1 differs only in its
fingerprint.
"""

import contextlib
import hashlib
import json
import shutil
from argparse import ArgumentParser
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from symtest import (
    Case,
    Context,
    Outcome,
    Output,
    Result,
    Session,
    Status,
    StepResult,
    hookimpl,
    remove,
)
from symtest_documents import locked, replacing, state_folder, state_path
from symtest_flags import Flags, Settings
from symtest_run import key_parts
from symtest_secrets import shown, shows_secrets

from ._fingerprints import fingerprint, fingerprint_of_version_1

VERSION = 2


class _AsPlanned(NamedTuple):
    """A case's trait. An executor may yet change the case in ways that do not count."""

    fingerprints: dict[int, str | None]
    """For each version of the state."""

    @classmethod
    def of(cls, case: Case) -> "_AsPlanned":
        return case.trait(cls) or cls(
            {VERSION: fingerprint(case), 1: fingerprint_of_version_1(case)}
        )


def _can_resume(case: Case, session: Session) -> bool:
    return bool(
        case.folder
        and case.steps[1:]
        and case.steps[0].resumable
        and not Flags.of(session).forgetful
    )


def _folder(case: Case, session: Session) -> Path:
    key = json.dumps(key_parts(session.key(case))).encode()
    return state_path(session.workspace, "sequence_state", hashlib.sha256(key).hexdigest()[:32])


@hookimpl
def symtest_add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--resume", action="store_true", help="skip steps that passed last time")


@hookimpl
def symtest_configure(session: Session) -> None:
    if (flags := Flags.of(session)).resume and flags.forgetful:
        session.warn("--resume has no effect here, since this run keeps no state")


@hookimpl(trylast=True)
def symtest_plan(session: Session, cases: list[Case]) -> None:
    for index, case in enumerate(cases):
        if _can_resume(case, session):
            cases[index] = replace(case, traits=(*case.traits, _AsPlanned.of(case)))


@hookimpl
def symtest_recall(context: Context) -> list[StepResult] | None:
    case, session = context.case, context.session
    if not _can_resume(case, session):
        return None
    folder = _folder(case, session)
    if Flags.of(session).resume:
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            state = json.loads((folder / "state.json").read_bytes())
            wanted = _AsPlanned.of(case).fingerprints[state["version"]]
            if wanted and wanted == state["fingerprint"]:
                return _restore(state["steps"], folder, context)
    with contextlib.suppress(OSError):
        remove(folder)
    return None


def _restore(
    saved: list[list[tuple[str, int]]], folder: Path, context: Context
) -> list[StepResult]:
    outputs: list[Output] = []
    results = []
    for step, commands in zip(context.case.steps, saved, strict=False):
        outcomes = []
        call = next((call for call in step.calls if call.text), None)
        for command, code in commands:
            outputs.append(Output(command, code, *_streams(folder, len(outputs))))
            outcomes += [Outcome(call, output=outputs[-1].excerpt())] if call else []
        results.append(StepResult(step.name, Status.PASSED, 0, tuple(outcomes), resumed=True))
    context.outputs += outputs
    known: list[object] = context.state(__name__, list)
    known += saved
    return results


def _streams(folder: Path, number: int) -> tuple[Path, Path]:
    return folder / f"{number}.out", folder / f"{number}.err"


@hookimpl
def symtest_step_finished(context: Context, steps: Sequence[StepResult]) -> None:
    case, session = context.case, context.session
    if not _can_resume(case, session) or len(steps) == len(case.steps):
        return
    saved: list[list[tuple[str, int | None]]] = context.state(__name__, list)
    # Only an unbroken run of passes from the first step is kept.
    if (
        len(saved) + 1 != len(steps)
        or steps[-1].status is not Status.PASSED
        or not case.steps[len(saved)].resumable
        or (context.warnings and Settings.of(case).strict)  # The warning will fail the test.
    ):
        return
    known = sum(map(len, saved))
    # A later check must not judge a masked copy, so such a step is run again instead.
    streams = (path for each in context.outputs[known:] for path in (each.stdout, each.stderr))
    if shows_secrets(streams, session):
        return
    state = {"version": VERSION, "fingerprint": _AsPlanned.of(case).fingerprints[VERSION]}
    saved.append([(output.command, output.exit_code) for output in context.outputs[known:]])
    try:
        state_folder(session.workspace)
        with locked(folder := _folder(case, session)):
            for number, output in enumerate(context.outputs[known:], known):
                for source, copy in zip(
                    (output.stdout, output.stderr), _streams(folder, number), strict=True
                ):
                    shutil.copyfile(source, copy)
            with replacing(folder / "state.json", durable=False) as file:
                file.write(json.dumps(state | {"steps": shown(saved, session)}).encode())
    except OSError as error:
        saved.pop()
        context.warn(f"cannot save progress for --resume: {error.strerror}")


@hookimpl(wrapper=True)
def symtest_settle(session: Session, result: Result) -> Generator[None, Result | None, Result]:
    result = (yield) or result
    if _can_resume(result.case, session):
        folder = _folder(result.case, session)
        has_passed = result.status in (Status.PASSED, Status.XPASSED)
        with contextlib.suppress(OSError):
            # A value may have become a secret after its step was saved.
            if has_passed or shows_secrets(folder.glob("[0-9]*"), session):
                remove(folder)
    return result
