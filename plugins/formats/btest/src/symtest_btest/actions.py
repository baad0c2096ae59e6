"""`result/`, and what goes around steps and other plugins' actions."""

from __future__ import annotations

import contextlib
import shutil
from pathlib import Path

from symtest import Action, Call, Context, Output, SymtestError, remove
from symtest_flags import Settings
from symtest_steps.copied import note_copy

from . import _transcripts
from ._variables import Variables


class Prepare(Action):
    def run(self, context: Context, call: Call) -> None:
        keep: bool = call.request
        result = context.folder
        usual = Settings.of(context.case).baseline_folder(result)
        source = usual.with_name("source")
        if usual != result:
            # No check may find an old result there. Another variant may be removing it too.
            with contextlib.suppress(OSError):
                remove(usual)
        elif not keep:
            remove(result)

        def copy(original: str, target: str) -> None:
            _copy_over(original, target)
            note_copy(target, "source/", context)

        try:
            if source.is_dir():
                shutil.copytree(source, result, copy_function=copy, dirs_exist_ok=True)
        except shutil.Error as error:
            raise SymtestError(f"cannot copy source/: {error.args[0][0][2]}") from None
        result.mkdir(exist_ok=True)
        result.chmod(result.stat().st_mode | 0o700)


def _copy_over(source: str, target: str) -> None:
    Path(target).unlink(missing_ok=True)  # It may be read-only, or a link to somewhere else.
    shutil.copy2(source, target)


class BeginStep(Action):
    def run(self, context: Context, call: Call) -> None:
        transcript: _transcripts.OfStep = call.request
        _transcripts.path_of(transcript.step, context)
        Variables.of(context).publish()


class BeginAction(Action):
    def run(self, context: Context, call: Call) -> None:
        _earlier_outputs(context)[:] = context.outputs


class EndAction(Action):
    """What an action printed goes into the transcript, and what it set into the variables."""

    def run(self, context: Context, call: Call) -> None:
        transcript: _transcripts.OfStep = call.request
        path = _transcripts.path_of(transcript.step, context)
        exact = _transcripts.is_exact(context)
        for output in context.outputs[len(_earlier_outputs(context)) :]:
            for stream in (output.stdout, output.stderr):
                lines = stream.read_bytes().splitlines()
                texts = (_transcripts.decoded(line, exact=exact) for line in lines)
                _transcripts.append(path, texts, context)
        Variables.of(context).publish()


def _earlier_outputs(context: Context) -> list[Output]:
    return context.state(__name__, list)
