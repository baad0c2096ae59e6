"""What holds for every test that checks files, whatever its format."""

from symtest import Case, Context, Session, hookimpl

from ._files import Files, outputs
from .sharing import taking_turns


@hookimpl(trylast=True)
def symtest_plan(session: Session, cases: list[Case]) -> None:
    files = [*map(Files.of, cases)] if cases[1:] else []
    if any(each.actual or each.expected for each in files):
        from .watching import noting_the_start

        cases[:] = map(noting_the_start, cases, files)
    if files:
        cases[:] = taking_turns(cases, files, updating=session.accepts_baselines)


@hookimpl
def symtest_begin(context: Context) -> None:
    files = Files.of(context.case)
    if written := [*outputs(context.case), *files.actual]:
        from ._turns import hold

        hold(written, context)
    if files.actual or files.expected:
        from .watching import Watch

        Watch.start(files, context)
