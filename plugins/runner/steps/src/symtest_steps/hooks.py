"""What holds for every test that checks files, whatever its format."""

from symtest import Case, Context, Session, hookimpl

from ._files import Files, outputs
from .sharing import taking_turns


@hookimpl(trylast=True)
def symtest_plan(session: Session, cases: list[Case]) -> None:
    if not cases[1:]:
        return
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
    files = Files.of(context.case)
    if written := [*outputs(context.case), *files.actual]:
        from ._turns import hold

        hold(written, context)
    if files.actual or files.expected:
        from .watching import Watch

        Watch.start(files, context)
