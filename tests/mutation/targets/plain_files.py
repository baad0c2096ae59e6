"""The text and binary comparators, and a btest's plain diff."""

from .. import content
from ..content import BOM, beyond, inserted, other_digit, real, replaced, text, within
from ..model import Sample, target
from ..specs import compare


def _changed_lines(rng, lines):
    """The changes that count however the ends of lines are read."""
    at = rng.randrange(len(lines))
    head, _, number = lines[at].rpartition(" ")
    changed = {
        "a digit": other_digit(rng, lines[at]),
        "a sign": f"{head} -{number}",
        "letter case": lines[at].capitalize(),
        "an accent": f"{head}\u0301 {number}",
        "a space is doubled": f"{head}  {number}",
        "a space becomes a tab": f"{head}\t{number}",
        "a space becomes a line end": f"{head}\n{number}",
        "a NUL is added": f"{head}\0 {number}",
    }
    return {
        **{name: text(replaced(lines, at, line)) for name, line in changed.items()},
        **content.reshaped(rng, lines, "line", text),
        **content.damaged(rng, text(lines)),
        "an empty line is added": text(inserted(lines, rng.randrange(1, len(lines)), "")),
        "a byte that is not UTF-8": text(lines).replace(b" ", b" \xff", 1),
    }


def _padded(rng, lines):
    at = rng.randrange(len(lines))
    return {
        "a space ends a line": text(replaced(lines, at, f"{lines[at]} ")),
        "a line is indented": text(replaced(lines, at, f"\t{lines[at]}")),
    }


@target("text")
def exact_text(rng, form):
    lines = content.sentences(rng, rng.randint(3, 8))
    data = text(lines)
    return Sample(
        compare(form, rng.choice(("a.txt", "a.log", "a.out", "a.py", "A.TXT")), data),
        data,
        significant={
            **_changed_lines(rng, lines),
            **_padded(rng, lines),
            "the last newline is lost": data[:-1],
            "an empty last line": data + b"\n",
            "a form feed for a line end": data.replace(b"\n", b"\f", 1),
        },
        free={"CRLF": text(lines, "\r\n"), "CR": text(lines, "\r"), "a BOM": BOM + data},
    )


@target("diff", forms=("btest:plain",))
def plain_diff(rng, form):
    lines = content.sentences(rng, rng.randint(3, 8))
    at = rng.randrange(len(lines))
    return Sample(
        compare(form, "a.dat", text(lines)),
        text(lines),
        significant={
            **_changed_lines(rng, lines),
            "a line becomes a heading": text(replaced(lines, at, f"[bfan]> {lines[at]}")),
            "a heading mark within a line": text(replaced(lines, at, f"{lines[at]} [bfan]> x")),
        },
        free={
            **_padded(rng, lines),
            "CRLF": text(lines, "\r\n"),
            "a heading is added": text(inserted(lines, at, "[bfan]> run")),
        },
    )


@target("text-encoding")
def encoded_text(rng, form):
    encoding = rng.choice(("latin-1", "cp1252", "utf-16"))
    written = "café " + text(content.sentences(rng, 3)).decode()
    data = written.encode(encoding)
    return Sample(
        compare(form, "a.txt", data, encoding=encoding),
        data,
        significant={
            "an accent": written.replace("é", "è").encode(encoding),
            "saved as UTF-8": written.encode(),
        },
        free={"CRLF": written.replace("\n", "\r\n").encode(encoding)},
    )


@target("text-range")
def range_of_text(rng, form):
    grid = ["".join(rng.choices("abcdef", k=9)) for _ in range(9)]
    top, bottom, left, right = (rng.randint(*span) for span in ((2, 4), (5, 8)) * 2)

    def marked(line, column):
        row = "".join(replaced(grid[line - 1], column - 1, "é"))
        return text(replaced(grid, line - 1, row))

    limits = {"start_line": top, "end_line": bottom, "start_column": left, "end_column": right}
    return Sample(
        compare(form, "a.txt", text(grid), **limits),
        text(grid),
        significant={
            "the first character in range": marked(top, left),
            "the last character in range": marked(bottom, right),
            "the file ends within the range": text(grid[: bottom - 1]),
        },
        free={
            "the line above": marked(top - 1, left),
            "the line below": marked(bottom + 1, right),
            "the column before": marked(top, left - 1),
            "the column after": marked(bottom, right + 1),
        },
    )


