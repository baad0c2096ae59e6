"""The setting `secrets` of symtest: keeps their values out of all that is printed or stored.

A test runs, and is judged, on the real text. Only what leaves it is masked.
"""

from ._showing import conceal, declare, real, refuse_secrets, scrub_at_the_end, shown, shows_secrets

__all__ = [
    "conceal",
    "declare",
    "real",
    "refuse_secrets",
    "scrub_at_the_end",
    "shown",
    "shows_secrets",
]
