"""The command that runs one test again."""

from __future__ import annotations

import os
import re
import shlex
import string
from collections.abc import Iterator

from symtest import Case, Session
from symtest_documents import display
from symtest_flags import Facts, Flags, Overrides, Settings, Variant
from symtest_masking import Secrets

from ._visible import inert, printable

_PLAIN = f"{string.ascii_letters}{string.digits} ./:=_"
_SHELL_NAME = r"[A-Za-z_][A-Za-z0-9_]*"


def rerun_command(case: Case, session: Session) -> str:
    """A command that runs this test alone, from the current folder."""
    path = case.source.removeprefix(f"{session.workspace}/")
    words = ["symtest", "run", _not_a_flag(path)]
    if not case.whole_source or case.trait(Variant) is not None:
        name = _name(case, session)
        words += [f"-t{name}"] if name.startswith("-") else ["-t", name]
    if Flags.of(session).workspace:
        words += ["-w", _not_a_flag(display(session.workspace))]
    flags = sorted({*Facts.of(session).rerun_flags, *_secret_flags(case, session)})
    return " ".join([*map(_quoted, words), *_overrides(session), *map(_quoted, flags)])


def _name(case: Case, session: Session) -> str:
    def repeated() -> set[tuple[str, str]]:
        return {(each.source, each.id) for each in Facts.of(session).loaded if each.namesake > 1}

    if case.namesake > 1 or (case.source, case.id) in session.shared(__name__, repeated):
        return session.key(case)
    return case.id if case.trait(Variant) else case.name


def _secret_flags(case: Case, session: Session) -> Iterator[str]:
    """The test that declared a secret may not be loaded next time."""
    settings = Settings.of(case)
    for name in Secrets.of(session).names:
        # To a hermetic test, the flag would also pass the variable.
        is_inherited = not settings.hermetic and name not in settings.secrets
        if name in Flags.of(session).secret_variables or (
            is_inherited and session.environment.get(name)
        ):
            yield f"--secret={name}"


def _overrides(session: Session) -> Iterator[str]:
    """`--var` and `--env`, quoted, with a shell's variable in place of each secret."""
    flags, secrets = Flags.of(session), Secrets.of(session)
    for flag, given in (("var", flags.var), ("env", flags.env)):
        if not any(map(secrets.held_in, given)):
            yield from (_quoted(f"--{flag}={text}") for text in given)
            continue
        overrides = Overrides.of(session)
        for name, value in (
            overrides.environment if flag == "env" else overrides.variables
        ).items():
            yield _assignment(f"--{flag}={name}=", name, value, secrets)


def _assignment(start: str, name: str, value: str, secrets: Secrets) -> str:
    def literal(text: str) -> str:
        return text.replace(",", "\\,") if is_env else text

    def variable(name: str, value: str) -> str:
        if is_env and re.search(r",[^,]*=", value, re.DOTALL):
            return f"\"$(printf %s {_variable(name, value)} | sed 's/,/\\\\,/g')\""
        return _variable(name, value)

    is_env = start.startswith("--env")
    if not secrets.held_in(value):
        return _quoted(start + literal(value))
    names = {secret: its_name for its_name, secret in secrets.known().values if secret in value}
    parts = [value]
    if names:
        parts = re.split(f"({'|'.join(map(re.escape, sorted(names, key=len)[::-1]))})", value)
    if any(map(secrets.held_in, parts[::2])):
        return _quoted(start) + variable(name, value)  # It holds one in another spelling.
    word = _quoted(start + literal(parts[0]))
    for secret, after in zip(parts[1::2], parts[2::2], strict=True):
        word += variable(names[secret], secret) + (after and _quoted(literal(after)))
    return word


def _variable(name: str, value: str) -> str:
    """One of the caller's that has this value; else one that stops the shell until it is set."""
    holders = [
        each
        for each, its in os.environ.items()
        if its.strip() == value and re.fullmatch(_SHELL_NAME, each)
    ]
    if holders:
        return f'"${{{name if name in holders else min(holders)}:?}}"'
    name = re.sub(r"\W", "_", name, flags=re.ASCII)
    while name in os.environ or not re.fullmatch(_SHELL_NAME, name):
        name = f"SECRET_{name}"
    return f'"${{{name}:?}}"'


def _not_a_flag(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


def _quoted(word: str) -> str:
    """For any POSIX shell, in characters that are printed as they are."""
    if inert(printable(f"x{word}")) == f"x{word}":
        return shlex.quote(word)
    spelt = "".join(
        chr(byte) if chr(byte) in _PLAIN else f"\\{byte:03o}" for byte in os.fsencode(word)
    )
    return f"\"$(printf '{spelt}')\""
