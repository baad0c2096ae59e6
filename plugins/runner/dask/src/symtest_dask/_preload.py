"""The fork server imports this module, and so has all that a worker will need."""

import gc
from importlib import import_module

# Imports make no garbage, and a last look for it would hold the runner's output open after the run.
gc.disable()
try:
    for name in (
        "symtest_dask.remote",
        "symtest_steps.checking",
        "symtest_steps.running",
        "symtest_steps.simple_checks",
    ):
        import_module(name)
finally:
    gc.freeze()
    gc.enable()
