"""The command that runs one test again."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from symtest import Case, Session
from symtest_documents import display
from symtest_flags import Facts, Flags, Overrides, Settings, Variant, assigned
from symtest_masking import Secrets

from ._visible import inert, printable

_SHELL_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_Part = tuple[str, str]


class RerunFlags:
    """What a rerun needs of its run's flags. As a case's trait, it outlasts that run.

    Each word is a list of parts, `[KIND, TEXT]`. The kind `text` is what it says. In place of a
    value, `variable` names a shell's variable, and `escaped` one whose commas need a backslash.
    """

    def __init__(self, words: Iterable[Iterable[Sequence[str]]]) -> None:
        self.words = [[(kind, text) for kind, text in word] for word in words]
        if not all(_is_part(*part) for word in self.words for part in word):
            raise ValueError("the flags of a rerun are malformed")

    @classmethod
    def of(cls, case: Case, session: Session, *, stored: bool = False) -> RerunFlags:
        """What is `stored` leaves out the values of `--env`, which are often credentials."""
        if archived := case.trait(cls):
            return archived
        flags = {*Facts.of(session).rerun_flags, *_secret_flags(case, session)}
        flags.update(f"--disable-plugin={name}" for name in session.option("disable_plugin", ()))
        if case.needs.depends_on:
            flags.add("--with-deps")
        words = [*_overrides(session, stored), *([("text", flag)] for flag in sorted(flags))]
        return cls([*_workspace(session), *words])


def _is_part(kind: str, text: object) -> bool:
    return isinstance(text, str) and (kind == "text" or bool(re.fullmatch(_SHELL_NAME, text)))


def rerun_command(case: Case, session: Session, *, stored: bool = False) -> str:
    """A command that runs this test alone, from the current folder. A file holds a `stored` one."""
    from symtest_system.shells import command_line

    words = ["symtest", "run", _not_a_flag(_path(case, session))]
    if not case.whole_source:
        name = _name(case, session)
        words += [f"-t{name}"] if name.startswith("-") else ["-t", name]
    flags = RerunFlags.of(case, session, stored=stored).words
    if own := _workspace(session):  # That of `merge` beats that of the archived run.
        flags = own + (flags[2:] if flags[:1] == own[:1] else flags)
    return command_line([*([("text", word)] for word in words), *flags], _is_printable)


def _path(case: Case, session: Session) -> str:
    """Relative, so that it holds in another checkout, unless the user named a place outside."""
    is_outside = not case.source.startswith(os.path.join(session.workspace, ""))
    is_named = is_outside and any(map(os.path.isabs, Flags.of(session).paths))
    if is_named and os.path.isabs(display(case.source)):
        return display(case.source)
    return session.relative(case.source)


def _workspace(session: Session) -> list[list[_Part]]:
    if not (written := Flags.of(session).workspace):
        return []
    as_written = Path(os.path.normpath(written)).as_posix()
    path = display(session.workspace) if os.path.isabs(written) else as_written
    return [[("text", "-w")], [("text", _not_a_flag(path))]]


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


def _overrides(session: Session, stored: bool) -> Iterator[list[_Part]]:
    """`--var`, `--against` and `--env`, with a shell's variable in place of each secret."""
    flags, secrets, overrides = Flags.of(session), Secrets.of(session), Overrides.of(session)
    for flag, given, values in (
        ("var", flags.var, overrides.variables),
        ("against", flags.against_variables, assigned(flags.against_variables)),
        ("env", flags.env, overrides.environment),
    ):
        if flag == "env" and stored:
            yield from (_withheld(name, value, secrets) for name, value in values.items())
        elif any(map(secrets.held_in, given)):
            for name, value in values.items():
                yield _assignment(f"--{flag}={name}=", name, value, secrets)
        else:
            yield from ([("text", f"--{flag}={text}")] for text in given)


def _withheld(name: str, value: str, secrets: Secrets) -> list[_Part]:
    start = ("text", f"--env={name}=")
    if not value:
        return [start]
    variable = _variable(name, value) if secrets.held_in(value) else _free_name(name, value, "ENV")
    return [start, (_kind_in_env(value), variable)]


def _kind_in_env(value: str) -> str:
    return "escaped" if re.search(r",[^,]*=", value, re.DOTALL) else "variable"


def _assignment(start: str, name: str, value: str, secrets: Secrets) -> list[_Part]:
    def literal(text: str) -> str:
        return text.replace(",", "\\,") if is_env else text

    def variable(name: str, value: str) -> _Part:
        return _kind_in_env(value) if is_env else "variable", _variable(name, value)

    is_env = start.startswith("--env")
    if not secrets.held_in(value):
        return [("text", start + literal(value))]
    names = {secret: its_name for its_name, secret in secrets.known().values if secret in value}
    parts = [value]
    if names:
        parts = re.split(f"({'|'.join(map(re.escape, sorted(names, key=len)[::-1]))})", value)
    if any(map(secrets.held_in, parts[::2])):
        return [("text", start), variable(name, value)]  # It holds one in another spelling.
    word = [("text", start + literal(parts[0]))]
    for secret, after in zip(parts[1::2], parts[2::2], strict=True):
        word.append(variable(names[secret], secret))
        if after:
            word.append(("text", literal(after)))
    return word


def _variable(name: str, value: str) -> str:
    """One of the caller's that has this value; else one that stops the shell until it is set."""
    holders = [
        each
        for each, its in os.environ.items()
        if its.strip() == value and re.fullmatch(_SHELL_NAME, each)
    ]
    if holders:
        return name if name in holders else min(holders)
    return _free_name(name, value, "SECRET")


def _free_name(name: str, value: str, prefix: str) -> str:
    """A shell's name for the value, which the caller does not use for another."""
    name = re.sub(r"\W", "_", name, flags=re.ASCII)
    while os.environ.get(name, value) != value or not re.fullmatch(_SHELL_NAME, name):
        name = f"{prefix}_{name}"
    return name


def _not_a_flag(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


def _is_printable(text: str) -> bool:
    return inert(printable(f"x{text}")) == f"x{text}"
