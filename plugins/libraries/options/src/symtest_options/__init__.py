"""Builds a symtest plugin from users' options, guided by its constructor's annotations."""

from ._configuring import OptionError, configure, parameters

__all__ = ["OptionError", "configure", "parameters"]
