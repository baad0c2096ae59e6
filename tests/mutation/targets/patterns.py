"""The comparator `pattern`."""

from .. import content
from ..content import BOM, inserted, other_digit, replaced, swapped, text, without
from ..model import Sample, target
from ..specs import compare


def patterned(rng):
    """A text, its pattern, and the changes that count and that do not, however both are read."""
    first, noise, one, two, more, last, other = content.sentences(rng, 7)
    timed, quoted = "took {} ms".format, "[..] ... ${x}"
    lines = [first, timed(rng.randint(1, 999)), noise, one, two, more, quoted, last]
    written = [first, timed("[..]"), "...", one, two, "...", "${[..]} ... $${x}", last]
    significant = {
        "a digit": replaced(lines, 0, other_digit(rng, first)),
        "the text before a wildcard": replaced(lines, 1, "Took 5 ms"),
        "the text after a wildcard": replaced(lines, 1, "took 5 s"),
        "text ends a line with a wildcard": replaced(lines, 1, "took 5 ms!"),
        "both sides of a wildcard overlap": replaced(lines, 1, "took ms"),
        "a line end under a wildcard": replaced(lines, 1, timed("5\n6")),
        "a line after a gap": replaced(lines, 3, other_digit(rng, one)),
        "a line before a gap is lost": without(lines, 4),
        "two lines between gaps change places": swapped(lines, 4),
        "a line is added where no gap is": inserted(lines, 4, other),
        "a line is added at the start": [other, *lines],
        "a line is added at the end": [*lines, other],
        "the last line is lost": lines[:-1],
        "other text for a quoted wildcard": replaced(lines, 6, "a ... ${x}"),
        "other text for dots within a line": replaced(lines, 6, "[..] abc ${x}"),
        "the text is the pattern itself": written,
        "the text is empty": [],
    }
    free = {
        "other text under a wildcard": replaced(lines, 1, timed(f"{other} ms or")),
        "nothing under a wildcard": replaced(lines, 1, timed("")),
        "a line in a gap": replaced(lines, 2, other),
        "no line in a gap": without(lines, 2),
        "more lines in a gap": inserted(lines, 5, f"{other}\n\n{last}"),
        "a false start in a gap": inserted(lines, 2, one),
    }
    changes = ({name: text(new) for name, new in each.items()} for each in (significant, free))
    return text(lines), text(written), *changes


@target("pattern")
def pattern(rng, form):
    data, written, significant, free = patterned(rng)
    return Sample(
        compare(form, "a.txt", written, type="pattern"),
        data,
        significant={
            **significant,
            "the last newline is lost": data[:-1],
            "a space ends a line": data.replace(b"\n", b" \n", 1),
            "a byte that is not UTF-8": b"\xff" + data,
            "the file is missing": None,
        },
        free={
            **free,
            "CRLF": data.replace(b"\n", b"\r\n"),
            "a BOM": BOM + data,
            "a byte that is not UTF-8 under a wildcard": data.replace(b" ms", b"\xff ms"),
        },
    )
