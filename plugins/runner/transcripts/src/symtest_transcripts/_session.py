"""One shell that runs all of a test's commands, and what each of them printed.

The shell reads a script from a file, so no command can eat it. A line before each command prints a
marker with that command's number and the exit code of the one before, and a last one ends the
script. Line numbers in the shell's own messages are thus the same as under cram.
"""

import contextlib
import os
import re
import shlex
import threading
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from symtest import Context, Failed, Session, Status
from symtest_processes import Launch, cannot_start, run
from symtest_steps.running import environment_of
from symtest_system import programs

from ._model import Given, Script
from ._page import encode

MAX_OUTPUT_MIB = 64
"""Of one command. Little more than this is kept."""
_MARKER = re.compile(rb"(symtest-[0-9a-f]{16}) (\d{1,9}) (\d{1,3})\n")
_LONGEST_MARKER = 80
_CHUNK = 1 << 20


def _script_folder(session: Session) -> Path:
    """One for each thread's tests, since making a folder takes longer than a command."""

    def make() -> Path:
        (folder := session.new_path()).mkdir()
        return folder

    return session.shared((__name__, threading.get_ident()), make)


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
        self._script = _script_folder(context.session) / os.path.basename(script.shell.argv[0])
        self._read_bytes = 0
        self._held = b""

    def run(self, timeout: float) -> None:
        """The timeout is for each command."""
        context = self._context
        if not programs.SHELL_IS_POSIX and not self._has_its_shell():
            cause = "this test needs a POSIX shell, such as the one of Git for Windows"
            raise cannot_start(self._shell.argv[0], cause)
        self._script.write_bytes(encode("".join(f"{line}\n" for line in self._lines())))
        argv = (*self._shell.argv, str(self._script))
        launch = Launch(
            argv,
            environment=environment_of(context),
            one_stream=True,
            piped=self._shell.stdin_is_a_pipe,
            awaits_streams=True,
        )
        known = len(context.outputs)
        try:
            whole = run(context, launch, timeout, has_advanced=self._read)
            self.exit_code = whole.exit_code
            self._read(whole.stdout)
        except Failed as failed:
            # What the shell went on to do while it was being ended is not read.
            if failed.failure.status is not Status.TIMEOUT:
                raise
        finally:
            del context.outputs[known:]
        self._keep(self._held)
        if self.exit_code is not None and self.latest == len(self.parts) - 1:
            self._refuse_an_open_here_document(launch, timeout)

    def _has_its_shell(self) -> bool:
        search_path = programs.value_of("PATH", self._context.environment)
        found = programs.find(self._shell.argv[0], search_path, self._context.folder)
        return bool(found and programs.is_executable(found))

    def _refuse_an_open_here_document(self, launch: Launch, timeout: float) -> None:
        """The last marker is missing. Only a here-document can make `)` no syntax error."""
        if isinstance(command := self.parts[-1], str) and "<<" in command:
            self._script.write_bytes(encode(f"{command}\n)\n"))
            parse = launch._replace(argv=(*self._shell.argv, "-n", str(self._script)))
            with Context(self._context.session) as apart:
                if run(apart, parse, timeout).exit_code == 0:
                    self.garbled.add(self.latest)

    def _lines(self) -> Iterator[str]:
        for index, part in enumerate(self.parts):
            is_asked = self._shell.keeps_exit_code and isinstance(part, str) and "$?" in part
            yield self._mark(index, keep_code=is_asked)
            yield self._copying(part) if isinstance(part, Given) else part
        yield self._mark(len(self.parts), keep_code=False)

    def _mark(self, index: int, *, keep_code: bool) -> str:
        """`set -x` does not show it, `$_` stays, and `set -e` does not mind a code that is kept."""
        show = f"\\command printf '{self._salt} {index} %s\\n%.0s'"
        if keep_code:
            line = f'(code=$?; {show} "$code"; exit "$code") && : "${{_-}}"'
        else:
            line = f'{show} "$?" "${{_-}}"'
        return f"{{ {line}; }} 2>/dev/null"

    def _copying(self, given: Given) -> str:
        (source := self._context.new_path()).write_bytes(given.content)
        target = PurePosixPath(given.name)
        folder, kept, name = map(shlex.quote, (f"./{target.parent}", str(source), f"./{target}"))
        return f"\\command -p mkdir -p {folder} && \\command -p cat {kept} >|{name}"

    def _read(self, output: Path) -> bool:
        """Share out what is new in the shell's output. Says whether another part has begun."""
        ended = len(self.codes)
        with contextlib.suppress(FileNotFoundError), open(output, "rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size  # A flood must not keep us from the timeout.
            file.seek(self._read_bytes)
            while data := file.read(min(size - self._read_bytes, _CHUNK)):
                self._read_bytes += len(data)
                self._share_out(data)
        return len(self.codes) > ended

    def _share_out(self, news: bytes) -> None:
        # The shell names the script in its messages, where a typed command would show `sh`.
        path = os.fsencode(self._script)
        data = (self._held + news).replace(path, os.fsencode(self._shell.argv[0]))
        position = 0
        for marker in _MARKER.finditer(data):
            if marker[1] != self._salt.encode():
                continue  # It is of a test that this one runs.
            self._keep(data[position : marker.start()])
            # A loop may span several commands. Then a failure in any round counts.
            self.codes[self.latest] = self.codes.get(self.latest) or int(marker[3])
            self.latest, position = int(marker[2]), marker.end()
        # The start of a marker or of the path may be all that has come so far.
        sure = max(position, data.rfind(b"\n") + 1, len(data) - _LONGEST_MARKER - len(path))
        self._keep(data[position:sure])
        self._held = data[sure:]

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
            if file.tell() <= MAX_OUTPUT_MIB << 20:
                file.write(data)
