"""Output in another encoding, turned into the UTF-8 that checks and baselines hold."""

import shutil
from pathlib import Path

from symtest import NOTHING, Context, Failed


def convert_output(encoding: str, context: Context) -> None:
    """Converts the latest command's output to UTF-8."""
    output = context.output
    stdout, stderr = (
        _converted(path, encoding, context) for path in (output.stdout, output.stderr)
    )
    context.outputs[-1] = output._replace(stdout=stdout, stderr=stderr)


def _converted(path: Path, encoding: str, context: Context) -> Path:
    if path is NOTHING:
        return path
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
