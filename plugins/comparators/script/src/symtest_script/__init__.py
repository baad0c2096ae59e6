"""Comparators for symtest that ask a script: for a verdict, or for numbers to judge."""

from ._channels import ChannelOptions
from ._scripts import Script, ScriptExtract

__all__ = ["ChannelOptions", "Script", "ScriptExtract"]
