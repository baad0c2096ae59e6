"""Markdown pages as tests.

A block fenced as `console` holds `$ COMMAND` lines, their `> ` continuations, and output. A block
with `file=NAME` in its info string is written to that file. One with `skip` is left out.
"""
