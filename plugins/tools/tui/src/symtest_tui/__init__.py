"""A terminal interface to browse, run and edit symtest suites."""
