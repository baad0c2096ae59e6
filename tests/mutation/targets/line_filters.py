"""The filters that choose, order and rewrite lines, and what holds under any filter."""

from .. import content
from ..content import inserted, other_digit, reordered, replaced, text, without
from ..model import FORMATS, Sample, target
from ..specs import compare

FORMS = (*FORMATS, "btest:plain", "txtar:equals")


def filtered(form, filters, lines, significant, free):
    """A sample from lists of lines. Each filter must keep the last line last."""
    sample = Sample(
        compare(form, "a.log", text(lines), filters=filters),
        text(lines),
        {name: text(changed) for name, changed in significant.items()},
        {name: text(changed) for name, changed in free.items()},
    )
    if form in FORMATS:  # The other forms read lines in their own ways.
        sample.significant["the last newline is lost"] = text(lines)[:-1]
        sample.free["a BOM and CRLF"] = content.BOM + text(lines, "\r\n")
    return sample


def _lines(rng):
    """Some lines, the place of one that is not the last, and that line."""
    lines = content.sentences(rng, rng.randint(3, 6))
    at = rng.randrange(len(lines) - 1)
    return lines, at, lines[at]


@target("trim", FORMS)
def trim(rng, form):
    lines, at, line = _lines(rng)
    significant = {
        "a space within a line": replaced(lines, at, line.replace(" ", "  ", 1)),
        "the last character of a line": replaced(lines, at, line[:-1]),
        "a blank line is added": inserted(lines, at + 1, "  "),
    }
    free = {"space around a line": replaced(lines, at, f" \t{line}\t ")}
    return filtered(form, ["trim"], lines, significant, free)


@target("sort", FORMS)
def sort(rng, form):
    lines, at, line = _lines(rng)
    significant = {
        "a digit": replaced(lines, at, other_digit(rng, line)),
        "a line is lost": without(lines, at),
        "a line is repeated": [*lines, line],
        "the order of words": replaced(lines, at, " ".join(reversed(line.split()))),
    }
    return filtered(form, ["sort"], lines, significant, {"the order": reordered(rng, lines)})


@target("unique", FORMS)
def unique(rng, form):
    lines, at, line = _lines(rng)
    significant = {
        "a line is nearly repeated": [*lines, line.upper()],
        "a line is lost": without(lines, at),
        "a repeat comes before the first": [lines[-1], *lines],
    }
    free = {"a line is repeated": inserted(lines, rng.randint(at + 1, len(lines)), line)}
    return filtered(form, ["unique"], lines, significant, free)


@target("drop", FORMS)
def drop(rng, form):
    lines, at, line = _lines(rng)
    noisy = inserted(lines, at, "DEBUG 1")
    significant = {
        "the line after a dropped one": replaced(noisy, at + 1, other_digit(rng, line)),
        "a line now matches": replaced(noisy, at + 1, f"DEBUG {line}"),
        "a line that nearly matches": inserted(noisy, at, rng.choice(("debug 1", "x DEBUG 1"))),
        "every line matches": [f"DEBUG {each}" for each in lines],
    }
    free = {"a dropped line": replaced(noisy, at, "DEBUG 2"), "a dropped line is lost": lines}
    return filtered(form, ["drop ^DEBUG"], noisy, significant, free)


@target("keep", FORMS)
def keep(rng, form):
    lines, at, line = _lines(rng)
    noisy = inserted(lines, at, "working")
    significant = {
        "a kept line": replaced(noisy, at + 1, other_digit(rng, line)),
        "a line no longer matches": replaced(noisy, at + 1, "failed"),
        "a line now matches": replaced(noisy, at, "working 10"),
        "no line matches": ["failed"],
    }
    free = {"another line": replaced(noisy, at, "waiting 1"), "another line is lost": lines}
    return filtered(form, [r"keep '\d\d|none left'"], noisy, significant, free)


@target("replace", FORMS)
def replace(rng, form):
    lines, at, line = _lines(rng)

    def having(words):
        return replaced(lines, at, f"{words} {line}")

    significant = {
        "the text after a match": having("job=17;6 try=2"),
        "a group that is put back": having("run=17;5 try=2"),
        "a match is lost": having("job=17;5"),
    }
    free = {"the first match": having("job=4;5 try=2"), "a later match": having("job=17;5 try=30")}
    filters = [r"replace (\w+)=\d+ \1=N"]
    return filtered(form, filters, having("job=17;5 try=2"), significant, free)


@target("columns", FORMS)
def columns(rng, form):
    separator = rng.choice((" ", ";"))
    rows, at = [content.words(rng, 6) for _ in range(3)], rng.randrange(3)

    def having(row):
        return [separator.join(each) for each in replaced(rows, at, row)]

    def changed(*fields):
        return having(replaced(rows[at], rng.choice(fields) - 1, "other"))

    significant = {
        "a single kept field": changed(1),
        "an end of a kept range": changed(3, 5),
        "a field is lost": having(without(rows[at], 1)),
    }
    filters = [f"columns 1,3-5 {separator}".strip()]
    return filtered(form, filters, having(rows[at]), significant, {"another field": changed(2, 6)})


@target("chain", FORMS)
def chain(rng, form):
    """In the other order, the pids would decide how the lines are sorted."""
    names = content.words(rng, 3)

    def log(pids, names):
        return [f"pid {pid} {name}" for pid, name in zip(pids, names, strict=True)]

    pids = rng.sample(range(100, 999), 3)
    significant = {"a name": log(pids, replaced(names, 0, "other"))}
    free = {"the order of the pids": log(reordered(rng, pids), names)}
    return filtered(form, ["pids", "sort"], log(pids, names), significant, free)
