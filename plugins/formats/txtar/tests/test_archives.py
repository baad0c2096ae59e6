import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from symtest import Status, SymtestError, api
from symtest.testing import run_suite
from symtest_txtar import words
from symtest_txtar.archive import Archive, holds_marker

quick = settings(
    max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
PIECES = st.lists(
    st.sampled_from(
        [b"-- ", b" --", b"a", b" ", b"\n", b"\r\n", b"\xff", b"-- a --\n", b"\xc2\xa0"]
    )
).map(b"".join)


@quick
@given(PIECES | st.binary())
def test_parsing_then_writing_gives_the_same_bytes(data):
    archive = Archive.parse(data)
    assert bytes(archive) == data
    assert all(data[slice(*section.span)] == section.data for section in archive.sections)


@quick
@given(st.lists(st.text(st.sampled_from("a \"$'\\{}#"))))
def test_quoting_then_splitting_gives_the_same_arguments(arguments):
    line = " ".join(map(words.quote, arguments))
    assert [words.SPELLING.fill(word, {}) for word in words.split(line)] == arguments


@settings(quick, max_examples=40)
@given(PIECES, PIECES, PIECES)
def test_an_update_changes_only_its_section_and_only_once(project, old, new, other):
    assume(not any(holds_marker(each) for each in (old, new.strip(), other)))
    project.write("new", new)
    head, tail = (
        b"exec cat ${root}/new\r\noutput equals file want\n--  want --\r\n",
        b"-- other --\n" + other,
    )
    path = project.write("t.txtar", head + old + b"\n" + tail)

    def update():
        report = api.run(api.load(path), workspace=project.folder, update_baseline=True)
        return report.results[0]

    first = update()
    assume("marker" not in first.message)
    assert first.status is Status.PASSED
    after = path.read_bytes()
    assert after.startswith(head)
    assert after.endswith(b"\n" + tail)
    assert (update().updated, path.read_bytes()) == ((), after)


@pytest.mark.parametrize("name", [b"test-config.yaml", b"test-config.json"])
def test_embedded_settings_must_be_utf_8(project, name):
    project.write("t.txtar", b'exec true\n-- %s --\n{\n"caf\xe9": {}}\n' % name)
    with pytest.raises(SymtestError, match=r"t.txtar:4: not UTF-8"):
        run_suite(project.folder)
