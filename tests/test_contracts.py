"""Our plugins pass the checks that we offer to others."""

import sys

import h5py
import pytest

from symtest import (
    Action,
    Case,
    Command,
    Comparator,
    Filter,
    Fixture,
    Loader,
    Location,
    Plugins,
    Reporter,
    Selector,
    command_parser,
)
from symtest import testing as kit
from symtest_packets import build
from symtest_ports import pcap_bytes

PLUGINS = Plugins().activate()


def save_h5(path, n):
    with h5py.File(path, "w") as file:
        file["x"] = [n]


def save_tree(path, n):
    path.mkdir()
    (path / "f.txt").write_text(str(n))


def text(template):
    return lambda path, n: path.write_text(template.format(n))


SAMPLES = {
    "text": text("{}"),
    "binary": text("{}"),
    "pattern": text("{}"),
    "json": text("[{}]"),
    "csv": text("x\n{}\n"),
    "xml": text("<a>{}</a>"),
    "h5": save_h5,
    "directory": save_tree,
    "pcap": lambda path, n: path.write_bytes(pcap_bytes([(*build(f"IP(id={n})"), 0)])),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_comparator(name, tmp_path):
    for n in (1, 2):
        SAMPLES[name](tmp_path / str(n), n)
    kit.check_comparator(PLUGINS.find(Comparator, name), tmp_path / "1", tmp_path / "2")


@pytest.mark.parametrize("name", PLUGINS.names("filter"))
def test_a_filter(name):
    noisy = (
        " \x1b[0m 10:00:00 3ms pid 4 port 5 0xdeadbeef /tmp/x 123e4567-e89b-12d3-a456-426614174000"
    )
    args = {"replace": ["a"], "drop": ["z"], "keep": ["z"], "columns": ["2"]}.get(name, [])
    kit.check_filter(PLUGINS.find(Filter, name), ["z", "z", noisy], args)


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("console", []),
        ("json", []),
        ("github", []),
        ("pending", []),
        ("junit", ["--junit-xml=r"]),
        ("html", ["--html-report=r"]),
        ("archive", ["--archive=r"]),
    ],
)
def test_a_reporter(name, args):
    kit.check_reporter(PLUGINS.find(Reporter, name), args)


@pytest.mark.parametrize(
    ("name", "args"), [("name", ["-t", "a"]), ("tags", ["--tags=x"]), ("shard", ["--shard=1/2"])]
)
def test_a_selector(name, args):
    cases = [Case("a", Location("f"), (), tags=("x",)), Case("b", Location("f"), ())]
    kit.check_selector(PLUGINS.find(Selector, name), cases, args)


def test_the_loaders(project):
    case = "test_cases: [{name: a, command: x, expected: {return_code: 0}}]"
    kit.check_loader(
        PLUGINS.find(Loader, "cases"),
        project.write("test_cases.yaml", case),
        project.write("bad.yaml", "test_cases: 1"),
    )
    kit.check_loader(
        PLUGINS.find(Loader, "txtar"),
        project.write("a.txtar", "exec x"),
        project.write("b.txtar", "exce x"),
    )
    tests = (
        project.write(f"{word}/def.yaml", f"steps: [s: [{word}: x]]").parent
        for word in ("run", "rnu")
    )
    kit.check_loader(PLUGINS.find(Loader, "btest"), *tests)


def test_fixtures_and_actions(context):
    serve = [sys.executable, "-m", "http.server", "${port}", "--bind", "127.0.0.1"]
    kit.check_fixture(PLUGINS.find(Fixture, "service"), {"command": serve, "ready": {"port": True}})
    kit.check_fixture(mock := PLUGINS.find(Fixture, "http-mock"))
    context.resources["m"] = resource = mock().start("m", context)
    kit.check_action(PLUGINS.find(Action, "server"), ["m", "stub", "GET", "/"], ["m"], context)
    kit.check_action(
        PLUGINS.find(Action, "http"), ["get", resource.variables()["url"]], [], context
    )
    kit.check_action(PLUGINS.find(Action, "compare"), [__file__, __file__], ["one"])


@pytest.mark.parametrize("name", PLUGINS.all(Command))
def test_a_command_has_help_with_examples(name):
    assert (
        f"symtest {name}" in command_parser(name, PLUGINS).format_help().partition("examples:")[2]
    )
