"""Files that stand for data which is kept somewhere else."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from symtest import Context, PluginError
from symtest_documents import display

from ._contents import same_bytes

_LFS_POINTER = rb"(?:\xef\xbb\xbf)?version https://git-lfs\.github\.com/spec/v1\s"
_LARGEST_POINTER = 1024
_XDMF = rb"""(?ix)
      <DataItem [^<>]* \bFormat \s*=\s* ["'] (?:HDF|H5|Binary|TIFF) [^<>]* > \s* ([^:<]+)
    | \bhref \s*=\s* ["'] ([^"']+)
"""
_VTK = rb"""<(?:Piece|DataSet)\b[^<>]*\b(?:Source|file)\s*=\s*["']([^"']+)"""
# For each extension, what finds the names of the files that hold its data.
_REFERENCES = {
    **dict.fromkeys((".xdmf", ".xmf", ".xdmf2", ".xdmf3", ".xmf2", ".xmf3"), _XDMF),
    **dict.fromkeys((".pvd", ".pvti", ".pvtp", ".pvtr", ".pvts", ".pvtu", ".vtm", ".vthb"), _VTK),
    ".series": rb'"name"\s*:\s*"([^"]+)',
    ".case": rb"(?m)^(?:model|(?:scalar|vector|tensor)[ a-z]*):.*[ \t](\S+)\s*$",
    ".mhd": rb"(?m)^ElementDataFile\s*=\s*(?!LOCAL)(\S+)",
    ".nhdr": rb"(?m)^data ?file:\s*(\S+)",
}


def refuse_lfs_pointer(baseline: Path, actual: Path) -> None:
    if not baseline.is_file() or baseline.stat().st_size > _LARGEST_POINTER:
        return
    if not re.match(_LFS_POINTER, baseline.read_bytes()):
        return
    if not (actual.is_file() and same_bytes(baseline, actual)):
        # It is no wrong result, so `expected_failure` must not excuse it.
        raise PluginError(
            f"the baseline {display(baseline)} is a Git LFS pointer, not the file itself;"
            " fetch it with `git lfs pull`"
        ) from None


def note_compared(paths: Iterable[Path], context: Context) -> None:
    _compared(context).update(map(os.path.abspath, paths))


def _compared(context: Context) -> set[str]:
    return context.state(__name__, set)


def warn_of_data_elsewhere(actual: Path, context: Context, content: Path | None = None) -> None:
    """Warn if a file that has matched names data that this test has not compared.

    `content` is its unpacked copy, if it has one.
    """
    content = content or actual
    pattern = _REFERENCES.get(suffix := content.suffix.lower())
    if not (pattern or suffix == ".xml") or not content.is_file():
        return
    with open(content, "rb") as file:
        data = file.read(_LARGEST_POINTER)
        if not pattern and b"<Xdmf" not in data:
            return
        data += file.read()
    for match in re.finditer(pattern or _XDMF, data):
        name = os.fsdecode(match[match.lastindex or 0]).strip()
        if os.path.abspath(actual.parent / name) not in _compared(context):
            context.warn(
                f"{display(actual)} keeps its data in {name}, which is not compared;"
                " compare that file first, or the folder that holds both"
            )
            return
