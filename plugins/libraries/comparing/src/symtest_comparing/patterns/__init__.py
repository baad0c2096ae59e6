"""Text with wildcards: the comparator `pattern`, and a script's `matches`."""

from .._chain import Stage
from ._pattern import Pattern
from ._sieve import Sieve
from ._spelling import DOLLAR, has_holes

__all__ = ["DOLLAR", "Pattern", "Sieve", "Stage", "has_holes"]
