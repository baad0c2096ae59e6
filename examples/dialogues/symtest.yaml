defaults:
  strict: true
  hermetic: true
