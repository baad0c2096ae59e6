"""The last of the calls that prepare either run of a test."""

from symtest import Action, Call, Context
from symtest_steps.pairing import Pairing


class Ready(Action):
    prints = False

    def run(self, context: Context, call: Call) -> None:
        if pairing := Pairing.of(context):
            pairing.note_files()
