"""An old build against a new one, and speed as a result: --against and --max-slowdown."""
