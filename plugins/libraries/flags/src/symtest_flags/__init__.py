"""The flags that several symtest packages honour, and what they tell each other about a run."""

from ._facts import Facts, ShardPlan
from ._flags import Flags, add_flags, add_setting_flags, positive, set_flags
from ._overrides import Overrides
from ._settings import OwnVariables, Settings, Variant

__all__ = [
    "Facts",
    "Flags",
    "Overrides",
    "OwnVariables",
    "Settings",
    "ShardPlan",
    "Variant",
    "add_flags",
    "add_setting_flags",
    "positive",
    "set_flags",
]
