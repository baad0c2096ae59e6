"""Both types run `INTERPRETER SCRIPT ARGS... BASELINE ACTUAL`, with no shell."""

from __future__ import annotations

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symtest import (
    NOTHING,
    Comparator,
    Comparison,
    Context,
    Difference,
    Failed,
    Output,
    SymtestError,
)
from symtest_explain import Evidence
from symtest_flags import Settings
from symtest_processes import Launch, run

from ._channels import ChannelOptions


@dataclass(frozen=True, kw_only=True)
class _Runs(Comparator):
    needs_files = False

    script: str
    cwd: str | None = None
    args: tuple[str, ...] = ()
    interpreter: str | None = None
    timeout: float | None = 3600
    verbose: bool = False

    def run(self, baseline: Path, actual: Path, context: Context) -> Output:
        suite_folder = Settings.of(context.case).baseline_folder(context.folder)
        if not (script := suite_folder / self.script).is_file():
            raise SymtestError(f"script {self.script} does not exist")
        if not script.stat().st_size:
            raise SymtestError(f"script {self.script} is empty, so it compares nothing")
        files = [str(path) for path in (baseline, actual) if path is not NOTHING]
        argv = [self.interpreter or sys.executable, str(script), *self.args, *files]
        # The script's output must not become the one that later checks see.
        known = len(context.outputs)
        try:
            return run(context, Launch(argv, context.folder / (self.cwd or "")), self.timeout)
        except Failed as failed:
            raise SymtestError(f"script {self.script}: {failed}") from None
        finally:
            del context.outputs[known:]


def _printed(output: Output) -> str:
    shown = output.excerpt()
    return shown.stdout + shown.stderr


@dataclass(frozen=True, kw_only=True)
class Script(_Runs):
    pass_exit_code: int = 0
    pass_pattern: str | None = None
    fail_pattern: str | None = None

    def __post_init__(self) -> None:
        for pattern in filter(None, (self.pass_pattern, self.fail_pattern)):
            try:
                re.compile(pattern)
            except re.error as error:
                raise SymtestError(f"invalid regex {pattern!r}: {error}") from None

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        output = self.run(baseline, actual, context)
        patterned = self.pass_pattern or self.fail_pattern
        text = output.stdout.read_text("utf-8", "replace") if patterned else ""
        found = []
        if output.exit_code != self.pass_exit_code:
            found.append(
                Difference("exit code", self.pass_exit_code, output.exit_code, "exit_code_mismatch")
            )
        elif output.exit_code and "Traceback (most recent call last)" in output.excerpt().stderr:
            context.warn(
                f"script {self.script} crashed, with the exit code that means a pass;"
                " have it exit by itself, best with 0"
            )
        if self.fail_pattern and (match := re.search(self.fail_pattern, text)):
            found.append(Difference("stdout", None, match[0], "fail_pattern_match"))
        if self.pass_pattern and not re.search(self.pass_pattern, text):
            found.append(Difference("stdout", self.pass_pattern, None, "pass_pattern_missing"))
        return Evidence(command_output=_printed(output)).onto(Comparison(tuple(found)))


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = {}
    for name, value in pairs:
        if name in members:
            raise ValueError(f"{name!r} is given twice, and one would go unchecked")
        members[name] = value
    return members


@dataclass(frozen=True, kw_only=True)
class ScriptExtract(ChannelOptions, _Runs):
    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        output = self.run(baseline, actual, context)
        if output.exit_code:
            raise SymtestError(
                f"script {self.script} exited {output.exit_code}\n{_printed(output)[-2000:]}"
            )
        try:
            printed = json.loads(output.stdout.read_bytes(), object_pairs_hook=_members)
            channels = dict(printed["channels"])
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise SymtestError(
                f'script {self.script} must print {{"channels": {{...}}}}: {error}'
            ) from None
        found = self.judge(channels, context)
        return Evidence(command_output=_printed(output)).onto(found)
