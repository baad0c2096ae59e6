"""The keeper's pseudo-terminals. It imports this module only for a command that needs one."""

import fcntl
import os
import select
import signal
import sys
import termios

_UTF8_INPUT = 0x4000
"""IUTF8, which `termios` names only from Python 3.13. Backspace then erases a whole character."""
_MOST_AT_ONCE = 1 << 18
"""More than a terminal can hold, so one `read` gets all that an ended command wrote."""
_RESET = ("INT", "QUIT", "PIPE", "XFSZ", "HUP", "TERM", "TSTP", "TTIN", "TTOU")


class Terminal:
    """The keeper holds both sides, so a command may close the terminal and open it again."""

    def __init__(self, columns: int, rows: int) -> None:
        self.outside, self.inside = os.openpty()
        os.set_blocking(self.outside, False)
        termios.tcsetwinsize(self.inside, (rows, columns))
        if sys.platform in ("linux", "darwin"):
            modes = termios.tcgetattr(self.inside)
            modes[0] |= _UTF8_INPUT
            termios.tcsetattr(self.inside, termios.TCSANOW, modes)

    def spawn(self, program: str, argv: list[str], env: dict[str, str]) -> int:
        """`posix_spawn` cannot give a session its controlling terminal everywhere."""
        if any("\0" in text for text in (program, *argv, *env, *env.values())):
            raise ValueError("embedded null byte")
        complaints, complain = os.pipe()
        with open(complaints, "rb") as complaint:
            try:
                if not (pid := os.fork()):
                    self._become(program, argv, env, complain)
            finally:
                os.close(complain)
            if not (said := complaint.read()):
                return pid
        os.waitpid(pid, 0)
        raise OSError(int(said), os.strerror(int(said)), program)

    def _become(self, program: str, argv: list[str], env: dict[str, str], complain: int) -> None:
        try:
            for name in _RESET:
                signal.signal(signal.Signals[f"SIG{name}"], signal.SIG_DFL)
            os.setsid()
            fcntl.ioctl(self.inside, termios.TIOCSCTTY, 0)
            for standard in range(3):
                os.dup2(self.inside, standard)
            os.execve(program, argv, env)
        except (OSError, ValueError) as error:
            os.write(complain, b"%d" % getattr(error, "errno", 22))
        finally:
            os._exit(127)

    def read(self) -> bytes:
        """All that is there, which a terminal hands out a page at a time."""
        data = bytearray()
        try:
            while len(data) < _MOST_AT_ONCE and (more := os.read(self.outside, _MOST_AT_ONCE)):
                data += more
        except BlockingIOError:
            if not data:
                raise
        except OSError:
            pass  # It was hung up, which is its end of file.
        return bytes(data)

    def has_unread_input(self) -> bool:
        return bool(select.select([self.inside], [], [], 0)[0])

    def modes(self) -> tuple[bool, bool]:
        """Whether it echoes, and whether it hands over whole lines."""
        try:
            flags = termios.tcgetattr(self.inside)[3]
        except termios.error:
            return False, False
        return bool(flags & termios.ECHO), bool(flags & termios.ICANON)
