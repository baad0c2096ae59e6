"""The directory comparator. A folder is a mapping, in which None leaves a name out."""

from .. import content
from ..content import beyond, real, text, within
from ..model import Sample, target
from ..specs import Executable, Link, compare


@target("directory", every=2)
def tree(rng, form):
    lines, blob = content.sentences(rng, 3), rng.randbytes(20)
    files = {
        "a.txt": text(lines),
        ".hidden": blob,
        "sub": {"b.json": b'{"a": 1, "b": 2}'},
        "empty": {},
        "link": Link("a.txt"),
    }
    return Sample(
        compare(form, "out", files),
        files,
        significant={
            "a digit": files | {"sub": {"b.json": b'{"a": 1, "b": %d}' % rng.randint(3, 9)}},
            "a line is lost": files | {"a.txt": text(lines[1:])},
            "a hidden file": files | {".hidden": blob[1:]},
            "a file is lost": files | {"sub": {}},
            "an empty file is added": files | {rng.choice(("new", ".new")): b""},
            "a name": files | {"sub": {"B.json": files["sub"]["b.json"]}},
            "a file moves": files | {"sub": {}, "empty": files["sub"]},
            "an empty folder is lost": files | {"empty": None},
            "an empty folder becomes a file": files | {"empty": b""},
            "the target of a link": files | {"link": Link(".hidden")},
            "a broken link is added": files | {"new": Link("nowhere")},
            "the folder is empty": {},
            "the folder is missing": None,
        },
        free={
            "a mode": files | {".hidden": Executable(blob)},
            "CRLF in a text": files | {"a.txt": text(lines, "\r\n")},
            "the order of members in JSON": files | {"sub": {"b.json": b'{"b":2,"a":1}'}},
        },
    )


@target("directory-options", every=2)
def options(rng, form):
    value = real(rng)

    def tree(*, in_text=value, in_table=value, **others):
        files = {"a.txt": text([f"u {in_text}"]), "b.csv": text([f"u;{in_table}"])}
        return files | {"run.log": b"1", "run.log.1": b"1", "sub": {"x.log": b"1"}} | others

    types = {"csv": {"delimiter": ";"}}
    return Sample(
        compare(form, "out", tree(), ignore=["*.log"], rtol=1e-3, types=types),
        tree(),
        significant={
            "a text beyond tolerance": tree(in_text=beyond(rng, value, 1e-3)),
            "a table beyond tolerance": tree(in_table=beyond(rng, value, 1e-3)),
            "a name that starts like an ignored one": tree() | {"run.log.1": b"2"},
            "a file beside an ignored one": tree(sub={"x.log": b"1", "log": b""}),
        },
        free={
            "a text within tolerance": tree(in_text=within(rng, value, 1e-3)),
            "a table within tolerance": tree(in_table=within(rng, value, 1e-3)),
            "an ignored file": tree(sub={"x.log": b"2"}),
            "an ignored file is lost": tree() | {"run.log": None},
        },
    )
