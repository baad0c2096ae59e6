"""The setting `secrets` of symtest: keeps their values out of all that is printed or stored.

A test runs, and is judged, on the real text. Only what leaves it is masked.
"""

from ._files import refuse_secrets, scrub_at_the_end, shows_secrets
from ._showing import conceal, declare, real, shown

__all__ = [
    "conceal",
    "declare",
    "real",
    "refuse_secrets",
    "scrub_at_the_end",
    "shown",
    "shows_secrets",
]
