"""Action names that other packages' loaders were written against. Each is now a shared step."""

from collections.abc import Sequence

from symtest import Action, Call, Context
from symtest_steps.lines import Shape

from . import _calls


class Run(Action):
    def shape(self, words: Sequence[str]) -> Shape:
        return Shape(None, prints=True, exits=True)

    def run(self, context: Context, call: Call) -> None:
        context.perform(_calls.command(call.args, call.args, call.location, call.timeout))


class ReturnCode(Action):
    def run(self, context: Context, call: Call) -> None:
        context.perform(_calls.return_code(call.args[0], call.location))


class OutputContains(Action):
    def run(self, context: Context, call: Call) -> None:
        context.perform(_calls.output_contains(call.args[0], call.location))


class OutputMatches(Action):
    def run(self, context: Context, call: Call) -> None:
        context.perform(_calls.output_matches(call.args[0], call.location, call.timeout))
