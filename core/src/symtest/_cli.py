"""The edge: picks a command, and turns exceptions and signals into messages and exit codes."""

import contextlib
import gc
import inspect
import io
import os
import signal
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from types import FrameType

from ._errors import Interrupted, PluginError, SymtestError, culprit, unknown
from ._inventory import ListPlugins
from ._kinds import Command
from ._plugins import Plugins
from ._session import Session

__version__ = "0.1.0"
_NO_PLUGINS = """\
Only the kernel is installed, and it runs no tests by itself. Install the standard bundle
(pip install PATH_TO_SYMTEST), or the packages that you need from its plugins/ folder."""


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    return guarded(lambda: _dispatch(words), "symtest", debug="--debug" in words)


def guarded(work: Callable[[], int], program: str, *, debug: bool = False, trouble: int = 2) -> int:
    """Run the body of a command-line program, and return its exit code."""
    for number in {getattr(signal, f"SIG{name}", 0) for name in ("INT", "TERM", "HUP", "BREAK")}:
        if number and signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _interrupt)
    encoding = "utf-8" if os.name == "nt" else None  # A pipe there would get a narrow code page.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    gc.freeze()
    gc.set_threshold(50_000)
    try:
        code = work()
        sys.stdout.flush()
    except Interrupted as interrupt:
        return 128 + interrupt.signal
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141  # As if of SIGPIPE.
    except Exception as error:
        if debug:
            raise
        messages = [*map(str, error.problems if isinstance(error, SymtestError) else [error])]
        if not isinstance(error, SymtestError | OSError):
            messages = [f"{culprit(error)} crashed: {error!r} (--debug shows where)"]
        shown = map(Plugins().load("formatter", "error") or str, messages)
        with contextlib.suppress(OSError):
            sys.stderr.writelines(f"{program}: error: {message}\n" for message in shown)
        return trouble
    finally:
        gc.freeze()  # Spares the interpreter a last collection on its way out.
    return code


def _interrupt(number: int, _frame: FrameType | None) -> None:
    # A second signal kills the runner at once, in case cleaning up hangs.
    signal.signal(number, signal.SIG_DFL)
    raise Interrupted(number)


def _dispatch(words: list[str]) -> int:
    common = ArgumentParser(prog="symtest", add_help=False, allow_abbrev=False)
    common.add_argument("--debug", action="store_true", help="show tracebacks")
    off = os.environ.get("SYMTEST_DISABLE_PLUGINS", "").replace(",", " ").split()
    hint = "switch off a plugin: NAME, KIND:NAME or PACKAGE:KIND:NAME"
    common.add_argument("--disable-plugin", action="append", default=off, metavar="NAME", help=hint)
    cut = words.index("--") if "--" in words else len(words)
    options, rest = common.parse_known_args(words[:cut])
    rest += words[cut:]
    plugins = Plugins(options.disable_plugin)
    plugins.provide("plugins", ListPlugins)
    if rest[:1] in ([], ["-h"], ["--help"]):
        print(_overview(plugins))
        return 0 if rest else 2
    if rest[0] == "--version":
        print(f"symtest {__version__}")
        return 0
    if rest[0] != "plugins":
        if not plugins.entries:
            raise SymtestError(f"{unknown('command', rest[0], ())}. {_NO_PLUGINS}")
        plugins.activate()
    command = plugins.get(Command, rest[0])
    parser = command_parser(rest[0], plugins, common)
    trailing = {}
    if command.trailing and "--" in rest:
        rest, trailing[command.trailing] = rest[: rest.index("--")], rest[rest.index("--") + 1 :]
    # Intermixed parsing would drop a `--` that protects a path.
    parse = parser.parse_args if "--" in rest else parser.parse_intermixed_args
    vars(parse(rest[1:], options)).update(trailing)
    with Session(plugins, options) as session:
        try:
            return command.run(session)
        except SystemExit as error:
            raise plugins.blame("plugin", culprit(error), error) from error


def command_parser(name: str, plugins: Plugins, *parents: ArgumentParser) -> ArgumentParser:
    """A subcommand's parser, with every plugin's options."""
    command = plugins.get(Command, name)
    description, _, examples = (inspect.getdoc(command) or "").partition("\n\nexamples:")
    parser = ArgumentParser(
        prog=f"symtest {name}",
        usage=getattr(command, "usage", None),
        description=description,
        epilog=examples and f"examples:{examples}",
        formatter_class=RawDescriptionHelpFormatter,
        parents=parents,
    )
    command.add_arguments(parser, plugins)
    return parser


def _overview(plugins: Plugins) -> str:
    lines = ["usage: symtest COMMAND [OPTIONS]", "", "Test real programs against baselines.", ""]
    for name in plugins.names("command"):
        try:
            summary = (inspect.getdoc(plugins.find(Command, name)) or "").partition("\n")[0]
        except PluginError as error:
            summary = f"({error})"
        lines.append(f"  {name:<12}{summary}")
    hint = "`symtest COMMAND --help` explains one." if plugins.entries else _NO_PLUGINS
    return "\n".join([*lines, "", hint])
