"""Checks on a command: how it ended, what it printed, and which files it left.

A result is the shell code of the program.
"""

import signal

from .. import content, specs
from ..content import other_digit, replaced, text, without
from ..model import Sample, target
from ..specs import printing

# None of these dumps core.
_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGUSR1, signal.SIGALRM)


def _ending(code):
    return f"exit {code}" if code >= 0 else f"kill -{-code} $$"


def _expecting_code(form, code, operator="=="):
    def write(folder, program):
        command = specs.shell(form, folder, program)
        if form == "cases":
            return specs.case(folder, command=command, expected={"return_code": code})
        if form == "btest":
            stated = [("exitCode", code)] if code else []
            return specs.btest(folder, *stated, ("run", command))
        return specs.script(folder, f"exec {command}", f"return code {operator} {code}")

    return write


@target("exit-zero")
def success(rng, form):
    return Sample(
        _expecting_code(form, 0),
        _ending(0),
        significant={
            "an error code": _ending(rng.randint(1, 255)),
            "a signal": _ending(-rng.choice(_SIGNALS)),
        },
        free={"a complaint on stderr": "echo error >&2"},
    )


@target("exit-code")
def exit_code(rng, form):
    number = int(rng.choice(_SIGNALS))
    code = rng.choice((number, 128 + number, 256 - number))
    return Sample(
        _expecting_code(form, code),
        _ending(code),
        significant={
            "success": _ending(0),
            "the code by one": _ending(code + rng.choice((-1, 1))),
            "the signal that a shell would show so": _ending(-number),
        },
        free={"some output": f"echo done; {_ending(code)}"},
    )


@target("exit-signal")
def death(rng, form):
    number, other = map(int, rng.sample(_SIGNALS, 2))
    return Sample(
        _expecting_code(form, -number),
        _ending(-number),
        significant={
            "success": _ending(0),
            "another signal": _ending(-other),
            "a code that resembles it": _ending(rng.choice((number, 128 + number, 256 - number))),
        },
        free={"some output": f"echo done; {_ending(-number)}"},
    )


@target("exit-not", forms=("txtar:code", "txtar:signal"))
def other_code(rng, form):
    code = rng.randint(0, 99) if form == "txtar:code" else -rng.choice(_SIGNALS)
    return Sample(
        _expecting_code(form, code, "!="),
        _ending(100),
        significant={"the forbidden code": _ending(code)},
        free={"another code": _ending(rng.randint(101, 255))},
    )


def _expecting(form, **expected):
    """In the form `cases:steps`, the check stands beside the steps, and the program is the first."""

    def write(folder, program):
        command = specs.shell(form, folder, program)
        if form == "cases":
            return specs.case(folder, command=command, expected=expected)
        steps = [{"command": each, "expected": {}} for each in (command, "true")]
        return specs.case(folder, steps=steps, expected=expected)

    return write


def _prints(lines):
    return printing(text(lines).decode())


@target("output_contains", forms=("cases", "cases:steps"))
def output_contains(rng, form):
    lines = content.sentences(rng, 4)
    at = rng.randint(1, 3)
    line = lines[at] = f"{lines[at]}.5"

    def having(new):
        return _prints(replaced(lines, at, new))

    return Sample(
        _expecting(form, output_contains=[lines[0], line]),
        _prints(lines),
        significant={
            "a digit": having(other_digit(rng, line)),
            "letter case": having(line.upper()),
            "a space is doubled": having(line.replace(" ", "  ", 1)),
            "a point becomes a comma": having(line.replace(".", ",")),
            "the text is cut short": having(line[:-1]),
            "the first text is lost": _prints(without(lines, 0)),
            "nothing is printed": "true",
        },
        free={
            "text around it": having(f"[{line}]"),
            "the order of lines": _prints(content.reordered(rng, lines)),
            "it moves to stderr": f"{_prints(lines)} >&2",
            "it lies across 64 KiB": f"printf %{65536 - rng.randint(1, 9)}s; {_prints(lines)}",
            "an unchecked exit code": f"{_prints(lines)}; exit 3",
        },
    )


