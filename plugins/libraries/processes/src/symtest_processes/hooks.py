from symtest import Session, hookimpl

from ._pool import warm_up


@hookimpl(tryfirst=True)
def symtest_configure(session: Session) -> None:
    # The first keeper starts up while the suite loads.
    warm_up(session)
