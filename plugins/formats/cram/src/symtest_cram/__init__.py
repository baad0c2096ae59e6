"""cram tests: prose, with an indented shell session in it.

Anything that is not indented is prose.
  $ a command
  > and more of it
  its output, or a pattern that ends in (re) or (glob)
  [its exit code, if not 0]
"""
