import pytest

from symtest import configure
from symtest_xml import Xml

CELLS = '<r><cell p="1e5"><u>9000 1e-3</u></cell><cell p="0.5"><u>5 0.0</u></cell></r>'


@pytest.mark.parametrize(
    ("old", "new", "options", "same"),
    [
        ('"0.5"', '"-9.5"', {"scale_tol": 1e-3}, True),
        ("5 0.0", "5 1e-7", {"scale_tol": 1e-3}, True),
        ("5 0.0", "5 1e-4", {"scale_tol": 1e-3}, False),
        ("5 0.0", "6 0.0", {"scale_tol": 1e-3}, False),
        ('p="', 'p="-', {"sign": "free"}, True),
        ('"0.5"', '"0.6"', {"tolerances": {"p": {"atol": 0.2}}}, True),
        ('"0.5"', '"0.6"', {"tolerances": {"/cell/@p": {"atol": 0.2}}}, True),
        ('"0.5"', '"0.6"', {"tolerances": {"cell/u": {"atol": 0.2}}}, False),
    ],
)
def test_numbers_whose_places_differ_only_in_their_indexes_are_a_field(
    context, old, new, options, same
):
    paths = context.folder / "old.xml", context.folder / "new.xml"
    paths[0].write_text(CELLS), paths[1].write_text(CELLS.replace(old, new))
    assert configure(Xml, options).compare(*paths, context).identical == same
