"""One shell that runs all of a test's commands, and what each of them printed.

The shell reads a script from a file, so no command can eat it. A line before each command prints a
marker with that command's number and the exit code of the one before, and a last one ends the
script. Line numbers in the shell's own messages are thus the same as under cram.
"""

import os
import re
import shlex
import threading
import time
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from symtest import NOTHING, Context
from symtest_processes import Launch, start
from symtest_steps.running import environment_of

from ._model import Given, Script
from ._page import encode

_LONGEST_MARKER = 80


class ShellSession:
    def __init__(self, script: Script, context: Context) -> None:
        self.parts = script.parts
        self.files: dict[int, Path] = {}
        """What each part printed, if it printed anything."""
        self.codes: dict[int, int] = {}
        """Of the parts that ended."""
        self.latest = -1
        """The part that began last. After the last one, it is their number."""
        self.garbled: set[int] = set()
        """The parts that took the marker below them for text of their own."""
        self.exit_code: int | None = None
        """Of the shell; None if a command took too long."""
        self._shell, self._context = script.shell, context
        self._salt = f"symtest-{os.urandom(8).hex()}"
        self._marker = re.compile(rf"{self._salt} (\d+) (\d+)\n".encode())
        self._script = context.new_path(".sh")
        self._began = 0.0
        self._held = b""
        self._lock = threading.Lock()
        self._is_listening = True

    def run(self, timeout: float) -> None:
        """The timeout is for each command."""
        self._script.write_bytes(encode("".join(f"{line}\n" for line in self._lines())))
        stdin = None if self._shell.stdin_is_a_pipe else NOTHING
        argv = (*self._shell.argv, str(self._script))
        launch = Launch(argv, None, environment_of(self._context), None, stdin, one_stream=True)
        self._began = time.monotonic()
        process = start(self._context, launch, on_output=self._hear)
        if stdin is None:
            process.write(None)
        try:
            while (left := self._began + timeout - time.monotonic()) > 0:
                if process.wait(left):
                    self.exit_code = process.exit_code
                    return
        finally:
            # What a trap prints as the shell is ended must not pass for the command's output.
            with self._lock:
                self._is_listening = False
                self._keep(self._held)
            if self.exit_code is None:
                process.end()

    def _lines(self) -> Iterator[str]:
        for index, part in enumerate(self.parts):
            is_asked = self._shell.keeps_exit_code and isinstance(part, str) and "$?" in part
            yield self._mark(index, keep_code=is_asked)
            yield self._copying(part) if isinstance(part, Given) else part
        yield self._mark(len(self.parts), keep_code=False)

    def _mark(self, index: int, *, keep_code: bool) -> str:
        """`set -x` does not show it, and `set -e` does not mind a code that it keeps."""
        if keep_code:
            show = f'(code=$?; \\command echo "{self._salt} {index} $code"; exit "$code") && :'
        else:
            show = f'\\command echo "{self._salt} {index} $?"'
        return f"{{ {show}; }} 2>/dev/null"

    def _copying(self, given: Given) -> str:
        (source := self._context.new_path()).write_bytes(given.content)
        target = PurePosixPath(given.name)
        folder, kept, name = map(shlex.quote, (f"./{target.parent}", str(source), f"./{target}"))
        return f"\\command -p mkdir -p {folder} && \\command -p cat {kept} >|{name}"

    def _hear(self, _stream: int, data: bytes, arrival: float) -> None:
        with self._lock:
            if not self._is_listening:
                return
            # The shell names the script in its messages, where a typed command would show `sh`.
            path = os.fsencode(self._script)
            data = (self._held + data).replace(path, os.fsencode(self._shell.argv[0]))
            position = 0
            for marker in self._marker.finditer(data):
                self._keep(data[position : marker.start()])
                self._begin(int(marker[1]), int(marker[2]), arrival)
                position = marker.end()
            # The start of a marker or of the path may be all that has come so far.
            sure = max(position, data.rfind(b"\n") + 1, len(data) - _LONGEST_MARKER - len(path))
            self._keep(data[position:sure])
            self._held = data[sure:]

    def _begin(self, index: int, code_above: int, arrival: float) -> None:
        # A loop may span several commands. Then it gets no more time, and a failure counts.
        self.codes[self.latest] = self.codes.get(self.latest) or code_above
        if index not in self.codes:
            self._began = arrival
        self.latest = index

    def _keep(self, data: bytes) -> None:
        """What comes before the first command, or after the last, counts as theirs."""
        if not data:
            return
        index = min(max(self.latest, 0), len(self.parts) - 1)
        if self._salt.encode() in data:
            self.garbled.add(index)
        if index not in self.files:
            self.files[index] = self._context.new_path()
        with open(self.files[index], "ab") as file:
            file.write(data)
