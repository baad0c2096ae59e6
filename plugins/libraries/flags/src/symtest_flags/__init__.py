"""The flags that several symtest packages honour, and what they tell each other about a run."""

from ._facts import Facts, ShardPlan
from ._flags import Flags, add_flags, add_setting_flags, positive, set_flags
from ._overrides import Overrides, ReadsVariables, assigned
from ._results import Change, Unobserved, Usage, fact_of, is_unchanged
from ._settings import OwnVariables, Settings, Variant

__all__ = [
    "Change",
    "Facts",
    "Flags",
    "Overrides",
    "OwnVariables",
    "ReadsVariables",
    "Settings",
    "ShardPlan",
    "Unobserved",
    "Usage",
    "Variant",
    "add_flags",
    "add_setting_flags",
    "assigned",
    "fact_of",
    "is_unchanged",
    "positive",
    "set_flags",
]
