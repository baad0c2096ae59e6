"""Lines of text against lines of a pattern, however those are spelled.

A pattern is a sequence of items. Each is a `LinePattern`, which stands for one line, or None, a
gap, which stands for any number of lines. `fits` gives the verdict, and `align` says what changed.
"""

from ._aligning import align
from ._fitting import fits
from ._model import Item, LinePattern, Step

__all__ = ["Item", "LinePattern", "Step", "align", "fits"]
