"""Named pipes, which a command opens by their paths."""

import sys

if sys.platform == "win32":
    from .windows.pipes import Drain, Feed, is_readable
else:
    from .posix.pipes import Drain, Feed, is_readable

__all__ = ["Drain", "Feed", "is_readable"]
