"""A plan, put into the case that a loader has made."""

from dataclasses import replace
from typing import Any

from symtest import Call, Case, Step, Suite
from symtest_flags import Variant
from symtest_steps import Outputs

from ._plan import Inputs, Plan, Start


def applied(plan: Plan, case: Case, suite: Suite, name: str) -> Case:
    settings, traits = plan.settings, case.traits
    changes: dict[str, Any] = {}
    if plan.isolate and case.folder:
        settings = settings._replace(isolated_from=case.folder)
        traits = tuple(each for each in traits if not isinstance(each, Outputs))
        changes["folder"] = None
    if plan.label:
        label = f"[{plan.label}]"
        traits = (*traits, Variant(name, name if case.id == case.name else case.id, label))
        changes |= {"name": case.name + label, "id": case.id + label, "whole_source": False}
    if plan.environment:
        changes["environment"] = {**plan.environment, **case.environment}
    if plan.default_environment:
        changes["default_environment"] = {**plan.default_environment, **case.default_environment}
    if plan.needs:
        changes["needs"] = plan.needs._replace(depends_on=case.needs.depends_on)
    if plan.expected_failure is not None:
        reason = case.expected_failure or ""
        changes["expected_failure"] = reason if plan.expected_failure else None
    prepare, steps = _with_calls(plan, case, suite)
    traits = (settings, Start(plan.skips, plan.offers_work, plan.retries), *traits)
    return replace(case, prepare=prepare, steps=steps, traits=traits, **changes)


def _with_calls(plan: Plan, case: Case, suite: Suite) -> tuple[tuple[Call, ...], tuple[Step, ...]]:
    prepare, steps = case.prepare, case.steps
    late: list[Call] = []
    if plan.settings.strict:
        from ._strictness import made_strict

        steps = made_strict(steps, suite.session)
    if plan.inputs and _has_a_fresh_folder(plan, case, suite):
        from ._inputs import check_inputs

        early, of_fixtures = _apart(plan.inputs)
        if not case.needs.depends_on:  # Else another test may be what makes them.
            check_inputs(early)
        prepare += _copying(early)
        late += _copying(of_fixtures)
    if of_fixtures_too := tuple(folder for folder in plan.settings.path if "${" in folder):
        late.append(Call("settings.path", case.location, of_fixtures_too))
    if late and (first := next((step for step in steps if step.skip is None), None)):
        opening = replace(first, calls=(*late, *first.calls))
        steps = tuple(opening if step is first else step for step in steps)
    if late or plan.settings.hermetic:
        # What a step left in its fresh HOME would be gone in a later run.
        steps = tuple(replace(step, resumable=False) if step.resumable else step for step in steps)
    return prepare, steps


def _has_a_fresh_folder(plan: Plan, case: Case, suite: Suite) -> bool:
    outputs = case.trait(Outputs)
    if plan.isolate or not case.folder or (outputs and case.folder in outputs.listed_at):
        return True
    place = plan.inputs and plan.inputs.place
    suite.warn("'inputs' has no effect without `isolate: true`", place)
    return False


def _apart(inputs: Inputs) -> tuple[Inputs, Inputs]:
    """Those that are there from the start, and those that a fixture makes."""
    late = tuple(pattern for pattern in inputs.patterns if "${" in pattern)
    early = tuple(pattern for pattern in inputs.patterns if pattern not in late)
    return inputs._replace(patterns=early), inputs._replace(patterns=late)


def _copying(inputs: Inputs) -> tuple[Call, ...]:
    call = Call("settings.inputs", inputs.place, inputs.patterns, request=inputs)
    return (call,) if inputs.patterns else ()
