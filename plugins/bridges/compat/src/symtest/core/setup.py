from symtest_compat.setups import BaseSetup, EnvironmentSetup, SetupManager

__all__ = ["BaseSetup", "EnvironmentSetup", "SetupManager"]
