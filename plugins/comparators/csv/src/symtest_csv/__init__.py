"""The comparators of symtest for CSV, TSV and tables in logs."""

from typing import TYPE_CHECKING

from symtest_documents import on_first_use

from ._comparator import Csv

if TYPE_CHECKING:
    from ._table import Table
else:
    __getattr__ = on_first_use(__name__, Table="._table")

__all__ = ["Csv", "Table"]
