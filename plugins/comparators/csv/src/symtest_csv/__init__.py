"""The CSV and TSV comparator of symtest."""

from ._comparator import Csv

__all__ = ["Csv"]
