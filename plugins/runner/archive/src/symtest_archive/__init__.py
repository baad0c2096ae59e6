"""A run as one zip file, to review, accept or merge elsewhere.

Version 1 holds `run.json`, and under `new/` the content of each proposed baseline. Paths are
relative to the workspace. It holds results but not specs or environments, and nothing in it is run.
"""
