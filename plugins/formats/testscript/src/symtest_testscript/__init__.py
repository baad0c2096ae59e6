"""The scripts of Go's testscript: a txtar archive whose lines are `[COND] ! COMMAND ARG...`.

A line's words hold the test's environment variables, even the command's name. So the loader reads
each line only as far as it can tell, and the line is read again when the test gets to it.
"""
