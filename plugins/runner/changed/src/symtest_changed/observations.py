"""A test's inputs, each as it was when the test began."""

import os
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, NamedTuple

from symtest_documents import display

from .states import ABSENT, UNKNOWN, Input, States

if TYPE_CHECKING:
    from ._footprint import Footprint, Look
    from ._sockets import Address


class Observation(NamedTuple):
    inputs: Mapping[Input, str] = {}
    outputs: Mapping[Input, str] = {}
    doubt: str | None = None
    """Why the test must run next time, whatever its inputs."""
    may_alter_fixtures: bool = False
    """It talked to a fixture of the whole run, or wrote in its folder."""

    def joined(self, other: "Observation") -> "Observation":
        """A path that the two saw in different states has changed in between."""
        inputs = {**other.inputs, **self.inputs}
        inputs |= {what: UNKNOWN for what, state in other.inputs.items() if inputs[what] != state}
        outputs = {**other.outputs, **self.outputs}
        return self._replace(inputs=inputs, outputs=outputs, doubt=self.doubt or other.doubt)


class Start(NamedTuple):
    time_ns: int
    states: Mapping[Input, str] = {}
    """Of what the test is likely to look at. A trace is read only after it has changed them."""


def observe(
    footprint: "Footprint", start: Start, states: States, own_sockets: Collection["Address"] = ()
) -> Observation:
    inputs = {
        what: _state_at_the_start(what, look, footprint, start, states)
        for what, look in footprint.looks.items()
        if not _is_only_a_guard(what, look, footprint)
    }
    outputs = [Input(path, "output") for path in footprint.written]
    doubt = footprint.doubt
    if strangers := footprint.reached - footprint.bound - {*own_sockets}:
        doubt = doubt or f"it reached {min(strangers)}, which is not one of its fixtures"
    for what, state in inputs.items():
        if state.endswith("special") and footprint.looks[what].seen == "read":
            doubt = doubt or f"it read {display(what.path)}, which is a pipe or a device"
    # Each run leaves a file that it adds to in another state.
    left = {w: UNKNOWN if w.path in footprint.appended else states.now(w) for w in outputs}
    return Observation(inputs, left, doubt)


def _is_only_a_guard(what: Input, look: "Look", footprint: "Footprint") -> bool:
    """symtest looks for an old result before the test writes a new one."""
    if not look.is_the_workers or what.kind == "place":
        return look.is_the_workers and footprint.is_own(os.path.dirname(what.path))
    if look.seen == "missed":
        return what.path in footprint.written or footprint.is_own(what.path)
    is_cleared = footprint.is_own(os.path.dirname(what.path))
    return is_cleared or (what.kind == "listing" and footprint.is_own(what.path))


def _state_at_the_start(
    what: Input, look: "Look", footprint: "Footprint", start: Start, states: States
) -> str:
    if look.seen == "missed":
        return ABSENT
    state = states.now(what)
    if what.kind == "place":
        return state
    is_written = what.path in footprint.written
    if state == ABSENT:
        return start.states.get(what, UNKNOWN) if is_written else UNKNOWN
    if not _has_changed_since(what, start.time_ns, footprint.hard_linked):
        return state
    if is_written and look.seen == "found":
        return state  # Only its being there can have mattered.
    if is_written or what.kind == "listing":
        return start.states.get(what, UNKNOWN)
    return state if state.startswith("folder") else UNKNOWN


def _has_changed_since(what: Input, time_ns: int, hard_linked: Collection[str]) -> bool:
    try:
        own, target = os.lstat(what.path), os.stat(what.path, follow_symlinks=what.kind != "link")
    except OSError:
        return False  # Its state is that same error.
    if hard_linked and any(
        each in hard_linked for each in (what.path, os.path.realpath(what.path))
    ):
        return target.st_mtime_ns >= time_ns  # A new hard link changes the ctime.
    return max(own.st_ctime_ns, target.st_ctime_ns) >= time_ns
