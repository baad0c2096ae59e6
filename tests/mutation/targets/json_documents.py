"""The JSON comparator."""

import json
import re

from .. import content
from ..content import BOM, beyond, real, replaced, within, without
from ..model import Sample, target
from ..specs import compare


def verbatim(written):
    """A value that `render` writes as it stands, where Python would spell it another way."""
    return f"<<{written}>>"


def render(document, **layout):
    return re.sub(r'"<<(.*?)>>"', r"\1", json.dumps(document, **layout)).encode() + b"\n"


def nester(rng):
    """A function that puts a value at a random depth, among other values."""
    names = content.words(rng, rng.randint(0, 3))
    in_lists = [rng.random() < 0.5 for _ in names]

    def nest(value):
        for name, in_list in zip(names, in_lists, strict=True):
            value = [name, value, None] if in_list else {name: value, "more": []}
        return value

    return nest


def documents(rng):
    """A document, those that differ from it, and those that are the same JSON."""
    nest, count, long = nester(rng), rng.randint(2, 999), 2**53 + 4 * rng.randrange(10**6)
    balance, value = f"{rng.randint(10**11, 10**12)}.00000", real(rng)
    members = {
        "count": count,
        "id": long,
        "value": value,
        "balance": verbatim(f"{balance}1"),
        "tiny": verbatim("1e-400"),
        "name": f"é {rng.choice(content.WORDS)}",
        "done": True,
        "failed": 0,
        "parent": None,
        "items": content.words(rng, rng.randint(2, 5)),
        "empty": [],
    }

    def changed(**changes):
        return render(nest(members | changes))

    def listed(pairs):
        return render(nest(dict(pairs)))

    pairs, at = list(members.items()), rng.randrange(len(members))
    different = {
        "a digit": changed(count=int(content.other_digit(rng, str(count)))),
        "a sign": changed(value=-value),
        "a number by a hair": changed(value=value * (1 + 1e-14)),
        "a long integer by one": changed(id=long + 1),
        "a long decimal in its last digit": changed(balance=verbatim(f"{balance}2")),
        "a number too small for a double": changed(tiny=verbatim("2e-400")),
        "a number becomes a text": changed(count=str(count)),
        "true becomes 1": changed(done=1),
        "0 becomes false": changed(failed=False),
        "null becomes something empty": changed(parent=rng.choice(("", 0, False, [], {}))),
        "an empty list becomes an object": changed(empty={}),
        "a value is wrapped in a list": changed(count=[count]),
        "letter case": changed(name=members["name"].upper()),
        "a space after a text": changed(name=members["name"] + " "),
        "a member is lost": listed(without(pairs, at)),
        "a null member is added": changed(extra=None),
        "a name": listed(replaced(pairs, at, (pairs[at][0].title(), pairs[at][1]))),
        "a member comes twice": changed().replace(b'"count":', b'"count": 1, "count":'),
        **content.reshaped(rng, members["items"], "list item", lambda new: changed(items=new)),
    }
    same = {
        "the order of members": listed(content.reordered(rng, pairs)),
        "indentation": render(nest(members), indent=rng.choice((1, 4, "\t"))),
        "no escapes": render(nest(members), ensure_ascii=False),
        "a whole number gains a point": changed(count=float(count)),
        "E form": changed(count=verbatim(f"{count}0E-1")),
        "a long decimal gains a zero": changed(balance=verbatim(f"{balance}10")),
        "a double with 17 digits": changed(value=verbatim(f"{value:.17g}")),
        "a BOM": BOM + changed(),
    }
    return changed(), different, same


@target("json")
def exact(rng, form):
    data, different, same = documents(rng)
    different |= content.damaged(rng, data) | {"a second document follows": data + data}
    return Sample(compare(form, "a.json", data), data, different, same)


@target("json-tolerance")
def tolerance(rng, form):
    nest, value = nester(rng), real(rng)
    rtol, atol = 10.0 ** rng.randint(-9, -2), rng.choice((0, 1e-4))

    def changed(**changes):
        return render(nest({"value": value, "text": str(value), "done": True} | changes))

    return Sample(
        compare(form, "a.json", changed(), rtol=rtol, atol=atol),
        changed(),
        significant={
            "a number beyond tolerance": changed(value=beyond(rng, value, rtol, atol)),
            "a number within a text": changed(text=str(within(rng, value, rtol, atol))),
            "a number overflows": changed(value=verbatim("1e999")),
            "a number becomes null": changed(value=None),
            "true becomes 1": changed(done=1),
        },
        free={"a number within tolerance": changed(value=within(rng, value, rtol, atol))},
    )


@target("json-keys")
def keys(rng, form):
    nest = nester(rng)
    items = [{"id": n, "value": real(rng), "steps": [1, 2]} for n in rng.sample(range(99), 4)]
    at = rng.randrange(len(items))

    def changed(**changes):
        return render(nest(replaced(items, at, items[at] | changes)))

    return Sample(
        compare(form, "a.json", changed(), compare_mode="key-based", key_field="id"),
        changed(),
        significant={
            "a sign": changed(value=-items[at]["value"]),
            "a key": changed(id=100),
            "a key becomes a text": changed(id=str(items[at]["id"])),
            "the order of items with no key": changed(steps=[2, 1]),
            "an item is lost": render(nest(without(items, at))),
            "an item is repeated": render(nest([*items, items[at]])),
        },
        free={"the order of items": render(nest(content.reordered(rng, items)))},
    )


@target("json-ignore")
def ignore(rng, form):
    nest = nester(rng)
    ignored = ["meta.time", "runs[*].id", "**.pid", '["a.b"]']
    kept = ["meta.timeout", "time", "runs[*].size", "id", "**.ppid", "a.b"]
    values = {path: rng.randint(1, 999) for path in ignored + kept}

    def changed(path=None, runs=2):
        v = values | {path: 0}
        document = {
            "meta": {"time": v["meta.time"], "timeout": v["meta.timeout"]},
            "time": v["time"],
            "runs": [{"id": v["runs[*].id"], "size": v["runs[*].size"]}] * runs,
            "id": v["id"],
            "deep": nest({"pid": v["**.pid"], "ppid": v["**.ppid"]}),
            "a.b": v['["a.b"]'],
            "a": {"b": v["a.b"]},
        }
        return render(document)

    return Sample(
        compare(form, "a.json", changed(), ignore=ignored),
        changed(),
        significant={path: changed(path) for path in kept} | {"a run is lost": changed(runs=1)},
        free={path: changed(path) for path in ignored},
    )
