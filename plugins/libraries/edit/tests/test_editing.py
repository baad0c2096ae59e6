import pytest

from symtest import SymtestError
from symtest_documents import plain, read_document
from symtest_edit import SpecFile

FILES = {
    "block.yaml": "# head é\nitems:\n  - n: 0  # zero\n    t: |\n      x\n\n  # about one\n  - n: 1\n    t:\n    - a\n  -\n    n: 2\n# tail\n",
    "flow.yaml": "items: [{n: 0, t: é}, {n: 1},\n  {n: 2}]  # tail\n",
    "pretty.jsonc": '{"items": [\n  {"n": 0, "t": "é]"}, // zero\n  {\n    "n": 1\n  },\n  {"n": 2}\n]} // tail\n',
    "line.json": '{"items":[{"n":0},{"n":1,"t":[]},{"n":2}]}',
}


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize("index", range(3))
@pytest.mark.parametrize("change", ["same", "copy", "remove", "set"])
@pytest.mark.parametrize("name", FILES)
def test_a_change_touches_only_its_item(project, name, change, index, windows):
    before = (("\ufeff" + FILES[name].replace("\n", "\r\n")) if windows else FILES[name]).encode()
    path = project.write(name, before)
    wanted, file = plain(read_document(path))["items"], SpecFile(path)
    item = (items := file.root.get("items")).children[index]
    if change == "same":
        file.replace(item, file.source(item))
        assert file.text.encode() == before
    elif change == "copy":
        file.insert_after(items, item, file.source(item))
        wanted.insert(index, wanted[index])
    elif change == "remove":
        file.remove(items, item)
        del wanted[index]
    else:
        file.set(item, "t", ["a: b", 1e-9])
        wanted[index]["t"] = ["a: b", 1e-9]
    file.save()
    assert plain(read_document(path))["items"] == wanted
    assert all(
        (word in file.text) == (word in FILES[name]) for word in ("head", "about one", "tail")
    )
    assert not windows or "\n" not in file.text.replace("\r\n", "")


def test_a_file_that_changed_meanwhile_is_left_alone(project):
    file = SpecFile(path := project.write("a.yaml", "a: 1"))
    path.write_text("a: 2")
    with pytest.raises(SymtestError, match="changed on disk"):
        file.save()