@target("output_matches", forms=("cases", "cases:steps"))
def output_matches(rng, form):
    word, number = rng.choice(content.WORDS), rng.randint(10, 999)
    return Sample(
        _expecting(form, output_matches=rf"(?m)^{word}: \d+\.\d ok$"),
        _prints([f"{word}: {number}.5 ok"]),
        significant={
            "a sign": _prints([f"{word}: -{number}.5 ok"]),
            "letter case": _prints([f"{word}: {number}.5 OK"]),
            "text past an anchor": _prints([f"{word}: {number}.5 ok?"]),
            "a line end within it": _prints([f"{word}:", f"{number}.5 ok"]),
            "nothing is printed": "true",
        },
        free={
            "a digit that the pattern allows": _prints([f"{word}: {number + 1}.5 ok"]),
            "lines around it": _prints(["start", f"{word}: {number}.5 ok", "end"]),
            "it moves to stderr": _prints([f"{word}: {number}.5 ok"]) + " >&2",
        },
    )


@target("outputs", forms=("cases",))
def stale_output(rng, form):
    """An earlier run has left the right file."""
    lines = content.sentences(rng, 2)

    def write(folder, program):
        actual, baseline = f"{folder.name}/a.txt", f"{folder.name}/want.txt"
        for name in (actual, baseline):
            specs.put(folder.parent / name, text(lines))
        command = specs.shell(form, folder, f"cd {folder.name}; {program}")
        expected = {"compare_files": [{"actual": actual, "baseline": baseline}]}
        return specs.case(folder, command=command, outputs=[actual], expected=expected)

    return Sample(
        write,
        f"{_prints(lines)} >a.txt",
        significant={"nothing is written": "true", "a name": f"{_prints(lines)} >b.txt"},
        free={"the program appends": f"{_prints(lines)} >>a.txt"},
    )


@target("baseline-embedded", forms=("txtar:equals", "txtar:compare"))
def embedded_baseline(rng, form):
    """A baseline is judged as it was before the test began."""
    lines = content.sentences(rng, 2)
    check = (
        "file a.txt equals file want.txt" if form == "txtar:equals" else "compare a.txt want.txt"
    )

    def write(folder, program):
        command = specs.shell(form, folder, program)
        return specs.script(folder, f"exec {command}", check, files={"want.txt": text(lines)})

    wrong = _prints(lines[:1])
    return Sample(
        write,
        f"{_prints(lines)} >a.txt",
        significant={"a wrong result overwrites it": f"{wrong} >a.txt; {wrong} >want.txt"},
    )


@target("diff-transcript", forms=("btest",))
def transcript(rng, form):
    lines = content.sentences(rng, 3)

    def write(folder, program):
        specs.put(folder / "want", text(["[bfan]> an older heading", *lines]))
        command = specs.shell(form, folder, program)
        return specs.btest(folder, ("run", command), ("diff", "result/transcript.step want"))

    return Sample(
        write,
        _prints(lines),
        significant={
            "a digit": _prints(replaced(lines, 1, other_digit(rng, lines[1]))),
            "a line on stderr": f"{_prints(lines)}; echo error >&2",
            "nothing is printed": "true",
            **content.reshaped(rng, lines, "line", _prints),
        },
        free={
            "indentation": _prints(f"  {line}" for line in lines),
            "it moves to stderr": f"{_prints(lines)} >&2",
        },
    )


def _checking(form, *checks):
    def write(folder, program):
        command = specs.shell(form, folder, program)
        return specs.script(folder, f"exec {command}", "return code == 0", *checks)

    return write


@target("exists", forms=("txtar",))
def exists(rng, form):
    name = rng.choice(content.WORDS)
    return Sample(
        _checking(form, f"file {name} exists"),
        f"echo 1 >{name}",
        significant={"the file is missing": "true", "a name": f"echo 1 >{name}.tmp"},
        free={"the file is empty": f": >{name}"},
    )


@target("exists-not", forms=("txtar",))
def absent(rng, form):
    name = rng.choice(content.WORDS)
    return Sample(
        _checking(form, f"file {name} not exists"),
        "true",
        significant={
            "an empty file is left": f": >{name}",
            "a folder is left": f"mkdir {name}",
            "a broken link is left": f"ln -s nowhere {name}",
        },
        free={"another file is left": f": >{name}.tmp"},
    )


@target("contains-filtered", forms=("txtar",))
def filtered_needle(rng, form):
    """A filter applies to the operand too."""
    word, pid = rng.choice(content.WORDS), rng.randint(2, 9999)
    return Sample(
        _checking(form, "filter pids | drop ^DEBUG", f"output contains pid 1 {word}"),
        _prints([f"pid 1 {word}"]),
        significant={
            "the word beside the noise": _prints([f"pid {pid} failed"]),
            "it moves to a dropped line": _prints([f"DEBUG pid 1 {word}"]),
        },
        free={"other noise": _prints([f"pid {pid} {word}"])},
    )
