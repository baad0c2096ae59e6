"""Writing a test from one run of a command."""