@target("text-tolerance")
def numbers_in_text(rng, form):
    rtol, atol = 10.0 ** rng.randint(-8, -2), rng.choice((1e-12, 1e-6))
    value, time = real(rng), abs(real(rng))
    whole, node = rng.randint(1, 9), rng.randint(10**9, 10**10)
    fields = {
        "name": rng.choice(content.WORDS),
        "value": repr(value),
        "time": f"{time!r}s",
        "node": f"node{node}",
        "version": f"1.2.{node}",
        "zero": "-2.000000E-17",
        "whole": f"{whole}.",
        "end": "\n",
    }

    def written(**changes):
        layout = "{name} = {value} in {time}\n{node} runs {version}\n"
        layout += " 4.000000E+00{zero}\n[{whole} 2.]{end}"
        return layout.format_map(fields | changes).encode()

    return Sample(
        compare(form, "a.out", written(), rtol=rtol, atol=atol),
        written(),
        significant={
            "a number beyond tolerance": written(value=beyond(rng, value, rtol, atol)),
            "a time beyond tolerance": written(time=f"{beyond(rng, time, rtol, atol)}s"),
            "a sign": written(value=-value),
            "a number becomes NaN": written(value=rng.choice(("nan", "NaN"))),
            "a number becomes infinite": written(value=rng.choice(("inf", "1e999"))),
            "a number is lost": written(value=""),
            "a number is repeated": written(value=f"{value} {value}"),
            "a unit": written(time=f"{time!r}ms"),
            "a name": written(name=fields["name"].upper()),
            "a digit in a word": written(node=f"node{node + 1}"),
            "a digit in a version": written(version=f"1.2.{node + 1}"),
            "the last newline is lost": written(end=""),
        },
        free={
            "a number within tolerance": written(value=within(rng, value, rtol, atol)),
            "a time within tolerance": written(time=f"{within(rng, time, rtol, atol)}s"),
            "E form": written(value=f"{value:.16E}"),
            "D form": written(value=f"{value:.16E}".replace("E", "D")),
            "spaces before a number": written(value=f"   {value}"),
            "a space where a minus sign stood": written(zero=" 3.000000E-17"),
            "digits after a trailing point": written(whole=f"{whole}.0000000001"),
        },
    )


@target("text-fortran")
def fortran_exponents(rng, form):
    """Fortran drops the E from an exponent of three digits."""
    mantissa, sign, power = rng.uniform(0.2, 0.9), rng.choice("+-"), rng.randint(101, 290)

    def written(mantissa=mantissa, sign=sign, power=power):
        return text([f" flux  {mantissa:.7f}{sign}{power}"])

    return Sample(
        compare(form, "a.out", written(), rtol=1e-2),
        written(),
        significant={
            "the exponent by one": written(power=power + 1),
            "the sign of the exponent": written(sign="+" if sign == "-" else "-"),
            "the mantissa beyond tolerance": written(beyond(rng, mantissa, 1e-2)),
        },
        free={"the mantissa within tolerance": written(within(rng, mantissa, 1e-2))},
    )


def _flipped(rng, data, at):
    return bytes(replaced(data, at, data[at] ^ 1 << rng.randrange(8)))


@target("binary")
def binary(rng, form):
    # The larger sizes put the last byte at the edge of a block.
    data = rng.randbytes(rng.choice((7, 300, 4095, 4096, 65536))) + b"\n"
    options = rng.choice(({}, {"similarity": True}))
    return Sample(
        compare(form, rng.choice(("a.bin", "a.png", "a")), data, **options),
        data,
        significant={
            "a bit": _flipped(rng, data, rng.randrange(len(data))),
            "a bit of the last byte": _flipped(rng, data, len(data) - 1),
            "a NUL is appended": data + b"\0",
            "the last byte is lost": data[:-1],
            "CRLF": data.replace(b"\n", b"\r\n"),
            "a BOM": BOM + data,
            **content.damaged(rng, data),
        },
    )


@target("binary-range")
def range_of_bytes(rng, form):
    data, first, last = rng.randbytes(40), rng.randint(2, 15), rng.randint(16, 39)
    return Sample(
        compare(form, "a.bin", data, type="binary", start_line=first, end_line=last),
        data,
        significant={
            "the first byte in range": _flipped(rng, data, first - 1),
            "the last byte in range": _flipped(rng, data, last - 1),
            "the file ends within the range": data[: last - 1],
        },
        free={
            "the byte before": _flipped(rng, data, first - 2),
            "the byte after": _flipped(rng, data, last),
        },
    )
