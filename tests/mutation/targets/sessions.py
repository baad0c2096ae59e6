"""Cram tests and Markdown pages. A result is the shell code of the program."""

from .. import content, specs
from ..content import inserted, other_digit, replaced, swapped, text, without
from ..model import Sample, target
from .patterns import patterned

FORMS = ("cram", "markdown")


def _expecting(form, *lines):
    """The commands around the program show that each is judged on its own output."""

    def write(folder, program):
        command = f"$ {specs.shell(form, folder, program)}"
        return specs.session(form, folder, ["$ echo a", "a", command, *lines, "$ true"])

    return write


def _printing(data):
    """Any bytes, or lines."""
    data = data if isinstance(data, bytes) else text(data)
    return "printf '" + "".join(f"\\{byte:03o}" for byte in data) + "'"


def _sample(write, original, significant, free):
    changes = ({name: _printing(new) for name, new in each.items()} for each in (significant, free))
    return Sample(write, _printing(original), *changes)


@target("session-output", forms=FORMS)
def output(rng, form):
    *lines, other = content.sentences(rng, 4)
    significant = {
        "a digit": replaced(lines, 1, other_digit(rng, lines[1])),
        "a line is lost": without(lines, 1),
        "the last line is lost": lines[:-1],
        "a line is added at the end": [*lines, other],
        "an empty line is added within": inserted(lines, 1, ""),
        "two lines change places": swapped(lines, 1),
        "a space ends a line": replaced(lines, 0, f"{lines[0]} "),
        "a space starts a line": replaced(lines, 0, f" {lines[0]}"),
        "a byte that is not UTF-8": b"\xff" + text(lines),
        "a NUL": text(lines) + b"\0",
        "nothing is printed": [],
    }
    of_line_ends = {
        "CRLF": text(lines, "\r\n"),
        "the last newline is lost": text(lines)[:-1],
        "an empty line is added at the end": [*lines, ""],
    }
    write = _expecting(form, *lines)
    if form == "cram":
        sample = _sample(write, lines, significant | of_line_ends, {})
    else:
        sample = _sample(write, lines, significant, of_line_ends)
    sample.significant["a complaint on stderr"] = f"{sample.original}; echo error >&2"
    sample.significant["an error code"] = f"{sample.original}; exit {rng.randint(1, 255)}"
    sample.free["stderr in place of stdout"] = f"{sample.original} >&2"
    return sample


@target("session-code", forms=FORMS)
def exit_code(rng, form):
    code = rng.randint(2, 100)
    return Sample(
        _expecting(form, f"[{code}]"),
        f"exit {code}",
        significant={
            "success": "exit 0",
            "the code by one": f"exit {code + rng.choice((-1, 1))}",
            "a signal": "kill -9 $$",
            "some output": f"echo done; exit {code}",
        },
    )


@target("session-wildcards", forms=("markdown",))
def wildcards(rng, form):
    data, written, significant, free = patterned(rng)
    # Output that is just what the page shows always passes.
    free["the text is the pattern itself"] = significant.pop("the text is the pattern itself")
    return _sample(_expecting(form, *written.decode().splitlines()), data, significant, free)


@target("session-notation", forms=("cram",))
def notation(rng, form):
    word, other = content.words(rng, 2)
    lines = [f"{word} {rng.randint(1, 999)}", f"{word} is a [b] *", f"{word}\t\0"]
    written = [rf"{word} \d+ (re)", rf"{word} * ? [b] \* (glob)", rf"{word}\t\x00 (esc)"]

    def printed(at, line):
        return text(replaced(lines, at, line)) + b"end"

    return _sample(
        _expecting(form, *written, "end (no-eol)"),
        printed(0, lines[0]),
        significant={
            "a letter under a regex for digits": printed(0, f"{word} 1x"),
            "text before a regex": printed(0, f"{other} {word} 1"),
            "a CR after a regex": printed(0, f"{word} 1\r"),
            "a line end under a star": printed(1, f"{word} i\ns a [b] *"),
            "two characters under a question mark": printed(1, f"{word} is aa [b] *"),
            "brackets are no class": printed(1, f"{word} is a b *"),
            "other text for a quoted star": printed(1, f"{word} is a [b] x"),
            "another escaped byte": printed(2, f"{word}\t\1"),
            "the escapes as text": printed(2, rf"{word}\t\x00"),
            "a last newline": text([*lines, "end"]),
        },
        free={
            "other digits under a regex": printed(0, f"{word} 1000"),
            "other text under a glob": printed(1, f"{word} {other} was b [b] *"),
        },
    )
