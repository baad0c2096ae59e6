"""The user's shell, and the POSIX shell that some formats are written for."""

import sys

if sys.platform == "win32":
    from .windows.shells import command_line, posix_shell
else:
    from .posix.shells import command_line, posix_shell

__all__ = ["command_line", "plain_command_line", "posix_shell"]


def plain_command_line(*words: str) -> str:
    """The same for words with no variable in them."""
    return command_line([[("text", word)] for word in words])
