"""Whether some times show a slowdown. Each rule gives None while it needs another measurement.

Noise only ever adds time, so the best run is the truest.
"""

import math
from collections.abc import Sequence
from statistics import median

from ._model import Timings

NOISE_SECONDS = 0.03
"""A smaller difference is never a slowdown."""
FEWEST_RUNS = 3
"""No test fails on fewer."""
MOST_PAIRS = 12
MOST_RUNS = 5


def against_reference(pairs: Sequence[Timings], limit: float) -> bool | None:
    """The fewer pairs of runs there are, the clearer a verdict must be.

    Up to the third pair, a test passes unless it looks slower, and fails only if it is far slower.
    From the fifth, it fails once its best run is over the limit even against a typical reference.
    At the twelfth, the limit alone decides.
    """
    old, new = [each.reference.seconds for each in pairs], [each.new.seconds for each in pairs]
    # Noise in the reference's time can hide a slowdown, so suspicion starts well below the limit.
    suspicious = math.sqrt(limit)

    def is_slower(factor: float) -> tuple[bool, bool]:
        """By the best run of each side, and in the typical pair."""
        excess = median(one - factor * other for other, one in zip(old, new, strict=True))
        return _exceeds(min(new), min(old), factor), excess > 0

    old_cpu, new_cpu = least_cpu(pairs)
    works_more = _exceeds(new_cpu, old_cpu, suspicious)
    if len(pairs) >= MOST_PAIRS:
        return all(is_slower(limit))
    if len(pairs) <= FEWEST_RUNS:
        if not works_more and not is_slower(suspicious)[0]:
            return False
        # A machine's load adds no CPU time, and neither does a wait; that needs a wider gap.
        usual = median(old) if works_more else max(old)
        return True if len(pairs) == FEWEST_RUNS and _exceeds(min(new), usual, limit**2) else None
    by_best, typically = is_slower(suspicious)
    if not by_best and not (works_more and typically):
        return False
    is_clear = len(pairs) > FEWEST_RUNS + 1 and _exceeds(min(new), median(old), limit)
    return True if is_clear and all(is_slower(limit)) else None


def load_could_hide(pairs: Sequence[Timings], limit: float) -> bool:
    """Whether the new run would be too slow, had the reference waited no longer than it did.

    A scheduler can make the same side wait for a core in every pair. That wait cannot be told
    from one of the program's own, so this is a doubt and no verdict.
    """
    old_cpu, new_cpu = least_cpu(pairs)
    best = min(each.new.seconds for each in pairs)
    waited = max(best - new_cpu, 0)
    return _exceeds(new_cpu, old_cpu, limit) and _exceeds(best, old_cpu + waited, limit)


def least_cpu(pairs: Sequence[Timings]) -> tuple[float, float]:
    """The reference's least CPU time, and the new run's."""
    old = min(each.reference.cpu_seconds for each in pairs)
    new = min(each.new.cpu_seconds for each in pairs)
    return old, new


def against_history(usual: Sequence[float], new: Sequence[float], limit: float) -> bool | None:
    if not _exceeds(min(new), median(usual), limit):
        return False
    is_clear = len(new) >= FEWEST_RUNS and _exceeds(min(new), max(usual), limit**2)
    return True if is_clear or len(new) >= MOST_RUNS else None


def _exceeds(new: float, old: float, factor: float) -> bool:
    return new > factor * old and new - old > NOISE_SECONDS
