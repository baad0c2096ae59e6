"""What holds for every test that checks files, whatever its format.

Every command imports this module, so the rest of the package is imported only where it is needed.
"""

from dataclasses import replace

from symtest import Case, Context, Session, hookimpl
from symtest_flags import Settings


@hookimpl(trylast=True)
def symtest_plan(session: Session, cases: list[Case]) -> None:
    # The first keeper is still starting, so importing these now delays nothing.
    from . import checking, simple_checks  # noqa: F401

    if not cases[1:]:
        return
    from ._files import Files
    from .sharing import taking_turns

    files = [*map(Files.of, cases)]
    cases[:] = taking_turns(cases, files, updating=session.accepts_baselines)
    if any(each.actual or each.expected for each in files):
        from .watching import noting_the_start

        cases[:] = (
            noting_the_start(case, its, updating=session.accepts_baselines)
            for case, its in zip(cases, files, strict=True)
        )


@hookimpl
def symtest_begin(context: Context) -> None:
    from ._files import Files, outputs

    files = Files.of(case := context.case)
    if written := [*outputs(case), *files.actual]:
        from ._turns import hold

        hold(written, context)
    if Settings.of(case).isolated_from and any(step.retries for step in case.steps):
        # The folder is fresh for the first attempt alone.
        files = Files.of(replace(case, folder=str(context.folder)))
    if files.actual or files.expected:
        from .watching import Watch

        Watch.start(files, context)
