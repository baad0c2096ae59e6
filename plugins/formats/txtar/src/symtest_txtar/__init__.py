"""One-file system tests for symtest: txtar scripts."""
