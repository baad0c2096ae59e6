import sys

from symtest import Problem, Session, hookimpl
from symtest_explain import inert, printable
from symtest_flags import Flags
from symtest_secrets import shown


@hookimpl
def symtest_warning(session: Session, warning: Problem) -> None:
    if not Flags.of(session).quiet:
        print(inert(f"warning: {printable(str(shown(warning, session)))}"), file=sys.stderr)
