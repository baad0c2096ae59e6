"""Prints what a program may rely on in the symtest that this Python imports.

usage: python surface.py CHECKOUT

Each line is `SUBJECT`, which says that it exists, or `SUBJECT: FACT`. A fact that starts with
`requires` is something that a caller must supply. Every other line is something that symtest offers.
"""

import argparse
import contextlib
import enum
import importlib
import importlib.metadata
import inspect
import io
import json
import pkgutil
import re
import subprocess
import sys
import tomllib
from inspect import Parameter
from pathlib import Path

import symtest

# Each package's own module is public too.
DOCUMENTED_MODULES = [
    "symtest",
    "symtest.api",
    "symtest.file_comparator",
    "symtest.file_comparator.base_comparator",
    "symtest.file_comparator.extractor_comparator",
    "symtest.file_comparator.factory",
    "symtest.file_comparator.file_comparator_base",
    "symtest.file_comparator.result",
    "symtest.runners",
    "symtest.runners.json_runner",
    "symtest.runners.parallel_json_runner",
    "symtest.runners.parallel_yaml_runner",
    "symtest.runners.yaml_runner",
    "symtest.testing",
    "symtest_qemu.harness",
]
# These groups, and actions with a dot in their names, only join our own packages to each other.
PRIVATE_GROUPS = ["symtest.doublers", "symtest.names", "symtest.schemas", "symtest.settings"]
SCHEMAS = ["btest", "cases", "defaults", "project"]


