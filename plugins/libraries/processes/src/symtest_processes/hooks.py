from symtest import Session, hookimpl

from ._pool import Pool


@hookimpl(tryfirst=True)
def symtest_configure(session: Session) -> None:
    # The first keeper starts up while the suite loads.
    pool = Pool.of(session)
    pool.release(pool.lease())
