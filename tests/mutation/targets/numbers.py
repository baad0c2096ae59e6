"""The rules for numbers, in every comparator that shares them."""

from functools import partial
from math import inf, nan

import numpy as np

from ..content import beyond, real, replaced, text
from ..model import Sample, target
from ..specs import compare
from . import hdf5, json_documents

# How each comparator's file is named, and made from a list of numbers.
FILES = {
    "text": ("a.txt", lambda values: text(f"u {each}" for each in values)),
    "csv": ("a.csv", lambda values: text(f"u,{each}" for each in values)),
    "json": ("a.json", json_documents.render),
    "xml": ("a.xml", lambda values: text(["<r>", *(f"<u>{each}</u>" for each in values), "</r>"])),
    "h5": (
        "a.h5",
        lambda values: hdf5.render({f"u{n}": np.array([v]) for n, v in enumerate(values)}),
    ),
}


def _extremes(name, render, rng, form):
    long, huge = rng.randrange(2**60, 2**62), rng.uniform(1, 1.7) * 1e308
    values = [long, huge, inf, nan]

    def having(at, value):
        return render(replaced(values, at, value))

    original = render(values)
    return Sample(
        compare(form, name, original, rtol=0, atol=2.5),
        original,
        significant={
            "a long integer beyond atol": having(0, long + rng.choice((-3, 3))),
            "a difference that overflows": having(1, -huge),
            "an infinity becomes something else": having(2, rng.choice((-inf, huge, nan))),
            "NaN becomes something else": having(3, rng.choice((0.0, inf))),
        },
        free={"a long integer within atol": having(0, long + rng.choice((-2, 2)))},
    )


def _data_filter(name, render, rng, form):
    large, small, other_small = real(rng), rng.uniform(1e-5, 4e-5), -rng.uniform(5e-5, 9e-5)
    mode = rng.choice(("both", "either"))
    options = {"filter_mode": mode} if mode == "either" else {}
    original = render([large, small])
    sample = Sample(
        compare(form, name, original, rtol=1e-6, atol=0, data_filter="abs>1e-4", **options),
        original,
        significant={"a value that passes the filter": render([beyond(rng, large, 1e-6), small])},
        free={"a value that fails it on both sides": render([large, other_small])},
    )
    one_sided = render(rng.choice(([0.0, small], [large, large])))
    if mode == "either":
        sample.free["a value that fails it on either side"] = one_sided
    else:
        sample.significant["a value that fails it on one side only"] = one_sided
        sample.significant["a small value becomes NaN"] = render([large, nan])
    return sample


for _type, _file in FILES.items():
    target(f"{_type}-extremes", every=3)(partial(_extremes, *_file))
    target(f"{_type}-data-filter", every=3)(partial(_data_filter, *_file))
