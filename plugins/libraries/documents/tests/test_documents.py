import json
import sys

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest import Location, SymtestError
from symtest_documents import as_written, parse_json, parse_yaml, plain, read_document, violations

TRICKY = st.text('ab"\\/*,:{}[] é\n', max_size=8)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TRICKY,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TRICKY, inner, max_size=4),
)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(TRICKY, DATA, max_size=4), st.booleans())
def test_json_gives_the_standard_values_and_true_lines(data, comments):
    text = json.dumps(data, indent=1)
    table = parse_json(text, "f", comments=comments)
    assert plain(table) == data
    for key in data:
        assert text.split("\n")[table.at(key).line - 1].startswith(f" {json.dumps(key)}:")


@settings(derandomize=True, deadline=None)
@given(DATA)
def test_yaml_gives_the_standard_values(data):
    assert plain(parse_yaml(yaml.safe_dump(data), "f")) == data


@settings(derandomize=True, deadline=None)
@given(st.text('"{}[]:,a1 \n-&*<!#/\\', max_size=20))
def test_any_text_parses_or_is_refused_with_its_file(text):
    for parse in (parse_yaml, parse_json):
        try:
            parse(text, "f")
        except SymtestError as error:
            assert error.problems[0].location.path == "f"


def test_numbers_remember_their_spelling():
    assert [as_written(each) for each in parse_yaml("[1.10, 010, 1e-2, 2024-01-01, 7]", "f")] == [
        "1.10",
        "010",
        "1e-2",
        "2024-01-01",
        "7",
    ]


def test_merge_keys_lose_to_own_keys():
    assert parse_yaml("a: &a {x: 1, y: 1}\nb: {y: 2, <<: *a}", "f")["b"] == {"x": 1, "y": 2}


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yaml", BOMB.encode(), "aliases expand"),
        ("a.yaml", b"a: &a [*a]", "no complete anchor"),
        ("a.yaml", b"[" * 100_000, "a.yaml:1.*nest"),
        ("a.yaml", b"[" * 150 + b"]" * 150, "levels deep"),
        ("a.json", b"[" * 100_000, "levels deep"),
        ("a.yaml", b"a:\n\tb: 1", "a.yaml:2.*tabs"),
        ("a.yaml", b"a: 1\n---\nb: 2", "only one"),
        ("a.yaml", b"a: !!python/name:os.system x", "unsupported"),
        # Python 3.13 points at the comma, and earlier versions at the bracket.
        ("a.json", b'{"a": 1,\n}', f"a.json:{1 if sys.version_info >= (3, 13) else 2}.*jsonc"),
        ("a.json", b'{\n"a": 1, }', "a.json:2.*jsonc"),
        ("a.json", b'{"a": 1,\n"a": 2}', "a.json:2.*twice"),
        ("a.yaml", "a: 1".encode("utf-16"), "save the file as UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SymtestError, match=message):
        read_document(tmp_path / name)


def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path):
    (path := tmp_path / "a.JSON").write_bytes(b'\xef\xbb\xbf{\r\n"a": 1}')
    assert read_document(path).at("a").line == 2


def test_a_remembered_pass_does_not_cover_another_shape(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    schema = {"items": {"properties": {"name": {"type": "string"}}, "additionalProperties": False}}

    def check(text):
        found = violations(parse_yaml(text, "f"), schema, Location("f"), text_matters=False)
        return [f"{each.location}: {each.message}" for each in found]

    assert check("- name: a") == check("- name: b") == []
    assert check("- name: a\n- nmae: b") == ["f:2: unknown key 'nmae'; did you mean 'name'?"]
    assert check("- name: yes") == ["f:1: 'name' must be text, not true; put it in quotes"]
