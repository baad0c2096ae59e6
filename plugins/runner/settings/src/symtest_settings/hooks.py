"""Honouring a test's settings where it runs.

Every command imports this module, so the rest of the package is imported only where it is needed.
"""

import tempfile
from pathlib import Path

from symtest import Context, Result, Session, hookimpl
from symtest_flags import Flags, Settings
from symtest_system import files

from ._plan import Start


@hookimpl(tryfirst=True)
def symtest_begin(context: Context) -> None:
    if context.case.folder is None and Flags.of(context.session).keep_work:
        _keep_work(context)
    if start := context.case.trait(Start):
        _set_up(start, Settings.of(context.case), context)


def _keep_work(context: Context) -> None:
    home = context.session.environment.get("TMPDIR") or files.temporary_home()
    context.folder = Path(tempfile.mkdtemp(prefix="symtest-work-", dir=home)).resolve()

    def tell() -> None:
        context.warn(f"the working folder is kept: {context.folder}")

    # This comes after `strict` has looked at the warnings, since it is no doubt about the test.
    context.defer(tell)


def _set_up(start: Start, settings: Settings, context: Context) -> None:
    from ._surroundings import Surroundings

    Surroundings.of(context).set_up()
    for condition in start.skips:
        condition.skip_if_due(context)
    if settings.strict:
        from ._doubts import fail_on_warnings

        context.defer(lambda: fail_on_warnings(context))
    if settings.path:
        context.defer(Surroundings.of(context).warn_of_other_programs)


@hookimpl
def symtest_ended(session: Session, result: Result) -> Result | None:
    if not result.failures or not (start := result.case.trait(Start)) or not start.retries:
        return None
    from ._retrying import retried

    return retried(result, start, session)
