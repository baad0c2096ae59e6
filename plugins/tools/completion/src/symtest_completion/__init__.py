"""Shell completion for symtest, through argcomplete."""

from __future__ import annotations

import os
from argparse import ArgumentParser

import argcomplete

from symtest import Command, Plugins, Session, command_parser

__all__ = ["Completion", "complete"]


class Completion(Command):
    """Print the code that makes a shell complete symtest's commands and options.

    examples:
      eval "$(symtest completion bash)"     # in ~/.bashrc; likewise for zsh
      symtest completion fish | source      # in config.fish
    """

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        parser.add_argument("shell", choices=("bash", "zsh", "fish"))

    def run(self, session: Session) -> int:
        shell = session.options.shell
        print(
            argcomplete.shellcode(["symtest"], shell=shell, argcomplete_script="symtest-complete")
        )
        return 0


def complete() -> None:
    """What the shell calls. Only the command that is being typed is loaded."""
    plugins = Plugins().activate()
    typed = os.environ.get("COMP_LINE", "").split()
    parser = ArgumentParser(prog="symtest")
    commands = parser.add_subparsers()
    for name in ("plugins", *plugins.names("command")):
        known = [command_parser(name, plugins)] if name in typed and name != "plugins" else []
        commands.add_parser(name, parents=known, add_help=False)
    argcomplete.autocomplete(parser, always_complete_options=False)
