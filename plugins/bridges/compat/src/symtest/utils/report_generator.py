from symtest_compat.reports import ReportGenerator

__all__ = ["ReportGenerator"]
