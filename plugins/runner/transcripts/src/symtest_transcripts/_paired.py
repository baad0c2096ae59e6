"""Under `--against`, what the reference run printed stands in for the lines below a command."""

import json

from symtest import Context, Failed
from symtest_baselines import expect_ending
from symtest_steps.pairing import Pairing

from ._model import Notation
from ._page import Passage


def check_in_a_pair(
    pairing: Pairing, passage: Passage, notation: Notation, output: bytes, context: Context
) -> None:
    code = context.output.exit_code or 0
    if pairing.is_reference:
        lines = _lines_to_keep(passage, notation, output, code, context)
        pairing.new_baseline("output.json").write_text(json.dumps(lines), "ascii")
    else:
        lines = json.loads(pairing.baseline().read_bytes())
        if not notation.holds(lines, output, code, context):
            raise _mismatch(lines, notation.updated(lines, output, code, context))
    if code:
        expect_ending(context, code)


def _lines_to_keep(
    passage: Passage, notation: Notation, output: bytes, code: int, context: Context
) -> list[str]:
    """Wildcards are these formats' only filters, so the written ones stay where they hold."""
    if notation.holds(passage.texts, output, code, context):
        return list(passage.texts)
    # Else two runs would agree whose program is missing.
    if code and f"[{code}]" not in map(str.strip, passage.texts):
        raise Failed(f"the command exited {code}; if that is meant, end its output with [{code}]")
    return notation.updated(passage.texts, output, code, context)


def _mismatch(old: list[str], new: list[str]) -> Failed:
    from symtest_comparing.diff import diff_lines

    diff = diff_lines([f"{line}\n" for line in old], [f"{line}\n" for line in new]).diff
    return Failed("the output differs from the reference run's", diff=diff)
