"""Where symtest-cli 1.5 keeps `Assertions`."""
