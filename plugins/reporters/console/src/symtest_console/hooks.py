import sys

from symtest import Problem, Session, hookimpl
from symtest_explain import printable


@hookimpl
def symtest_warning(session: Session, warning: Problem) -> None:
    if not session.option("quiet"):
        print(f"warning: {printable(str(warning))}", file=sys.stderr)
