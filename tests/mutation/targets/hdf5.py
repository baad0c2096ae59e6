"""The HDF5 comparator. A file is a mapping from paths to datasets, links and attributes."""

import io
from typing import NamedTuple

import h5py
import numpy as np

from .. import content
from ..content import beyond, real, within
from ..model import Sample, target
from ..specs import compare


class Reference(NamedTuple):
    path: str
    region: slice | None = None


def render(entries, **storage):
    """None leaves a path out, and `{}` is a group. PATH@NAME is an attribute."""
    buffer = io.BytesIO()
    with h5py.File(buffer, "w") as file:
        for path, value in entries.items():
            owner, _, attribute = path.partition("@")
            if value is None:
                continue
            if isinstance(value, Reference):
                pointed = file[value.path]
                file[path] = pointed.regionref[value.region] if value.region else pointed.ref
            elif isinstance(value, h5py.VirtualLayout):
                file.create_virtual_dataset(path, value)
            elif attribute:
                (file[owner] if owner in file else file.create_group(owner)).attrs[attribute] = (
                    value
                )
            elif isinstance(value, dict):
                file.create_group(path)
            elif isinstance(value, np.ndarray):
                file.create_dataset(path, data=value, **storage)
            else:
                file[path] = value
    return buffer.getvalue()


def _floats(rng, *shape):
    return np.array([real(rng) for _ in range(np.prod(shape))]).reshape(shape)


def _edited(rng, array, edit, *args):
    """One element becomes `edit(rng, element, *args)`."""
    result, at = array.copy(), rng.randrange(array.size)
    result.flat[at] = edit(rng, array.flat[at], *args)
    return result


def _changer(entries):
    return lambda changes: render(entries | changes)


@target("h5", every=3)
def datasets(rng, form):
    field, ids = _floats(rng, 2, rng.randint(3, 5)), np.arange(4) + rng.randrange(2**53, 2**60)
    entries = {"run/u": field, "ids": ids, "run@step": (step := real(rng)), "/@title": "north"}
    new, data = _changer(entries), render(entries)
    return Sample(
        compare(form, rng.choice(("a.h5", "a.hdf5", "a.hdf")), data),
        data,
        significant={
            "a float beyond tolerance": new({"run/u": _edited(rng, field, beyond, 1e-5, 1e-8)}),
            "a float becomes NaN": new({"run/u": _edited(rng, field, lambda *_: np.nan)}),
            "an integer by one": new({"ids": _edited(rng, ids, lambda _, old: old + 1)}),
            "a shape": new({"run/u": field.reshape(-1, 2)}),
            "a row is lost": new({"run/u": field[:-1]}),
            "a float type": new({"run/u": field.astype("f4")}),
            "an integer type": new({"ids": ids.astype("u8")}),
            "a name": new({"run/u": None, "run/U": field}),
            "a dataset is lost": new({"ids": None}),
            "a dataset becomes a group": new({"ids": {}}),
            "an empty group is added": new({"extra": {}}),
            "an attribute by a hair": new({"run@step": step * (1 + 1e-12)}),
            "an attribute is lost": new({"run@step": None}),
            "an attribute of the root": new({"/@title": "North"}),
            "an attribute is added": new({"ids@unit": ""}),
            **content.damaged(rng, data),
        },
        free={
            "a float within tolerance": new({"run/u": _edited(rng, field, within, 1e-5, 1e-8)}),
            "compression": render(entries, compression="gzip", shuffle=True),
            "chunking": render(entries, chunks=True),
            "byte order": new({"run/u": field.astype(">f8"), "ids": ids.astype(">i8")}),
            "the order of creation": render({"ids": ids} | entries),
        },
    )


