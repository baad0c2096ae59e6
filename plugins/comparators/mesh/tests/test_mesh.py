from functools import partial

import meshio
import numpy as np
import pytest

from symtest import SymtestError, configure
from symtest_mesh import Mesh

WRITERS = {
    "vtu": meshio.vtu.write,
    "vtu, lzma": partial(meshio.vtu.write, compression="lzma"),
    "vtu, ASCII": partial(meshio.vtu.write, binary=False),
    "vtk 5.1": meshio.vtk.write,
    "vtk 5.1, ASCII": partial(meshio.vtk.write, binary=False),
    "vtk 4.2": partial(meshio.vtk.write, fmt_version="4.2"),
    "vtk 4.2, ASCII": partial(meshio.vtk.write, fmt_version="4.2", binary=False),
    "msh 2.2": partial(meshio.gmsh.write, fmt_version="2.2"),
    "msh 4.1": meshio.gmsh.write,
}
LEGACY = """\
# vtk DataFile Version 3.0
written at noon
ASCII
DATASET UNSTRUCTURED_GRID
FIELD FieldData 1
TIME 1 1 double
0.5
POINTS 2 float
0 0 0 1 0 0
CELLS 2 5
2 0 1
1 1
CELL_TYPES 2
3 1
POINT_DATA 2
SCALARS heat double
LOOKUP_TABLE default
1.5 2.5
"""
GMSH = """\
$MeshFormat
2.2 0 8
$EndMeshFormat
$Comments
noon
$EndComments
$Nodes
2
1 0 0 0
2 1 0 0
$EndNodes
$Elements
1
1 1 2 7 1 1 2
$EndElements
$Own
eight
$EndOwn
$ElementNodeData
1
"stress"
1
0
3
0
1
1
1 2 5.5 6.5
$EndElementNodeData
""" + "".join(
    f'$NodeData\n1\n"heat"\n1\n{time}\n3\n0\n1\n2\n1 {heat}\n2 9\n$EndNodeData\n'
    for time, heat in ((0.25, 1.5), (0.75, 2.5))
)
GMSH4 = """\
$MeshFormat
4.1 0 8
$EndMeshFormat
$PhysicalNames
2
0 5 "wall"
1 7 "wall"
$EndPhysicalNames
$Entities
1 1 0 0
1 0 0 0 0
1 0 0 0 1 0 0 2 7 11 1 1
$EndEntities
$Nodes
1 2 1 2
1 1 0 2
1
2
0 0 0
1 0 0
$EndNodes
$Elements
2 2 1 2
0 1 15 1
1 1
1 1 1 1
2 1 2
$EndElements
"""


def written(folder, name, writer, *, heat=1 / 3, x=1.0, corner=2, load=1.0):
    mesh = meshio.Mesh(
        np.array([[0, 0, 0], [x, 0, 0], [0, 1, 0], [1, 1, 0]], float),
        [("triangle", np.array([[0, 1, corner], [1, 3, 2]]))],
        point_data={"heat": np.array([1, 2, heat, 4.0])},
        cell_data={"load": [np.array([[load, 0, 0], [0, 1, 0]])]},
    )
    WRITERS[writer](str(folder / name), mesh)
    return folder / name


def places(context, old, new, **options):
    return [
        each.position for each in configure(Mesh, options).compare(old, new, context).differences
    ]


def places_in_texts(context, old, new):
    for name, text in (("old", old), ("new", new)):
        (context.folder / name).write_text(text)
    return places(context, context.folder / "old", context.folder / "new", rtol=1e-6)


@pytest.mark.parametrize("writer", WRITERS)
def test_points_cells_and_data_count_in_every_encoding(context, writer):
    old = written(context.folder, "old", writer if writer.startswith("msh") else "vtu")

    def wrong(**change):
        return places(context, old, written(context.folder, "new", writer, **change), rtol=1e-6)

    assert wrong(heat=1 / 3 + 1e-9) == []
    assert wrong(heat=0.34) == ["point_data/heat[2]"]
    assert wrong(x=1.01) == ["points[1, 0]"]
    assert wrong(corner=3) == ["cells/triangle[0, 2]"]
    assert wrong(load=1.01) == ["cell_data/load[0, 0]"]


