import ast
import contextlib
import re
import warnings
from configparser import ConfigParser
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = [ROOT / "core", *sorted(path.parent for path in ROOT.glob("plugins/*/*/pyproject.toml"))]


@pytest.mark.parametrize("package", PACKAGES, ids=lambda path: path.name)
def test_every_package_has_a_tests_folder_with_a_test_in_it(package):
    assert any("def test_" in path.read_text() for path in package.glob("tests/test_*.py"))


def test_the_import_contract_holds_the_groups_as_the_folders_do():
    def packages(*groups):
        folders = (package for package in PACKAGES if package.parent.name in groups)
        return {f"symtest_{folder.name.replace('-', '_')}" for folder in folders}

    (contracts := ConfigParser()).read(ROOT / ".importlinter")
    layers = contracts["importlinter:contract:groups"]["layers"].strip().splitlines()
    assert [set(re.findall(r"\w+", layer)) for layer in layers] == [
        packages("bridges"),
        packages("tools"),
        packages("comparators", "fixtures", "formats", "reporters"),
        packages("runner"),
        packages("libraries"),
        {"symtest"},
    ]
    tools = contracts["importlinter:contract:tools"]
    assert set(tools["source_modules"].split()) == packages("tools")
    assert set(tools["forbidden_modules"].split()) == packages("formats")
    assert len({package.parent.name for package in PACKAGES[1:]}) == 8


def test_the_kernel_stays_small():
    assert sum(path.read_text().count("\n") for path in ROOT.glob("core/src/**/*.py")) <= 1800


def test_no_regex_is_possessive():
    """Those misbehave on Python 3.11.0 to 3.11.4, and Debian 12 has 3.11.2."""

    def is_possessive(text):
        with contextlib.suppress(re.error), warnings.catch_warnings(action="ignore"):
            return bool(re.search("POSSESSIVE_REPEAT|ATOMIC_GROUP", str(re._parser.parse(text))))

    def texts(path):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.JoinedStr):
                yield "".join(
                    part.value if isinstance(part, ast.Constant) else "x" for part in node.values
                )
            elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
                yield node.value if isinstance(node.value, str) else node.value.decode("latin-1")

    assert is_possessive("(a|b)*+c") and is_possessive("(?>a)")
    sources = [*ROOT.glob("core/src/**/*.py"), *ROOT.glob("plugins/*/*/src/**/*.py")]
    suspects = (
        text for path in sources for text in texts(path) if re.search(r"[*+?}]\+|\(\?>", text)
    )
    assert [text for text in suspects if is_possessive(text)] == []
