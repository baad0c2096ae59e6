"""From entries as written to whole cases: the layered form, then `extends`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symtest import Suite, unknown
from symtest_documents import SUGGESTIONS, Table, as_written, merged

from .schema import EXECUTION, SCHEDULING

LAYERS = dict.fromkeys(EXECUTION, "execution") | dict.fromkeys(SCHEDULING, "scheduling")


def layered(entry: Table) -> Table:
    """Flat keys moved to their layer, where a key that is already there wins."""
    moved = Table(entry.location)
    for key, value in entry.items():
        layer = LAYERS.get(key, key)
        if layer not in ("execution", "scheduling"):
            moved.put(key, value, entry.at(key))
            continue
        if layer not in moved:
            moved.put(layer, Table(entry.at(key)), entry.at(key))
        if key == layer:
            moved[layer] = merged(moved[layer], entry.table(key), deep=False)
        elif key not in moved[layer]:
            moved[layer].put(key, value, entry.at(key))
    return moved


def _extended(base: Table, child: Table) -> Table:
    """A child's steps take the place of its base's command."""
    if not base:
        return child
    both = merged(base, child)
    if (own := child.table("execution")).get("steps"):
        both["execution"] = merged(Table(own.location), both["execution"])
        for key in {"command", "args"} - own.keys():
            both["execution"].pop(key, None)
    return both


def resolve(entries: Sequence[Table], suite: Suite, *, complete: bool) -> Iterator[Table]:
    """Each case that runs, merged with all its bases."""
    named = {as_written(entry["name"]): entry for entry in entries if "name" in entry}
    done: dict[int, Table | None] = {}
    for entry in entries:
        if "name" not in entry:
            suite.error("a case needs a 'name'", entry.location)
            continue
        chain: dict[int, Table] = {}
        link: Table | None = entry
        base: Table | None = Table(entry.location)
        while link is not None and id(link) not in done:
            chain[id(link)] = link
            if link.get("extends") is None:
                link = None
                break
            name, place = as_written(link["extends"]), link.at("extends")
            if (link := named.get(name)) is None or id(link) in chain:
                if link is not None:
                    names = [*(as_written(each["name"]) for each in chain.values()), name]
                    suite.error(f"extends cycle: {' -> '.join(names)}", place)
                elif complete:
                    choices = named if len(suite.errors) < SUGGESTIONS else ()
                    suite.error(f"extends an {unknown('case', name, choices)}", place)
                link = base = None
        if link is not None:
            base = done[id(link)]
        for key, each in reversed(chain.items()):
            base = done[key] = None if base is None else _extended(base, layered(each))
        if base is not None and not entry.get("abstract"):
            yield base
