"""The engine of symtest's array comparators: a format supplies named fields, and it does the rest.

The modules `elements`, `interpolation` and `raw` import numpy. This one does not.
"""

from ._comparator import FieldComparator, require_library, whole_field
from ._field import Box, Field
from ._policy import ArrayPolicy

__all__ = ["ArrayPolicy", "Box", "Field", "FieldComparator", "require_library", "whole_field"]
