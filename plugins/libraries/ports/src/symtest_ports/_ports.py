"""A resource with packet ports, and the captures that it leaves behind."""

from __future__ import annotations

import contextlib
import hashlib
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from symtest import Context, Resource, SymtestError
from symtest_documents import display, save, state_folder
from symtest_flags import Flags, Settings
from symtest_masking import Secrets

from ._pcap import pcap_bytes
from ._port import Frame, Port


class Ports(Resource):
    """A resource with packet ports. Subclass it, and the packet action can use yours."""

    name: str
    ports: Sequence[Port]

    def port(self, index: int) -> Port:
        if not 0 <= index < len(self.ports):
            valid = f"its last is {len(self.ports) - 1}" if self.ports else "it has none"
            raise SymtestError(f"{self.name} has no port {index}; {valid}")
        return self.ports[index]

    def save_captures(self, folder: Path | str) -> list[Path]:
        """Write each port's latest frames, in both directions, to `NAME-N.pcap` in the folder."""
        return self._save(Path(folder), lambda frame: True)

    def enter(self, context: Context) -> None:
        for port in self.ports:
            port.relate(self.ports)
        if Settings.of(context.case).strict:
            context.defer(lambda: self._explain_a_warning(context))
        if self.ports and Flags.of(context.session).keep_work:
            # Last of all, since `strict` must not take this for a doubt about the test.
            context.cleanups.insert(0, lambda: self._tell_of_captures(context))

    def explain(self, context: Context) -> None:
        self.attach_captures(context)

    def attach_captures(self, context: Context) -> None:
        """For a test that has failed. Only the first call counts."""
        if id(self) in (attached := context.state(Ports, set[int])):
            return
        attached.add(id(self))
        for index, port in enumerate(self.ports):
            if port.history:
                capture = pcap_bytes(port.history.copy())
                context.attach(f"{self.name}-{index}.pcap", capture, "application/vnd.tcpdump.pcap")
        if self.ports and not Flags.of(context.session).keep_work:
            # A workspace that cannot be written must not hide the failure.
            with contextlib.suppress(OSError, SymtestError):
                paths = self._save_for(context)
                context.attach(f"captures of {self.name}", "\n".join(paths).encode())

    def _explain_a_warning(self, context: Context) -> None:
        """It is about to fail the test, but only after the time for explaining."""
        if context.warnings and id(self) not in context.state(Ports, set[int]):
            self.explain(context)

    def _tell_of_captures(self, context: Context) -> None:
        context.warn(f"the captures of {self.name} are kept: {' '.join(self._save_for(context))}")

    def _save_for(self, context: Context) -> list[str]:
        session = context.session
        key, secrets = session.key(context.case), Secrets.of(session)
        readable = re.sub(r"[^\w.-]+", "-", secrets.mask(key), flags=re.ASCII)[-60:].strip(".-")
        name = f"{readable}-{hashlib.sha256(ascii(key).encode()).hexdigest()[:6]}"

        def has_no_secret(frame: Frame) -> bool:
            text = frame.data.decode(errors="replace") if secrets else ""
            return secrets.mask(text) == text

        folder = state_folder(session.workspace) / "captures" / name
        return [*map(display, self._save(folder, has_no_secret))]

    def _save(self, folder: Path, wanted: Callable[[Frame], bool]) -> list[Path]:
        paths = []
        for index, port in enumerate(self.ports):
            paths.append(folder / f"{self.name.replace('/', '-')}-{index}.pcap")
            save(paths[-1], pcap_bytes(each for each in port.history.copy() if wanted(each)))
        return paths
