"""One archive as a case, or as one for each of its variants."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from symtest import Call, Case, Context, FixtureSpec, Location, Step, Suite, SymtestError
from symtest_baselines import Embedded
from symtest_comparing import Chain, FilterSearch
from symtest_documents import Table, display
from symtest_flags import Overrides
from symtest_project import FixtureSettings, find_project
from symtest_settings import Plan, Spec

from ._draft import Draft
from ._hiding import Uses, only_baselines
from ._parser import EARLY_WORDS, parse_line
from ._settings import Settings, read_settings, with_embedded
from ._source import Source
from .archive import SETTINGS_FILES
from .words import first_word


class _Parsed(NamedTuple):
    draft: Draft
    steps: tuple[Step, ...]
    fixtures: tuple[FixtureSpec, ...]
    uses: Uses | None


def load_script(path: Path, name: str, suite: Suite) -> list[Case]:
    session, place = suite.session, Location(display(path))
    script = _Script(path, suite)
    plans = Spec(path.parent, path.parent, suite).plans(script.own)
    parses = script.parse_all(plans)
    project, settings = script.settings.project, script.settings
    embedded = Embedded(script.source.sections)
    hiding = embedded
    if uses := {each.uses for each in parses if each.uses}:
        hiding = embedded._replace(hidden=only_baselines(embedded.files, uses))
    traits = (
        Overrides.of(session),
        FixtureSettings(settings.for_services),
        FilterSearch((str(path.parent), str(project.root), str(session.workspace))),
    )
    prepare, own_id = (Call("txtar.extract", place),), session.relative(path)
    cases = []
    for plan, parsed in zip(plans, parses, strict=False):
        case = Case(
            name,
            place,
            parsed.steps,
            id=own_id,
            source=str(path),
            whole_source=True,
            format="txtar",
            description=script.source.description,
            tags=tuple(parsed.draft.tags),
            prepare=prepare,
            fixtures=parsed.fixtures,
            constants={**project.constants, **plan.variables},
            traits=(hiding if parsed.uses else embedded, *traits, *parsed.draft.choices),
        )
        if parsed.draft.named_filters:
            _check_filters(parsed.draft, case, suite)
        cases.append(plan.apply(case, suite))
    return cases


class _Script:
    def __init__(self, path: Path, suite: Suite) -> None:
        self._suite, self._file = suite, display(path)
        session = suite.session
        project = find_project(session, path.parent)
        self.settings = session.shared((__name__, project.root), lambda: read_settings(project))
        actions = session.shared((__name__, project.root, "actions"), lambda: _actions(suite))
        taken = {*EARLY_WORDS} & {*self.settings.commands, *actions}
        self.source = Source(path, project.constants, suite, includes="include" not in taken)
        for section in filter(None, map(self.source.sections.get, SETTINGS_FILES)):
            try:
                self.settings = with_embedded(self.settings, section, suite)
            except SymtestError as error:
                suite.errors += error.problems
        self.own: Table | None = None
        self._lines = self.source.lines
        others = [line for line in self._lines if first_word(line.text)[0] != "with"]
        if len(others) < len(self._lines) and "with" not in taken:
            from ._with_lines import settings_in

            self.own, self._lines = settings_in(self._lines), others

    def parse_all(self, plans: Sequence[Plan]) -> list[_Parsed]:
        """Variants share a parse if it read no variable in which they differ."""
        parses = [first := self._parse(plans[0])]
        read = first.draft.sampled & plans[0].variables.keys()

        def key(plan: Plan) -> object:
            return plan.timeout, plan.settings.strict, *map(plan.variables.get, read)

        known = {key(plans[0]): first}
        for plan in plans[1:]:
            if self._suite.errors:
                break  # The other variants would only repeat them.
            if key(plan) not in known:
                known[key(plan)] = self._parse(plan)
            parses.append(known[key(plan)])
        return parses

    def _parse(self, plan: Plan) -> _Parsed:
        draft = Draft(self._settings_for(plan), self.source.sections, self._suite)
        draft.of_variant = plan.variables.keys()
        for line in self._lines:
            parse_line(draft, line.text, line.place)
        if not (calls := tuple(draft.calls())) and not self._suite.errors:
            self._suite.error("the script has no step", Location(self._file, 1))
        uses = Uses.of(draft) if plan.settings.strict and draft.sections else None
        fixtures = self.settings.project.fixtures(draft.fixtures, Location(self._file))
        return _Parsed(draft, (Step("script", calls),), fixtures, uses)

    def _settings_for(self, plan: Plan) -> Settings:
        """The script's own timeout wins, then the one for scripts, then the one for all tests."""
        settings = self.settings
        if plan.timeout and ("timeout" in (self.own or ()) or not settings.sets_timeout):
            settings = replace(settings, timeout=plan.timeout, sets_timeout=True)
        if plan.variables:
            constants = {**settings.project.constants, **plan.variables}
            settings = replace(settings, project=replace(settings.project, constants=constants))
        return settings


def _actions(suite: Suite) -> set[str]:
    return {*EARLY_WORDS}.intersection(suite.session.plugins.names("action"))


def _check_filters(draft: Draft, case: Case, suite: Suite) -> None:
    for chain, place in draft.named_filters:
        try:
            with Context(suite.session, case) as context:
                Chain.parse(chain).check(context)
        except SymtestError as error:
            suite.error(str(error), place)