@target("h5-types", every=3)
def types(rng, form):
    number, value, (first, second) = rng.randrange(10**8, 10**9), real(rng), content.words(rng, 2)

    def table(number, value, name="x"):
        return np.array([(1, 2.0), (number, value)], [("id", "i8"), (name, "f8")])

    def ragged(*rows):
        return np.array([np.array(row) for row in rows], h5py.vlen_dtype("f8"))

    def enum(label):
        return np.array([0, 1], h5py.enum_dtype({"off": 0, label: 1}, "i1"))

    unread = h5py.VirtualLayout((2,), "f8")
    unread[:] = h5py.VirtualSource("absent.h5", "u", shape=(2,))
    entries = {
        "zeros": np.zeros(2),
        "table": table(number, value),
        "ragged": ragged([1.0], [2.0, value]),
        "state": enum(first),
        "name": first,
        "link": h5py.SoftLink("/table"),
        "reference": Reference("table"),
        "region": Reference("table", slice(0, 1)),
    }
    new, data = _changer(entries), render(entries)
    return Sample(
        compare(form, "a.h5", data),
        data,
        significant={
            "an integer field by one": new({"table": table(number + 1, value)}),
            "a field beyond tolerance": new({"table": table(number, beyond(rng, value, 1e-5))}),
            "the name of a field": new({"table": table(number, value, "y")}),
            "a value moves to another ragged row": new({"ragged": ragged([1.0, 2.0], [value])}),
            "a sign in a ragged row": new({"ragged": ragged([1.0], [2.0, -value])}),
            "an enum label": new({"state": enum(second)}),
            "zeros become a virtual dataset with no source": new({"zeros": unread}),
            "a text": new({"name": f"{first} "}),
            "the target of a link": new({"link": h5py.SoftLink("/state")}),
            "the target of a reference": new({"reference": Reference("state")}),
            "the region of a reference": new({"region": Reference("table", slice(1, 2))}),
        },
        free={
            "a field within tolerance": new({"table": table(number, within(rng, value, 1e-5))}),
            "the addresses of objects": render({"name": first, "state": enum(first)} | entries),
        },
    )


@target("h5-selection", every=3)
def selection(rng, form):
    """Each set of options leaves `run/u` and `run/v2` to compare, and not `run/v`."""
    u = _floats(rng, 3)
    entries = {"run/u": u, "run/v": u, "run/v2": u}
    options = rng.choice(
        (
            {"ignore": ["run/v"]},
            {"ignore": ["*/v"]},
            {"tables": ["run/u", "run/v2"]},
            {"table_regex": "run/v?[u2]"},
        )
    )
    new, data = _changer(entries), render(entries)
    return Sample(
        compare(form, "a.h5", data, **options),
        data,
        significant={
            "a chosen dataset": new({"run/u": -u}),
            "a chosen dataset is lost": new({"run/u": None}),
            "a name that starts like one left out": new({"run/v2": -u}),
        },
        free={"a dataset that is left out": new({"run/v": -u})},
    )


@target("h5-tolerances", every=3)
def tolerances(rng, form):
    u = _floats(rng, 4)
    entries = {"run/u": u, "run/u2": u, "/@created": 1, "run@created": 1}
    options = {"tolerances": {"run/u": {"rtol": 1e-2}}, "ignore": ["attrs/created"]}
    new, data = _changer(entries), render(entries)
    return Sample(
        compare(form, "a.h5", data, rtol=1e-9, atol=0, **options),
        data,
        significant={
            "beyond the dataset's tolerance": new({"run/u": _edited(rng, u, beyond, 1e-2)}),
            "beyond the common tolerance": new({"run/u2": _edited(rng, u, beyond, 1e-9)}),
            "the namesake of an ignored attribute": new({"run@created": 2}),
        },
        free={
            "within the dataset's tolerance": new({"run/u": _edited(rng, u, within, 1e-2)}),
            "an ignored attribute": new({"/@created": 2}),
        },
    )


@target("h5-structure", every=3)
def structure(rng, form):
    u = _floats(rng, 2, 3)
    data = render({"u": u})
    return Sample(
        compare(form, "a.h5", data, structure_only=True),
        data,
        significant={
            "a name": render({"v": u}),
            "a shape": render({"u": u.T}),
            "a type": render({"u": u.astype("f4")}),
        },
        free={"the values": render({"u": -u})},
    )
