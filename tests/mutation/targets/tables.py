"""The CSV and TSV comparator. A table is a list of rows of texts, with its header first."""

from .. import content
from ..content import BOM, beyond, inserted, real, replaced, swapped, text, within, without
from ..model import Sample, target
from ..specs import compare

ID, NAME, LOAD, HEAT, NOTE = range(5)


class Table:
    """Random rows, of which one is chosen to be changed."""

    def __init__(self, rng, size=None, delimiter=",", notes=("ok", "a, b", 'say "hi"', "a\nb")):
        first = rng.choice((20260301, 2**53, 10**20)) + rng.randrange(1000)
        self.rows = [["id", "name", "load", "heat", "note"]]
        for number in range(first, first + 2 * (size or rng.randint(3, 7)), 2):
            name, note = rng.choice(content.WORDS), rng.choice(notes)
            self.rows.append([str(number), name, repr(real(rng)), repr(real(rng)), note])
        self.delimiter = delimiter
        self.at = rng.randrange(1, len(self.rows))
        self.row = self.rows[self.at]
        self.load, self.heat = float(self.row[LOAD]), float(self.row[HEAT])
        self.data = self.render(self.rows)

    def render(self, rows, end="\n", quote_all=False):
        def written(cell):
            is_special = self.delimiter in cell or '"' in cell or "\n" in cell
            if self.delimiter != "\t" and (quote_all or is_special):
                return '"' + cell.replace('"', '""') + '"'
            return cell

        return text((self.delimiter.join(map(written, row)) for row in rows), end)

    def with_row(self, row):
        return self.render(replaced(self.rows, self.at, row))

    def with_cell(self, column, value):
        return self.with_row(replaced(self.row, column, str(value)))


def _with_defaults(rng, form, name, table):
    rows, row, load = table.rows, table.row, table.load
    return Sample(
        compare(form, name, table.data),
        table.data,
        significant={
            "a whole number by one": table.with_cell(ID, int(row[ID]) + 1),
            "a number beyond tolerance": table.with_cell(LOAD, beyond(rng, load, 1e-5, 1e-8)),
            "a sign": table.with_cell(LOAD, -load),
            "a number becomes NaN": table.with_cell(LOAD, "nan"),
            "a number becomes infinite": table.with_cell(LOAD, "inf"),
            "a number gains a unit": table.with_cell(LOAD, f"{load}kg"),
            "an underscore in a number": table.with_cell(ID, f"{row[ID][0]}_{row[ID][1:]}"),
            "a cell is emptied": table.with_cell(rng.randrange(5), ""),
            "letter case": table.with_cell(NAME, row[NAME].upper()),
            "a space after a text": table.with_cell(NAME, f"{row[NAME]} "),
            "a text gains quotes": table.with_cell(NAME, f'"{row[NAME]}"'),
            "a cell is lost": table.with_row(row[:-1]),
            "a cell is added": table.with_row([*row, "0"]),
            "a header": table.render([replaced(rows[0], LOAD, "Load"), *rows[1:]]),
            "two columns change places": table.render([swapped(each, HEAT) for each in rows]),
            "an empty row in the middle": table.render(inserted(rows, table.at, [])),
            **content.reshaped(rng, rows, "row", table.render),
            **content.damaged(rng, table.data),
        },
        free={
            "a number within tolerance": table.with_cell(LOAD, within(rng, load, 1e-5, 1e-8)),
            "E form": table.with_cell(LOAD, f"{load:.16E}"),
            "D form": table.with_cell(LOAD, f"{load:.16E}".replace("E", "D")),
            "a number is padded": table.with_cell(LOAD, f"  {load} "),
            "CRLF": table.render(rows, "\r\n"),
            "a BOM": BOM + table.data,
            "empty rows at the end": table.data + b"\n\n",
            "the last newline is lost": table.data[:-1],
        },
    )


@target("csv")
def csv(rng, form):
    table = Table(rng)
    sample = _with_defaults(rng, form, rng.choice(("a.csv", "A.CSV")), table)
    sample.free["every cell is quoted"] = table.render(table.rows, quote_all=True)
    return sample


@target("csv-tsv")
def tsv(rng, form):
    table = Table(rng, delimiter="\t", notes=("ok", "a, b", '"tall', 'pipe 5"'))
    return _with_defaults(rng, form, "a.tsv", table)


