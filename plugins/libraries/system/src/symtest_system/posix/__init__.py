"""For Linux and macOS."""
