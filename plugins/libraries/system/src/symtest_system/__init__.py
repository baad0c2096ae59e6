"""What symtest does in one way on Windows, and in another on Linux and macOS.

`posix` and `windows` have the same modules, with the same names in them. Callers import those
modules from here, and the type checker holds each caller against both. Every run imports these
three; `pipes` and `shells` are modules of their own.
"""

import sys

from symtest import SymtestError

if sys.platform == "win32":
    from .windows import files, keepers, programs
else:
    from .posix import files, keepers, programs

__all__ = ["files", "keepers", "need_linux", "programs"]


def need_linux(what: str) -> None:
    """For what Windows cannot do at all. On other systems it may work, though it is not tested."""
    if sys.platform == "win32":
        raise SymtestError(f"{what} needs Linux")
