import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest import SymtestError
from symtest_filters import Chain, quote


@pytest.mark.parametrize(
    ("chain", "text", "wanted"),
    [
        (
            "timestamps",
            "2026-01-02T03:04:05.678Z x 2026-01-02 12:30",
            "<TIMESTAMP> x 2026-01-02 12:30",
        ),
        (
            "timestamps",
            "Fri Dec 25 18:45:35 UTC 2026; [25/Dec/2026 18:45:35]",
            "<TIMESTAMP>; [<TIMESTAMP>]",
        ),
        ("timestamps", "mac 02:00:00:00:00:10 at 09:00:01", "mac 02:00:00:00:00:10 at <TIMESTAMP>"),
        (
            "durations",
            "in 1.5s, 20 ms, 1m3s; 3 sheep, 5 m",
            "in <DURATION>, <DURATION>, <DURATION>; 3 sheep, 5 m",
        ),
        ("uuids", "id_123E4567-e89b-12d3-a456-426614174000.", "id_<UUID>."),
        ("addresses", "at 0x7ffe12ab34cd flags 0x1f", "at <ADDRESS> flags 0x1f"),
        ("pids", 'pid 12, PID=3, "pid": 4, rapid 5', 'pid <PID>, PID=<PID>, "pid": <PID>, rapid 5'),
        (
            "ports",
            "127.0.0.1:80 [::1]:9 port 5 report 6",
            "127.0.0.1:<PORT> [::1]:<PORT> port <PORT> report 6",
        ),
        ("paths", "/tmp/tmpab_c/out.txt /var/tmp/x", "<TMP>/out.txt /var/tmp/x"),
        ("ansi | trim", " \x1b[1;31mred\x1b[0m ", "red"),
        ("sort | unique", "b\na\nb", "a\nb"),
        ("keep 'a|b' | drop b", "a\nb\nc", "a"),
        (r"replace '(\d)''s' \1", "7's", "7"),
        ("columns 3-,1 ';'", "a;b;c;d", "c;d;a"),
    ],
)
def test_a_filter_masks_its_noise_and_no_more(context, chain, text, wanted):
    assert Chain.parse(chain).text(text, context) == wanted


@pytest.mark.parametrize(
    "chain", ["sort x", "drop", "drop (", "drop 'a", r"replace a \9", "columns 3-1", "sort |"]
)
def test_a_bad_filter_is_refused(context, chain):
    with pytest.raises(SymtestError):
        Chain.parse(chain).check(context)


@settings(derandomize=True)
@given(st.lists(st.text("a '\"|\\")))
def test_quoted_arguments_come_back(args):
    first, second = Chain.parse(" ".join(["f", *map(quote, args), "| g"])).uses
    assert (first.args, second.name) == (tuple(args), "g")