@target("csv-long", every=8)
def long_csv(rng, form):
    """From 2,000 lines on, a regular table is read a column at a time."""
    table = Table(rng, size=2050, notes=("ok",))
    load = table.load
    return Sample(
        compare(form, "a.csv", table.data),
        table.data,
        significant={
            "a whole number by one": table.with_cell(ID, int(table.row[ID]) + 1),
            "a number beyond tolerance": table.with_cell(LOAD, beyond(rng, load, 1e-5, 1e-8)),
            "a number becomes NaN": table.with_cell(LOAD, "nan"),
            "a space after a text": table.with_cell(NOTE, "ok "),
            "the last row is lost": table.render(table.rows[:-1]),
        },
        free={"a number within tolerance": table.with_cell(LOAD, within(rng, load, 1e-5, 1e-8))},
    )


@target("csv-tolerances")
def tolerances(rng, form):
    table = Table(rng)
    wide = {rng.choice(("heat", "4")): {"rtol": 1e-2}}
    return Sample(
        compare(form, "a.csv", table.data, rtol=1e-9, atol=0, tolerances=wide),
        table.data,
        significant={
            "beyond the column's tolerance": table.with_cell(HEAT, beyond(rng, table.heat, 1e-2)),
            "beyond the common tolerance": table.with_cell(LOAD, beyond(rng, table.load, 1e-9)),
        },
        free={
            "within the column's tolerance": table.with_cell(HEAT, within(rng, table.heat, 1e-2)),
            "within the common tolerance": table.with_cell(LOAD, within(rng, table.load, 1e-9)),
        },
    )


@target("csv-ignore")
def ignore(rng, form):
    name, delimiter = rng.choice((("a.csv", ","), ("a.tsv", "\t")))
    table = Table(rng, delimiter=delimiter, notes=("ok", '"tall', 'pipe 5"'))
    return Sample(
        compare(form, name, table.data, ignore=["name", rng.choice(("note", "5"))]),
        table.data,
        significant={
            "the cell after an ignored one": table.with_cell(LOAD, -table.load),
            "the cell before an ignored one": table.with_cell(HEAT, -table.heat),
            "a cell is added after an ignored one": table.with_row([*table.row, "0"]),
            "a row is lost": table.render(without(table.rows, table.at)),
        },
        free={"an ignored cell": table.with_cell(rng.choice((NAME, NOTE)), "other")},
    )


@target("csv-keys")
def keys(rng, form):
    table = Table(rng)
    header, *body = table.rows
    exchanged = [[key[ID], *row[1:]] for key, row in zip(swapped(body, 1), body, strict=True)]
    return Sample(
        compare(form, "a.csv", table.data, key_columns=rng.choice((["id"], ["name", "id"]))),
        table.data,
        significant={
            "a key by one": table.with_cell(ID, int(table.row[ID]) + 1),
            "a sign": table.with_cell(LOAD, -table.load),
            "two rows exchange keys": table.render([header, *exchanged]),
            "a row is lost": table.render(without(table.rows, table.at)),
            "a row is repeated": table.render([*table.rows, table.row]),
        },
        free={"the order of rows": table.render([header, *content.reordered(rng, body)])},
    )


@target("csv-decimal")
def decimal_commas(rng, form):
    table = Table(rng, delimiter=";")

    def with_load(value):
        return table.with_cell(LOAD, value).replace(b".", b",")

    original = with_load(table.load)
    written = table.row[LOAD].encode()
    return Sample(
        compare(form, "a.csv", original, delimiter=";", decimal=","),
        original,
        significant={
            "a number beyond tolerance": with_load(beyond(rng, table.load, 1e-5, 1e-8)),
            "a point for the comma": original.replace(written.replace(b".", b","), written),
        },
        free={"a number within tolerance": with_load(within(rng, table.load, 1e-5, 1e-8))},
    )


@target("csv-range")
def range_of_cells(rng, form):
    table = Table(rng, size=6, notes=("ok",))
    top, bottom = rng.randint(2, 3), rng.randint(4, 6)

    def marked(line, field):
        row = replaced(table.rows[line - 1], field - 1, "other")
        return table.render(replaced(table.rows, line - 1, row))

    limits = {"start_line": top, "end_line": bottom, "start_column": 2, "end_column": 4}
    return Sample(
        compare(form, "a.csv", table.data, **limits),
        table.data,
        significant={"the first cell": marked(top, 2), "the last cell": marked(bottom, 4)},
        free={
            "a row beside the range": marked(rng.choice((top - 1, bottom + 1)), 3),
            "a column beside the range": marked(top, rng.choice((1, 5))),
        },
    )
