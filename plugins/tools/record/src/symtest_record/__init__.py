"""Writing a txtar test from one run of a command."""
