import pickle
import zipfile

import numpy as np
import pytest

from symtest import SymtestError, configure
from symtest_npy import Npy

GRID = np.arange(1.0, 25).reshape(2, 3, 4)
WAVE = np.sin(np.linspace(0, 6, 1000))


def compare(context, old, new, **options):
    paths = context.folder / "old.npy", context.folder / "new.npy"
    for path, content in zip(paths, (old, new), strict=True):
        with open(path, "wb") as file:
            content(file) if callable(content) else np.save(file, content)
    return configure(Npy, options).compare(*paths, context)


@pytest.mark.parametrize("stored", [np.asarray, np.asfortranarray, lambda a: a.astype(">f8")])
def test_order_and_byte_order_are_free(context, stored):
    assert compare(context, GRID, stored(GRID)).identical
    wrong = GRID.copy()
    wrong[1, 0, 2] += 1e-12
    assert [d.position for d in compare(context, GRID, stored(wrong)).differences] == [
        "array[1, 0, 2]"
    ]


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_archives_arrays_are_its_fields(context, save):
    def archive(save, heat):
        return lambda file: save(file, heat=heat, step=3, name="run", none=np.empty((0, 2)))

    good = archive(np.savez, GRID)
    assert compare(context, good, archive(save, GRID * (1 + 1e-9)), rtol=1e-6).identical
    assert "heat[" in compare(context, good, archive(save, GRID * 1.01), rtol=1e-6).summary


@pytest.mark.filterwarnings("ignore:Stored array in format 3")
def test_a_member_of_records_is_a_field(context):
    def records(x):
        return np.array([(1, x, "2020-01-01")], [("n", "i4"), ("x", "f8"), ("τ", "M8[D]")])

    assert compare(context, records(1), records(1.01), tolerances={"x": {"rtol": 0.02}}).identical
    assert compare(context, records(1), records(1.01)).differences[0].position == "array[0].x"


def test_an_array_behind_the_first_counts(context):
    def two(second):
        return lambda file: (np.save(file, GRID), np.save(file, second))

    assert compare(context, two(1.0), two(2.0)).differences[0].position == "array#2"


@pytest.mark.parametrize(
    ("new", "options", "same"),
    [
        (WAVE + 1e-6 * np.cos(np.arange(1000)), {"rtol": 1e-5, "norm": "l2"}, True),
        (WAVE + 1e-6 * np.cos(np.arange(1000)), {"rtol": 1e-7, "norm": "l2"}, False),
        (np.where(np.arange(1000) == 3, np.nan, WAVE), {"rtol": 1, "norm": "l2"}, False),
        (-WAVE, {"sign": "free"}, True),
        (np.r_[WAVE[:500], -WAVE[500:]], {"sign": "free"}, False),
        (np.nextafter(WAVE, 9), {"ulps": 1}, True),
        (WAVE + 1e-6 * np.cos(np.arange(1000)), {"ulps": 4}, False),
    ],
)
def test_norms_signs_and_ulps(context, new, options, same):
    assert compare(context, WAVE, new, **options).identical == same


def truncated(file):
    np.save(file, GRID)
    file.truncate(file.tell() - 1)


def damaged_archive(file):
    np.savez(file, heat=GRID)
    file.seek(250)
    file.write(b"x")


def bomb(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("heat.npy", b"")
        archive.filelist[0].file_size = 2**31 - 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (np.array([{}]), "'array' is a pickle"),
        (lambda file: np.savez(file, heat=np.array([{}])), "'heat' is a pickle"),
        (lambda file: pickle.dump(GRID, file), "it is a pickle"),
        (truncated, "'array' lacks 1 bytes"),
        (damaged_archive, "Bad CRC"),
        (bomb, "unpacks to over 512 MiB"),
        (lambda file: None, "EOF"),
    ],
)
def test_a_bad_file_is_an_error(context, content, cause):
    with pytest.raises(SymtestError, match=f"new.npy cannot be read as a numpy file: .*{cause}"):
        compare(context, GRID, content)


def test_an_exaggeration_fails_a_sound_tolerance_only(context):
    np.savez(source := context.folder / "a.npz", heat=GRID, step=3)
    assert Npy(rtol=1e-3).exaggerate(source, target := context.folder / "b.npz", context)
    assert not Npy(rtol=1e-3).compare(source, target, context).identical
    assert Npy(rtol=0.6).compare(source, target, context).identical
