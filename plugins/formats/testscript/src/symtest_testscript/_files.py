"""The commands that change files, the folder or the environment."""

import os
import re
import shutil
import stat
from collections.abc import Callable

from symtest import Failed, SymtestError, remove

from ._order import Order
from ._state import STREAMS, Script


def change_folder(script: Script, order: Order) -> None:
    if not (folder := script.path(order.args[0])).is_dir():
        raise Failed(f"there is no folder {order.args[0]}")
    script.context.cwd = folder
    script.context.environment["PWD"] = str(folder)


def set_variables(script: Script, order: Order) -> None:
    """With no `=`, Go prints the variable, for debugging."""
    context, shown = script.context, [] if order.args else list(script.context.environment)
    for arg in order.args:
        name, equals, value = arg.partition("=")
        if not equals:
            shown.append(name)
        elif not name:
            raise SymtestError(f"{arg} gives no variable a value")
        else:
            context.environment[name] = value
    if shown:
        text = "".join(f"{name}={script.value(name)}\n" for name in shown)
        context.attach(f"env at line {context.location.line}", os.fsencode(text))


def change_mode(script: Script, order: Order) -> None:
    mode, *names = order.args
    if not re.fullmatch(r"0*[0-7]{1,3}", mode):
        raise SymtestError(f"a mode is an octal number up to 777, not {mode!r}")
    for name in names:
        script.path(name).chmod(int(mode, 8))


def copy(script: Script, order: Order) -> None:
    *names, last = order.args
    is_folder = script.path(last).is_dir()
    if names[1:] and not is_folder:
        raise Failed(f"{last} is not a folder")
    for name in names:
        source, target = script.readable(name), script.path(last)
        target = target / os.path.basename(name) if is_folder else target
        is_new = not target.exists()
        if is_new or not target.samefile(source):
            shutil.copyfile(source, target)
        if is_new and name not in STREAMS:
            target.chmod(stat.S_IMODE(source.stat().st_mode) & 0o777)
        script.note_written(target)


def make_folders(script: Script, order: Order) -> None:
    for name in order.args:
        script.path(name).mkdir(parents=True, exist_ok=True)


def move(script: Script, order: Order) -> None:
    source, target = map(script.path, order.args)
    if target.is_dir() and not target.is_symlink():
        raise Failed(f"{order.args[1]} is a folder already")
    source.rename(target)
    script.note_written(target)


def remove_files(script: Script, order: Order) -> None:
    for name in order.args:
        path = script.path(name)
        # An unset variable, as in `rm $DIR/`, must not cost the user a folder of their own.
        is_outside = not (path.parent.resolve() / path.name).is_relative_to(script.context.folder)
        if is_outside and path.is_dir() and not path.is_symlink():
            raise SymtestError(f"rm removes no folder outside $WORK, such as {path}")
        remove(path)
        script.note_written(path)


def link(script: Script, order: Order) -> None:
    name, arrow, target = order.args
    if arrow != "->":
        raise SymtestError("usage: symlink FILE -> TARGET")
    script.path(name).symlink_to(target)


def unquote(script: Script, order: Order) -> None:
    def unquoted(name: str, data: bytes) -> bytes:
        if data and not (data.startswith(b">") and data.endswith(b"\n")):
            raise Failed(f"{name} is not quoted: its lines must start with >")
        return re.sub(rb"(?m)^>", b"", data)

    _rewrite(script, order, unquoted)


def unix_to_dos(script: Script, order: Order) -> None:
    _rewrite(script, order, lambda _name, data: re.sub(rb"\r?\n|(?<=[^\n])\Z", b"\r\n", data))


def _rewrite(script: Script, order: Order, change: Callable[[str, bytes], bytes]) -> None:
    for name in order.args:
        data = script.readable(name, is_file=True).read_bytes()
        script.path(name).write_bytes(change(name, data))
        script.note_written(script.path(name))
