"""An archive from a checkout with other line ends, as git makes on Windows."""

from pathlib import Path

from symtest import Proposal, Session
from symtest_baselines import digest

_MAX_BYTES = 256 * 2**20


def with_local_line_ends(proposal: Proposal, session: Session) -> Proposal:
    """If the baseline here differs from the one compared only so, the change is converted too."""
    path, content = Path(proposal.baseline.path), Path(proposal.content or "")
    if not path.is_file() or path.stat().st_size > _MAX_BYTES:
        return proposal
    if (local_digest := digest(path)) == proposal.digest:
        return proposal
    local = path.read_bytes()
    own_end, other_end = (b"\r\n", b"\n") if b"\r\n" in local else (b"\n", b"\r\n")
    compared = local.replace(own_end, other_end)
    (copy := session.new_path()).write_bytes(compared)
    if digest(copy) != proposal.digest or _with_ends(compared, own_end) != local:
        return proposal
    baseline = proposal.baseline
    if baseline.span:
        start, end = (len(_with_ends(compared[:offset], own_end)) for offset in baseline.span)
        baseline = baseline._replace(span=(start, end))
    if content.is_file() and not content.is_symlink():
        (converted := session.new_path()).write_bytes(_with_ends(content.read_bytes(), own_end))
        proposal = proposal._replace(content=str(converted))
    return proposal._replace(baseline=baseline, digest=local_digest)


def _with_ends(data: bytes, end: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\n", end)
