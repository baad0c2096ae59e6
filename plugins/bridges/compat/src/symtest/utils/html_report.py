from symtest_compat.reports import generate_html_report

__all__ = ["generate_html_report"]
