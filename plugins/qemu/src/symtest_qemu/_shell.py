"""Commands in the guest, which needs only a POSIX shell, setsid and cat.

A loop in the guest passes each line on to an inner shell, except `stop` and `leave`, on which it
acts itself. So a command can be stopped through the channel that started it. Output is kept in
files and then sent between markers, which keeps it exact and apart from that of later commands.
"""

from __future__ import annotations

import contextlib
import re
import secrets
import time
from collections.abc import Iterable
from typing import NamedTuple

from symtest import SymtestError

from ._stream import Stream

MAX_COMMAND_BYTES = 60_000
_KEPT_BYTES = 65_536
_STOP_SECONDS = 10
_TRANSFER_SECONDS = 600
_LOOP = (
    "for d in /dev/shm /run /tmp; do [ -w $d ] && break; done; d=$d/.symtest; mkdir -p $d; "
    "{ echo echo lo''oping; while IFS= read -r l; do case $l in "
    "symtest:stop) read p <$d/pid; kill -9 -$p;; symtest:leave) break;; "
    "*) printf '%s\\n' \"$l\";; esac; done; } 2>/dev/null | sh -s $d 2>/dev/null"
)
_FUNCTIONS = r"""d=$1
run() {
  s=lost; true >$d/$1.1 && true >$d/$1.2 &&
    { (exec setsid sh -c "echo \$\$ >$d/pid
$2" </dev/null >$d/$1.1 2>$d/$1.2); s=$?; }
  show $1
}
show() {
  printf '<%s>%s\n' $1 $s
  for f in $d/$1.1 $d/$1.2; do
    if [ ! -s $f ]; then n=0
    elif [ "$count" ]; then cp $f $d/copy; n=$(wc -c <$d/copy); cat $d/copy
    else n=; cat $f || n=-1; fi
    printf '<%s>%s\n' $1 "$n"
  done
}
"""
_PROMPT = re.compile(rb"[#$] (\x1b\[[0-9;?]*[a-zA-Z])*$")


class Completed(NamedTuple):
    """A guest command's result. `exit_code` is None if it was stopped for taking too long."""

    exit_code: int | None
    stdout: bytes
    stderr: bytes


def quoted(argv: Iterable[str]) -> str:
    """Every word in quotes, so that none is taken for an assignment or a keyword."""
    return " ".join("'{}'".format(word.replace("'", "'\\''")) for word in argv)


class Shell:
    def __init__(self, stream: Stream, *, console: bool) -> None:
        self._stream = stream
        self._console = console
        self._litter = ""

    def open(self, user: str, password: str, deadline: float) -> None:
        """Wait for a booting guest, and set its side up."""
        if self._console:
            self._log_in(user, password, deadline)
            self._stream.send(f"dmesg -n 1; stty raw -echo; {_LOOP}; stty sane; echo lea''ving\n")
        else:
            while not self._answers(deadline):
                pass
            self._stream.send(f"{_LOOP}\n")
        self._stream.until(b"looping\n", deadline)
        # Anything in the guest may write on the console, so lengths are checked there.
        self._stream.send(f"count={'yes' * self._console}\n{_FUNCTIONS}")

    def set_clock(self) -> None:
        """It does not wait: the next command queues behind it."""
        self._stream.send(f"date -s @{time.time():.0f} >/dev/null\n")

    def leave(self) -> None:
        """Hand the console back to a person."""
        if self._console:
            self._stream.send("symtest:leave\n")
            with contextlib.suppress(TimeoutError, EOFError):
                self._stream.until(b"leaving", time.monotonic() + _STOP_SECONDS)

    def run(self, script: str, seconds: float) -> Completed:
        if "\0" in script or len(script.encode(errors="surrogateescape")) > MAX_COMMAND_BYTES:
            raise SymtestError(
                f"a guest command has at most {MAX_COMMAND_BYTES:,} bytes, and no NUL"
            )
        token = secrets.token_hex(6)
        marker = f"<{token}>".encode()
        word = quoted([script]).replace("\nsymtest:", "\n''symtest:")
        self._stream.send(f"{self._litter}run {token} {word}\n")
        self._litter = ""
        stopped = False
        try:
            self._stream.until(marker, time.monotonic() + seconds)
        except TimeoutError:
            stopped = True
            self._stop(marker)
        for _ in range(3):
            if done := self._report(marker):
                if len(done.stdout) + len(done.stderr) > _KEPT_BYTES:
                    self._litter = f"rm $d/{token}.*; "
                return done._replace(exit_code=None) if stopped else done
            self._stream.send(f"show {token}\n")
            self._stream.until(marker, time.monotonic() + _STOP_SECONDS)
        raise SymtestError("the output arrived damaged; is something writing on the console?")

    def _stop(self, marker: bytes) -> None:
        # The first try may come before the command has noted its process id.
        for _ in range(_STOP_SECONDS):
            self._stream.send("symtest:stop\n")
            with contextlib.suppress(TimeoutError):
                self._stream.until(marker, time.monotonic() + 1)
                return
        raise TimeoutError

    def _report(self, marker: bytes) -> Completed | None:
        deadline = time.monotonic() + _TRANSFER_SECONDS
        until = self._stream.until
        status = until(b"\n", deadline)
        if status == b"lost":
            raise SymtestError("the guest has no room for the command's output")
        streams = [(until(marker, deadline), until(b"\n", deadline).strip()) for _ in range(2)]
        whole = all(size in (b"", b"%d" % len(data)) for data, size in streams)
        if not whole or not status.isdigit():
            return None
        return Completed(int(status), streams[0][0], streams[1][0])

    def _answers(self, deadline: float) -> bool:
        self._stream.send("echo aw''ake\n")
        try:
            self._stream.until(b"awake", min(time.monotonic() + 1, deadline))
        except TimeoutError:
            if time.monotonic() >= deadline:
                raise
            return False
        return True

    def _log_in(self, user: str, password: str, deadline: float) -> None:
        while b"awake" not in (text := self._stream.until_quiet(deadline)):
            if _PROMPT.search(text[-100:]):
                self._stream.send("echo aw''ake\n")
            elif re.search(rb"(?i)(?<!last )login: ", text):
                self._stream.send(f"{user}\n")
            elif re.search(rb"(?i)password: ?$", text):
                self._stream.send(f"{password}\n")
            elif re.search(rb"(?i)press enter to activate", text):
                self._stream.send("\n")
