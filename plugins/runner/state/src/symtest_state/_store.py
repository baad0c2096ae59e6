"""JSON files that several runs may update at once. Losing one costs time, never a verdict."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from symtest import Location, Session
from symtest_documents import display, locked, replacing

Data = dict[str, Any]


def read(path: Path, session: Session, is_sound: Callable[[Any], object]) -> Data:
    """Empty if the file is absent. A corrupt one is set aside, with a warning."""
    try:
        data: Data = json.loads(path.read_bytes())
        if is_sound(data):
            return data
    except OSError:
        return {}
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        pass
    session.warn(
        f"corrupt, so starting afresh; it is kept as {path.name}.bad", Location(display(path))
    )
    with contextlib.suppress(OSError):
        path.replace(f"{path}.bad")
    return {}


def update(
    path: Path,
    session: Session,
    is_sound: Callable[[Any], object],
    change: Callable[[Data], Data],
    *,
    durable: bool = True,
) -> None:
    try:
        with locked(path.parent):
            known = read(path, session, is_sound)
            if (changed := change(known)) != known:
                with replacing(path, durable=durable) as file:
                    file.write(json.dumps(changed).encode())
    except OSError as error:
        session.warn(f"cannot save it: {error.strerror}", Location(display(path)))
