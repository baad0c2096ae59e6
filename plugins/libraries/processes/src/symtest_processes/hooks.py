from symtest import Session, hookimpl
from symtest_flags import Facts

from ._pool import warm_up


@hookimpl(tryfirst=True)
def symtest_configure(session: Session) -> None:
    # The first keeper starts up while the suite loads.
    if not Facts.of(session).only_loads:
        warm_up(session)
