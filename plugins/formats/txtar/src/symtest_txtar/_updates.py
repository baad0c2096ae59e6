"""Proposing new text for an embedded file."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from symtest import Baseline, Failed, Failure, Proposal
from symtest_baselines import propose

from ._state import State
from .archive import Section, encode, holds_marker


def _wanted(state: State) -> dict[str, str | None]:
    """For each file that `equals` has used: the text proposed for it, or None if it matched."""
    return state.context.state(__name__, dict)


def note_match(name: str, state: State) -> None:
    _wanted(state).setdefault(os.path.normpath(name), None)


def for_text(name: str, text: str, state: State) -> list[Proposal]:
    """Raises Failed with the reason if the file is a baseline that cannot take this text."""
    context, name = state.context, os.path.normpath(name)
    if os.path.isabs(name):
        return [propose(context, Baseline(name), name, encode(f"{text}\n"))]
    if not (section := state.sections.get(name)):
        return []
    if _wanted(state).setdefault(name, text) != text:
        raise Failed(f"two checks want different text in {name}, so it cannot be updated")
    extracted = context.folder / name
    if extracted.read_bytes() != section.content:
        return []  # The script has changed it, so it is no longer the baseline.
    proposal = _into(section, data := section.holding(text), state)
    if context.session.accepts_baselines:
        extracted.write_bytes(section._replace(data=data).content)
    return [proposal]


def _into(section: Section, data: bytes, state: State) -> Proposal:
    if holds_marker(data):
        raise Failed(f"the text holds a marker line, so {section.name} cannot be updated")
    case = state.context.case
    # A marker on the last line may lack its line end.
    whole = data if section.marker.endswith(b"\n") else b"\n" + data
    proposal = propose(
        state.context, Baseline(case.source, section.span), f"{case.name}: {section.name}", whole
    )
    # The span is true only of the archive as it was loaded.
    return proposal._replace(digest=case.details["digest"])


def redirected(failure: Failure, state: State) -> Failure:
    """Another plugin's proposals for extracted files, aimed at the archive instead."""
    proposals = []
    for proposal in failure.proposals:
        path = Path(proposal.baseline.path)
        if not path.is_relative_to(state.context.folder):
            proposals.append(proposal)
            continue
        section = state.sections.get(str(path.relative_to(state.context.folder)))
        content = Path(proposal.content or "")
        data = content.read_bytes() if content.is_file() else b"?"
        if (
            not section
            or data[-1:] not in (b"", b"\n")
            or holds_marker(data)
            or path.read_bytes() != section.content
        ):
            note = "it cannot be updated: embed it as whole lines of text, or keep it under ${root}"
            return replace(failure, message=f"{failure.message}\n{note}", proposals=())
        proposals.append(_into(section, data, state))
    return replace(failure, proposals=tuple(proposals))
