# Whatever is in your ~/.gitconfig, your locale or your GIT_* variables, git sees none of it.
defaults:
  strict: true
  hermetic: true
  skip_unless: exec git
