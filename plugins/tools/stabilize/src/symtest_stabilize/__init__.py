"""Finding what varies between runs of a test, and the narrowest cure for it."""
