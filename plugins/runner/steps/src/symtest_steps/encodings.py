"""Output in another encoding, turned into the UTF-8 that checks and baselines hold."""

import shutil
from pathlib import Path

from symtest import NOTHING, Context, Failed

_SAMPLE_BYTES = 1 << 20


def convert_output(encoding: str, context: Context, *, is_assumed: bool) -> None:
    """Of the latest command. An encoding `is_assumed` if it is its format's, and not the test's."""
    output = context.output
    stdout, stderr = (
        _converted(path, encoding, is_assumed, context) for path in (output.stdout, output.stderr)
    )
    context.outputs[-1] = output._replace(stdout=stdout, stderr=stderr)


def _converted(path: Path, encoding: str, is_assumed: bool, context: Context) -> Path:
    if path is NOTHING:
        return path
    if is_assumed and _looks_like_utf8(path):
        context.warn(
            f"the output looks like UTF-8, but a case file reads it as {encoding} on this system;"
            " say which is meant, as with `output_encoding: utf-8`"
        )
    copy = context.new_path()
    try:
        with (
            open(path, encoding=encoding, errors="surrogateescape", newline="") as source,
            open(copy, "w", encoding="utf-8", errors="surrogateescape", newline="") as target,
        ):
            shutil.copyfileobj(source, target)
    except UnicodeError as error:
        raise Failed(f"the output is not {encoding}: {error}") from None
    return copy


def _looks_like_utf8(path: Path) -> bool:
    with open(path, "rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    # The sample may end within a character.
    text = sample.decode(errors="replace").removesuffix("\ufffd")
    return not text.isascii() and "\ufffd" not in text
