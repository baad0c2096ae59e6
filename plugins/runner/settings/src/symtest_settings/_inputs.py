"""`inputs`: finding them, and copying them into a test's fresh folder."""

import os
import shutil
import stat

from symtest import Case, Context, SymtestError
from symtest_documents import display
from symtest_steps.copied import INPUTS, note_copy
from symtest_system import files

from ._plan import Inputs
from ._variants import matches


def check_inputs(inputs: Inputs) -> None:
    try:
        _by_name(inputs)
    except SymtestError as error:
        raise SymtestError(str(error), inputs.place) from None


def copy_inputs(inputs: Inputs, context: Context) -> None:
    folder = context.folder

    def copy(source: str, target: str) -> None:
        _copy(source, target)
        note_copy(target, INPUTS, context)

    for name, source in _by_name(inputs).items():
        if folder.is_relative_to(os.path.realpath(source)):
            raise SymtestError(f"inputs: {display(source)} holds the test's own working folder")
        if os.path.lexists(target := folder / name):
            raise SymtestError(f"inputs: the working folder already has a {name}")
        try:
            if os.path.isdir(source):
                shutil.copytree(source, target, copy_function=copy)
            else:
                copy(source, str(target))
        except shutil.Error as error:
            raise SymtestError(f"inputs: cannot copy {name}: {error.args[0][0][2]}") from None


def _by_name(inputs: Inputs) -> dict[str, str]:
    sources: dict[str, str] = {}
    for pattern in inputs.patterns:
        if not (found := matches(pattern, inputs.start)):
            raise SymtestError(f"inputs: nothing matches {pattern}")
        for path in found:
            if (first := sources.setdefault(name := os.path.basename(path), path)) != path:
                both = f"{display(first)} and {display(path)}"
                raise SymtestError(f"inputs: {both} would both be copied to {name}")
    return sources


def _copy(source: str, target: str) -> None:
    """A link is followed, so that the test cannot write to the original through it."""
    if not stat.S_ISREG((found := os.stat(source)).st_mode):
        raise SymtestError(f"inputs: {display(source)} is a pipe, a socket or a device")
    if not files.share_blocks(source, target, found.st_size):
        shutil.copyfile(source, target)
    os.chmod(target, stat.S_IMODE(found.st_mode) | stat.S_IWUSR)
    os.utime(target, ns=(found.st_atime_ns, found.st_mtime_ns))


def input_paths(case: Case) -> list[str]:
    """What a case's `inputs` match now."""
    calls = (*case.prepare, *case.calls())
    listed = (call.request for call in calls if isinstance(call.request, Inputs))
    return [path for each in listed for glob in each.patterns for path in matches(glob, each.start)]
