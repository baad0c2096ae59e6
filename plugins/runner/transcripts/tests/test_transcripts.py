from pathlib import Path

from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from symtest import Location
from symtest_transcripts import Given, Page, Shell, _session
from symtest_transcripts._model import Script

PIECES = st.lists(st.sampled_from([b"a", b" ", b"\n", b"\r\n", b"\xe9", b"\x0c", b"\xe2\x80\xa8"]))


@settings(
    max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(PIECES.map(b"".join), st.booleans(), st.data())
def test_rewriting_some_lines_leaves_every_other_byte(body, has_mark, choices):
    page = Page.of(b"\xef\xbb\xbf" * has_mark + body, Path("page"))
    assume(page.lines)
    start = choices.draw(st.integers(1, len(page.lines)))
    end = choices.draw(st.integers(start, len(page.lines)))
    passage = page.passage(start, page.lines[start:end])
    new = page.spliced(passage.span, passage.spelling(["new", *passage.texts]))
    assert new.lines == [*page.lines[:start], "new", *page.lines[start:]]
    assert new.data.startswith(page.data[: passage.span[0]])
    assert new.data.endswith(page.data[passage.span[1] :])


def test_each_command_gets_its_own_output_however_it_is_read(context, monkeypatch):
    monkeypatch.setattr(_session, "_CHUNK", 7)
    file = Given("-d/it's", Location("page", 1), b"kept\n")
    parts = ("seq 3; printf %0500d 0", "(exit 7)", file, "cat ./-d/*", "printf $0")
    session = _session.ShellSession(Script(Shell(("sh",)), parts), context)
    session.run(60)
    printed = {index: path.read_text() for index, path in session.files.items()}
    assert printed == {0: "1\n2\n3\n" + "0" * 500, 3: "kept\n", 4: "sh"}
    assert [session.codes[index] for index in range(5)] == [0, 7, 0, 0, 0]


def test_output_past_the_limit_is_refused(project):
    project.write("x.t", b"  $ yes | head -c 70000000\n  $ yes | head -n 1000001\n")
    said = project.symtest("run", exits=1).stdout
    assert "x.t:1: the output is over 64 MiB" in said
    assert "x.t:2: the output is over 1,000,000 lines" in said
