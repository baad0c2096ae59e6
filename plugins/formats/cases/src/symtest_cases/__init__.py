"""Case files for symtest: JSON, JSONC and YAML suites, as symtest-cli reads them."""
