"""Objections to a pending change that came up later in its run, after it had been stored."""

import contextlib
import hashlib
import json
import os
from pathlib import Path

from symtest import Result, Session
from symtest_documents import locked, replacing, state_folder, state_path
from symtest_masking import Secrets

_VERSION = 1


def keep_objection(result: Result, message: str, session: Session) -> None:
    message = Secrets.of(session).mask(message)
    stored = {"version": _VERSION, "started": result.started, "message": message}
    file = _file(result, session)
    try:
        state_folder(session.workspace)
        with locked(file.parent), replacing(file, durable=False) as target:
            target.write(json.dumps(stored).encode())
    except OSError:
        session.warn(f"do not accept the change of {result.case.name!r}: {message}")


def kept_objection(result: Result, session: Session) -> str | None:
    """Why a pending change must not be accepted. One to an earlier run of its test is void."""
    with contextlib.suppress(OSError, ValueError, TypeError, LookupError):
        stored = json.loads(_file(result, session).read_bytes())
        if stored["started"] == result.started:
            return str(stored["message"])
    return None


def _file(result: Result, session: Session) -> Path:
    name = hashlib.sha256(os.fsencode(session.key(result.case))).hexdigest()[:24]
    return state_path(session.workspace, "objections", f"{name}.json")
