"""The checks of Go's testscript. A result is the shell code of the program."""

import shlex

from .. import content, specs
from ..content import other_digit, replaced, text, without
from ..model import Sample, target

FORMS = ("testscript",)


def _script(*lines, files=None):
    """`PROGRAM` in a line stands for the program."""

    def write(folder, program):
        command = specs.shell("testscript", folder, program)
        filled = [line.replace("PROGRAM", command) for line in lines]
        return specs.testscript(folder, *filled, files=files)

    return write


def _printing(lines, end="\n"):
    return f"printf %s {shlex.quote(text(lines, end).decode())}"


@target("go-exec", forms=("testscript", "testscript:background"))
def success(rng, form):
    lines = ["exec PROGRAM"] if form == "testscript" else ["exec PROGRAM &", "wait"]
    return Sample(
        _script(*lines),
        "exit 0",
        significant={"an error code": f"exit {rng.randint(1, 255)}", "a signal": "kill -9 $$"},
        free={"a complaint on stderr": "echo error >&2"},
    )


@target("go-exec-not", forms=("testscript", "testscript:background"))
def failure(rng, form):
    lines = ["! exec PROGRAM"] if form == "testscript" else ["! exec PROGRAM &", "wait"]
    return Sample(
        _script(*lines),
        "exit 1",
        significant={"success": "echo error >&2"},
        free={"another error code": f"exit {rng.randint(2, 125)}"},
    )


@target("go-cmp", forms=("testscript", "testscript:cmpenv", "testscript:compare"))
def comparison(rng, form):
    *lines, other = content.sentences(rng, 4)
    word = form.partition(":")[2] or "cmp"
    wanted = replaced(lines, 0, "$FIRST") if word == "cmpenv" else lines
    check = "compare @stdout want type=binary" if word == "compare" else f"{word} stdout want"
    return Sample(
        _script(f"env 'FIRST={lines[0]}'", "exec PROGRAM", check, files={"want": text(wanted)}),
        _printing(lines),
        significant={
            "a digit": _printing(replaced(lines, 0, other_digit(rng, lines[0]))),
            "the name of a variable": _printing(replaced(lines, 0, "$FIRST")),
            "a line is lost": _printing(without(lines, 1)),
            "a line is added": _printing([*lines, other]),
            "an empty line is added at the end": _printing([*lines, ""]),
            "the last newline is lost": _printing(["\n".join(lines)], ""),
            "CRLF": _printing(lines, "\r\n"),
            "stderr in place of stdout": f"{_printing(lines)} >&2",
            "nothing is printed": "true",
        },
        free={"a complaint on stderr": f"{_printing(lines)}; echo error >&2"},
    )


@target("go-search", forms=("testscript:stdout", "testscript:stderr", "testscript:grep"))
def search(rng, form):
    word, other = content.words(rng, 2)
    check, redirection = {
        "testscript:stdout": ("stdout -count=2 '^{} \\d+$'", ""),
        "testscript:stderr": ("stderr -count=2 '^{} \\d+$'", ">&2"),
        "testscript:grep": ("grep -count=2 '^{} \\d+$' log", ">log"),
    }[form]

    def after_one_match(*lines):
        return f"{_printing([f'{word} 1', *lines])} {redirection}"

    return Sample(
        _script("exec PROGRAM", check.format(word)),
        after_one_match(f"{word} 2"),
        significant={
            "a match is lost": after_one_match(),
            "a match is added": after_one_match(f"{word} 2", f"{word} 3"),
            "text starts the line": after_one_match(f"{other} {word} 2"),
            "text ends the line": after_one_match(f"{word} 2 {other}"),
            "a digit that is not ASCII": after_one_match(f"{word} \u0662"),
            "nothing is printed": "true",
        },
        free={"another line and number": after_one_match(other, f"{word} 345")},
    )


@target("go-search-not", forms=FORMS)
def absence(rng, form):
    word, other = content.words(rng, 2)
    return Sample(
        _script("exec PROGRAM", f"! stdout {word}"),
        f"echo {other}",
        significant={
            "the word is printed": f"echo {other}; echo {word}",
            "the word follows a byte that is not UTF-8": f"printf '\\377{word}'",
        },
        free={"the word on stderr": f"echo {word} >&2", "nothing is printed": "true"},
    )


@target("go-exists", forms=("testscript", "testscript:not"))
def existence(rng, form):
    first, second = content.words(rng, 2)
    if form == "testscript":
        check, original = f"exists {first} {second}", f"touch {first} {second}"
    else:
        check, original = f"! exists {first} {second}", "true"
    return Sample(
        _script("exec PROGRAM", check),
        original,
        significant={"only the first": f"touch {first}", "only the second": f"touch {second}"},
        free={"another file": f"{original}; touch other"},
    )