@pytest.mark.parametrize("writer", WRITERS)
def test_a_truncated_file_is_an_error_and_no_exit(context, writer):
    good, cut = written(context.folder, "good", writer), context.folder / "cut"
    for size in (0, 60, good.stat().st_size - 25):
        cut.write_bytes(good.read_bytes()[:size])
        with pytest.raises(SymtestError, match="cut cannot be read as a mesh"):
            places(context, good, cut)


@pytest.mark.parametrize(
    ("text", "old", "new", "place"),
    [
        (LEGACY, "noon", "night", None),
        (LEGACY, "\n", "\r\n", None),
        (LEGACY, "0.5", "0.6", "field_data/TIME[0]"),
        (
            LEGACY,
            "2 0 1\n1 1\nCELL_TYPES 2\n3 1",
            "1 1\n2 0 1\nCELL_TYPES 2\n1 3",
            "cells/types[0]",
        ),
        (GMSH, "noon", "night", None),
        (GMSH, "\n", "\r\n", None),
        (GMSH, "1.5", "1.6", "point_data/heat[0]"),
        (GMSH, "2.5", "2.6", "point_data/heat/step 2[0]"),
        (GMSH, "0.25", "0.3", "point_data/heat/time[0]"),
        (GMSH, "1 1.5\n2 9", "2 1.5\n1 9", "point_data/heat/tags[0]"),
        (GMSH, "6.5", "6.6", "corner_data/stress[1]"),
        (GMSH, "2 7 1", "2 8 1", "cell_data/gmsh:physical[0]"),
        (GMSH, "eight", "nine", "sections/Own[0]"),
        (GMSH4, "\n", "\r\n", None),
        (GMSH4, "2 7 11", "2 7 12", "entities/curve[0]"),
        (GMSH4, '0 5 "wall"', '0 6 "wall"', "field_data/wall[0]"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_meshio_would_drop_counts(context, text, old, new, place):
    assert places_in_texts(context, text, text.replace(old, new))[:1] == ([place] if place else [])


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        (LEGACY + "COLOR_SCALARS paint 1\n0.5 0.5\n", "1 of its arrays"),
        (LEGACY + "SCALARS heat double\nLOOKUP_TABLE default\n1.5 2.5\n", "1 of its arrays"),
        (LEGACY + "LOOKUP_TABLE own 1\n0 0 0 1\n", "its LOOKUP_TABLE"),
        (LEGACY.replace("UNSTRUCTURED_GRID", "POLYDATA"), "POLYDATA"),
        (LEGACY.replace("POINTS 2", "DIMENSIONS 9999 9999 9999\nPOINTS 2"), "unpacks to over"),
        (GMSH4.replace("2 7 11", "99 7 11"), "fewer numbers than it declares"),
        ("(0 a Fluent mesh)", "no VTK or Gmsh file"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_file_that_cannot_be_read_whole_is_refused(context, new, cause):
    with pytest.raises(SymtestError, match=f"new cannot be read as a mesh: .*{cause}"):
        places_in_texts(context, LEGACY, new)


def test_a_vtu_file_that_cannot_be_read_whole_is_refused(context):
    good = written(context.folder, "good", "vtu, ASCII").read_text()
    piece = good[good.index("<Piece") : good.index("</Piece>") + 8]
    for new, cause in (
        (good.replace(piece, piece * 2), "more than one Piece"),
        (good.replace("5\n5\n", "5\n99\n"), "1 of its cells"),
        (good.replace('Name="heat"', 'Name="heat" NumberOfComponents="3"'), "1 of its arrays"),
        (good.replace('Points="4"', 'Points="4000000000"'), "unpacks to over"),
    ):
        with pytest.raises(SymtestError, match=cause):
            places_in_texts(context, good, new)


@pytest.mark.parametrize(
    "array", ["NORMALS n float\n0 0 1 0 0 7", "TEXTURE_COORDINATES n 2 float\n0 0 0 7"]
)
def test_normals_and_texture_coordinates_are_data(context, array):
    old, new = (f"{LEGACY}{array}{digit}\n" for digit in "01")
    assert places_in_texts(context, old, new)[0].startswith("point_data/n[1, ")
