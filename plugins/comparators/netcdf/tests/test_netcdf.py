import numpy as np
import pytest

from symtest import SymtestError, configure
from symtest_fields import require_library
from symtest_netcdf import NetCdf

netCDF4 = require_library("netCDF4")
CLASSIC = ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"]
HEAT = np.ma.masked_values([[1.0, 2.0, -1], [0.0, 5.0, 6.0]], -1)


def write(path, heat=HEAT, format="NETCDF4", then=lambda file: None, attributes=None, **storage):
    with netCDF4.Dataset(path, "w", format=format) as file:
        file.createDimension("t", None), file.createDimension("x", 3)
        file.title = "run é"
        file.createVariable("step", "i2", ("t",))[:] = range(len(heat))
        variable = file.createVariable("heat", storage.pop("type", "f8"), ("t", "x"), **storage)
        variable.setncatts({"units": "K"} | (attributes or {}))
        variable[:] = heat
        then(file)
    return path


def compare(context, old, new, **options):
    paths = write(context.folder / "old.nc", **old), write(context.folder / "new.nc", **new)
    return configure(NetCdf, options).compare(*paths, context)


def places(found):
    return [each.position for each in found.differences]


@pytest.mark.filterwarnings("ignore:endian-ness")
@pytest.mark.parametrize(
    "how",
    [{"format": each} for each in [*CLASSIC, "NETCDF4_CLASSIC"]]
    + [{"compression": "zlib", "chunksizes": (2, 1)}, {"endian": "big"}, {"fill_value": -9.0}]
    + [{"type": "i2", "attributes": {"scale_factor": 0.5, "add_offset": 1.0}}],
)
def test_how_values_are_stored_is_free(context, how):
    assert compare(context, {}, how).identical
    wrong = HEAT + np.array([[0, 0, 0], [0, 0.5, 0]])
    assert places(compare(context, {}, how | {"heat": wrong}, rtol=1e-6)) == ["heat[1, 1]"]


@pytest.mark.parametrize(
    ("change", "place"),
    [
        (lambda file: file["heat"].setncattr("units", "C"), "heat/attrs/units"),
        (lambda file: file.setncattr("title", b"run \xe9"), "attrs/title"),
        (lambda file: file.renameDimension("x", "y"), "heat/dimensions"),
        (lambda file: file.createDimension("spare", 2), "dimensions/spare"),
        (lambda file: file.createGroup("empty"), "empty"),
        (lambda file: file["heat"].__setitem__((0, 2), 3), "heat[0, 2]"),
        (lambda file: file["heat"].setncattr("add_offset", 100.0), "heat[0, 0]"),
        (lambda file: file["step"].__setitem__(1, 2), "step[1]"),
    ],
)
def test_everything_else_counts(context, change, place):
    assert places(compare(context, {}, {"then": change}, rtol=0.5))[0] == place


def test_the_types_of_netcdf_4(context):
    def adding(x, word):
        def add(file):
            group = file.createGroup("g")
            record = np.dtype([("x", "f8"), ("n", "i4")])
            kind = group.createCompoundType(record, "record")
            group.createVariable("records", kind, ("x",))[:] = np.array([(x, 1)] * 3, record)
            ragged = group.createVariable("ragged", group.createVLType("f8", "row"), ("x",))
            ragged[1] = np.array([1.0, x])
            group.createVariable("word", str)[...] = word
            group.createVariable("scalar", "f4")[...] = x
            group.createVariable("unwritten", "f4")

        return {"then": add}

    assert compare(context, adding(1, "a"), adding(1.0001, "a"), rtol=1e-3).identical
    found = compare(context, adding(1, "a"), adding(1.01, "b"), rtol=1e-3)
    assert places(found)[2:] == ["g/records[2].x", "g/ragged[1][1]", "g/word", "g/scalar"]


def test_interpolation_follows_the_dimension_and_not_its_length(context):
    def run(times):
        def add(file):
            file.createVariable("time", "f8", ("t",))[:] = times
            file.createVariable("depth", "f8", ("x",))[:] = [1, 5, 6]

        return {"heat": np.outer(times, [1, 2, 3]), "then": add}

    options = {"interpolate": "time", "rtol": 1e-9, "ignore": ["step"]}
    assert compare(context, run([0, 1, 2]), run([0, 0.3, 2]), **options).identical
    assert not compare(context, run([0, 1, 2]), run([0, 0.3, 1.5]), **options).identical


@pytest.mark.parametrize("format", [*CLASSIC, "NETCDF4"])
def test_a_truncated_file_is_an_error_though_it_ends_in_zeros(context, format):
    good = write(context.folder / "good.nc", np.zeros((2, 3)), format)
    data, cut = good.read_bytes(), context.folder / "cut.nc"
    for size in (0, 3, 40, 100, len(data) - 30, len(data) - 1):
        cut.write_bytes(data[:size])
        with pytest.raises(SymtestError, match=r"cut\.nc cannot be read as NetCDF"):
            NetCdf().compare(good, cut, context)


@pytest.mark.parametrize("records", [0, 1, 3])
def test_a_lone_record_variable_has_no_padding(context, records):
    with netCDF4.Dataset(path := context.folder / "a.nc", "w", format="NETCDF3_CLASSIC") as file:
        file.createDimension("t", None)
        file.createVariable("flag", "i1", ("t",))[:records] = range(records)
    assert NetCdf().compare(path, path, context).identical


def test_an_exaggeration_fails_a_sound_tolerance_only(context):
    source, target = write(context.folder / "a.nc"), context.folder / "b.nc"
    assert NetCdf(rtol=1e-3).exaggerate(source, target, context)
    assert not NetCdf(rtol=1e-3).compare(source, target, context).identical
    assert NetCdf(rtol=0.6).compare(source, target, context).identical


def test_the_library_leaves_the_environment_of_later_commands_alone(project):
    write(project / "a.nc", compression="zstd"), write(project / "b.nc")
    project.write(
        "a.txtar",
        """
        compare ${root}/a.nc ${root}/b.nc
        exec env
        stdout not contains HDF5_PLUGIN_PATH
        """,
    )
    project.environment.pop("HDF5_PLUGIN_PATH", None)
    assert "1 passed" in project.symtest("run", "a.txtar").stdout


def test_a_number_outside_the_valid_range_still_counts(context):
    narrow = {"attributes": {"valid_max": 4.0}}
    assert compare(context, narrow, narrow | {"fill_value": -9.0}).identical
    wrong = narrow | {"heat": HEAT + np.array([[0, 0, 0], [0, 1e9, 0]])}
    assert places(compare(context, narrow, wrong)) == ["heat[1, 1]"]


def test_a_scalar_outside_the_valid_range_still_counts(context):
    def holding(value):
        def add(file):
            file.createVariable("mass", "f8").valid_max = 4.0
            file.createVariable("unwritten", "f8").valid_max = 4.0
            file["mass"][...] = value

        return {"then": add}

    assert compare(context, holding(5), holding(5)).identical
    assert places(compare(context, holding(5), holding(1e9))) == ["mass"]