def signature_facts(subject, function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # A class that keeps the constructor of a built-in one.
        return
    for position, parameter in enumerate(each for each in parameters if each.name != "self"):
        if parameter.kind is Parameter.VAR_POSITIONAL:
            yield f"{subject}: takes further arguments"
        elif parameter.kind is Parameter.VAR_KEYWORD:
            yield f"{subject}: takes further keywords"
        else:
            if parameter.kind is not Parameter.KEYWORD_ONLY:
                yield f"{subject}: argument {position} is {parameter.name}"
            if parameter.kind is not Parameter.POSITIONAL_ONLY:
                yield f"{subject}: keyword {parameter.name}"
            if parameter.default is Parameter.empty:
                yield f"{subject}: requires {parameter.name}"


def is_ours(value):
    return getattr(value, "__module__", "").startswith("symtest")


def class_facts(subject, cls):
    for base in cls.__mro__[1:-1]:
        if base.__module__ == "builtins" or base.__name__ in symtest.__all__:
            yield f"{subject}: subclass of {base.__name__}"
    for name in getattr(cls, "__abstractmethods__", ()):
        yield f"{subject}: requires a subclass to define {name}"
    for base in filter(is_ours, cls.__mro__):
        for name in [*vars(base), *inspect.get_annotations(base)]:
            if name.startswith("_") and name not in ("__enter__", "__exit__", "__truediv__"):
                continue
            yield f"{subject}.{name}"
            member = getattr(cls, name, None)
            if inspect.isroutine(member) and callable(member) and not name.startswith("_"):
                yield from signature_facts(f"{subject}.{name}", member)


def value_facts(subject, value):
    yield subject
    if inspect.isclass(value) and is_ours(value):
        yield from class_facts(subject, value)
    # An enum's constructor is Python's own, and differs between its versions.
    if callable(value) and is_ours(value) and not isinstance(value, enum.EnumType):
        yield from signature_facts(subject, value)


def python_facts(points):
    packages = [each.name for each in pkgutil.iter_modules() if each.name.startswith("symtest_")]
    for module_name in DOCUMENTED_MODULES + packages:
        module = importlib.import_module(module_name)
        yield module_name
        for name in getattr(module, "__all__", ()):
            yield from value_facts(f"{module_name}.{name}", getattr(module, name))
    for point in points.select(group="symtest.names"):
        yield from value_facts(f"symtest.{point.name}", getattr(symtest, point.name))
    # What a plugin is handed has attributes that its class does not show.
    with symtest.Session() as session, symtest.Context(session) as context:
        for value in (session, context, session.plugins, symtest.Suite(session)):
            for name in vars(value):
                if not name.startswith("_"):
                    yield f"symtest.{type(value).__name__}.{name}"


def plugin_facts(points, plugins):
    for name, hook in vars(plugins.hook).items():
        yield f"hook {name}"
        for argument in hook.spec.argnames:
            yield f"hook {name}: passes {argument}"
    for point in points:
        is_private_action = point.group == "symtest.actions" and "." in point.name
        if point.group not in PRIVATE_GROUPS and not is_private_action:
            yield f"entry point {point.group} {point.name}"
    # A spec gives the options of these plugins to their constructors.
    for kind in (symtest.Comparator, symtest.Filter, symtest.Fixture):
        kind_name = kind.__name__.lower()
        for name in plugins.names(kind_name):
            if not name.startswith("."):
                yield f"{kind_name} {name}"
                yield from signature_facts(f"{kind_name} {name}", plugins.find(kind, name))
    for name, loader in plugins.all(symtest.Loader).items():
        for word in loader.words():
            yield f"format {name}: word {word}"


def parser_facts(subject, parser):
    yield subject
    positionals = []
    for argument in parser._actions:
        names = argument.option_strings
        if not names:
            names = [f"argument {len(positionals)}"]
            positionals.append(argument)
        for name in names:
            yield f"{subject}: {name} {'stands alone' if argument.nargs == 0 else 'takes a value'}"
            if argument.required and argument.nargs != argparse.ZERO_OR_MORE:
                yield f"{subject}: requires {name}"
            for choice in argument.choices or ():
                yield f"{subject}: {name} may be {choice}"


def help_facts(program, *words):
    """For a parser that only its `--help` shows."""
    subject = " ".join(["command", program, *words])
    command = [Path(sys.executable).with_name(program), *words, "--help"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    yield subject
    for line in text.splitlines():
        if line.startswith("  -"):
            spellings = line.strip().partition("  ")[0]
            for flag in re.findall(r"(?<!\S)--?\w[\w-]*", spellings):
                yield f"{subject}: {flag}"


def command_facts(plugins):
    for name in plugins.names("command"):
        yield from parser_facts(f"command symtest {name}", symtest.command_parser(name, plugins))
    yield from help_facts("symtest", "plugins")
    yield from help_facts("bfan")
    yield from help_facts("compare-files")


def schema_facts(subject, schema, root, is_alternative=False):
    """`subject` is a path such as `spec cases.test_cases[].name`, with `*` for any key."""
    if not isinstance(schema, dict):
        return
    yield subject
    if "$ref" in schema:
        target = root
        for key in schema["$ref"].split("/")[1:]:
            target = target[key]
        yield from schema_facts(subject, target, root, is_alternative)
    for value in schema.get("enum", ()):
        yield f"{subject}: may be {value}"
    if not is_alternative:
        for key in schema.get("required", ()):
            yield f"{subject}: requires {key}"
    for key, inner in schema.get("properties", {}).items():
        yield from schema_facts(f"{subject}.{key}", inner, root)
    yield from schema_facts(f"{subject}.*", schema.get("additionalProperties"), root)
    yield from schema_facts(f"{subject}[]", schema.get("items"), root)
    for inner in schema.get("allOf", ()):
        yield from schema_facts(subject, inner, root, is_alternative)
    for inner in [*schema.get("anyOf", ()), *schema.get("oneOf", ())]:
        yield from schema_facts(subject, inner, root, is_alternative=True)


def spec_facts():
    for name in SCHEMAS:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            symtest.main(["schema", name])
        schema = json.loads(printed.getvalue())
        yield from schema_facts(f"spec {name}", schema, schema)


def packaging_facts(bundle, checkout):
    for extra in bundle.metadata.get_all("Provides-Extra"):
        yield f"extra {extra}"
    for manifest in [checkout / "core/pyproject.toml", *checkout.glob("plugins/**/pyproject.toml")]:
        yield f"package {tomllib.loads(manifest.read_text())['project']['name']}"


def main(checkout):
    bundle = importlib.metadata.distribution("symtest")
    plugins = symtest.Plugins().activate()
    facts = {
        *python_facts(bundle.entry_points),
        *plugin_facts(bundle.entry_points, plugins),
        *command_facts(plugins),
        *spec_facts(),
        *packaging_facts(bundle, checkout),
    }
    print("\n".join(sorted(facts)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
