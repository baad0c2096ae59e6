"""Writing a test in each format. It has a folder of its own, directly in the workspace."""

import json
import shlex
from typing import NamedTuple

PROJECT = """
fixtures: {mock: {type: http-mock}}
testscript: {files: ["*/script.txt"]}
"""


class Shell(NamedTuple):
    """A result that only a running program knows: what this shell code prints."""

    code: str


class Link(NamedTuple):
    target: str


class Executable(NamedTuple):
    data: bytes


def put(path, content):
    """Bytes make a file, a mapping makes a folder, and None makes nothing."""
    if isinstance(content, dict):
        path.mkdir()
        for name, inner in content.items():
            put(path / name, inner)
    elif isinstance(content, Link):
        path.symlink_to(content.target)
    elif isinstance(content, Executable):
        path.write_bytes(content.data)
        path.chmod(0o755)
    elif content is not None:
        path.write_bytes(content)


def case(folder, **keys):
    spec = folder / "test_cases.json"
    spec.write_text(json.dumps({"test_cases": [{"name": folder.name, **keys}]}))
    return spec


def btest(folder, *actions, fixtures=()):
    """Each action is a pair of a word and its value. The step is named `step`."""
    lines = [f"fixtures: {name}" for name in fixtures] + ["steps:", "  - step:"]
    lines += [f"      - {word}: {json.dumps(value)}" for word, value in actions]
    (folder / "def.yaml").write_text("\n".join(lines) + "\n")
    return folder


def script(folder, *lines, files=None, name="test.txtar"):
    spec = folder / name
    embedded = [f"-- {name} --\n".encode() + data for name, data in (files or {}).items()]
    spec.write_bytes("".join(f"{line}\n" for line in lines).encode() + b"".join(embedded))
    return spec


def testscript(folder, *lines, files=None):
    return script(folder, *lines, files=files, name="script.txt")


def session(form, folder, lines):
    """A cram test or a Markdown page, from the lines of its shell session."""
    if form == "cram":
        spec, written = folder / "test.t", ["Prose.", *(f"  {line}" for line in lines)]
    else:
        spec, written = folder / "page.md", ["Prose.", "```console", *lines, "```"]
    spec.write_bytes("".join(f"{line}\n" for line in written).encode())
    return spec


def seen_from(form, folder):
    """The test's folder, as a path that its commands can use."""
    paths = {"cases": folder.name, "btest": "..", "txtar": f"${{root}}/{folder.name}"}
    paths |= {
        "testscript": paths["txtar"],
        "cram": '"$TESTDIR"',
        "markdown": shlex.quote(str(folder)),
    }
    return paths[form.partition(":")[0]]


def shell(form, folder, code):
    """The command that runs this code."""
    (folder / "program.sh").write_bytes(code.encode() + b"\n")
    return f"sh {seen_from(form, folder)}/program.sh"


def printing(text):
    return f"printf %s {shlex.quote(text)}"


def producing(form, folder, result, path):
    """The command that leaves this result at the path."""
    if result is None:
        return "true"
    if isinstance(result, Shell):
        return shell(form, folder, f"exec >{path}\n{result.code}")
    put(folder / "given", result)
    return f"cp -RP {seen_from(form, folder)}/given {path}"


def compare(form, name, baseline, *, beside=None, filters=(), **options):
    """A writer of tests that compare the file `name` with its baseline.

    `beside` holds further files, and `{here}` in an option is their folder. The forms `btest:plain`
    and `txtar:equals` use no comparator, but a plain `diff` and `file ... equals`.
    """

    def write(folder, result):
        for other, content in (beside or {}).items():
            put(folder / other, content)
        here = seen_from(form, folder) if form == "txtar" else str(folder)
        filled = {
            key: value.replace("{here}", here) if isinstance(value, str) else value
            for key, value in options.items()
        }
        writer = _COMPARING[form.partition(":")[0]]
        return writer(form, folder, _Comparing(name, baseline, filters, filled), result)

    return write


class _Comparing(NamedTuple):
    name: str
    baseline: object
    filters: tuple[str, ...]
    options: dict

    def words(self):
        """The options as KEY=VALUE."""
        return [
            f"{key}={item if isinstance(item, str) else json.dumps(item, separators=(',', ':'))}"
            for key, value in self.options.items()
            for item in (value if isinstance(value, list) else [value])
        ]


def _in_case(form, folder, how, result):
    actual, baseline = f"{folder.name}/{how.name}", f"{folder.name}/want-{how.name}"
    put(folder.parent / baseline, how.baseline)
    entry = {"actual": actual, "baseline": baseline, **how.options}
    if how.filters:
        entry["filters"] = list(how.filters)
    command = producing(form, folder, result, actual)
    return case(folder, command=command, expected={"return_code": 0, "compare_files": [entry]})


def _in_btest(form, folder, how, result):
    put(folder / f"want-{how.name}", how.baseline)
    words = how.words()
    if form == "btest" and not words:
        words = ["type=auto"]  # With no option at all, the diff would be a plain one.
    files = " ".join([f"result/{how.name}", f"want-{how.name}", *words])
    diff = " | ".join([files, *reversed(how.filters)])
    return btest(folder, ("run", producing(form, folder, result, how.name)), ("diff", diff))


def _in_script(form, folder, how, result):
    baseline, files = f"want-{how.name}", {}
    if isinstance(how.baseline, bytes) and how.baseline.isascii() and how.baseline.endswith(b"\n"):
        files[baseline] = how.baseline
    else:
        put(folder / baseline, how.baseline)
        baseline = f"{seen_from(form, folder)}/{baseline}"
    lines = [f"exec {producing(form, folder, result, how.name)}", "return code == 0"]
    if form == "txtar:equals":
        lines += [f"filter {' | '.join(how.filters)}", f"file {how.name} equals file {baseline}"]
    else:
        words = [*how.words(), *(f'"filters={each}"' for each in how.filters)]
        lines += [" ".join(["compare", how.name, baseline, *words])]
    return script(folder, *lines, files=files)


_COMPARING = {"cases": _in_case, "btest": _in_btest, "txtar": _in_script}
