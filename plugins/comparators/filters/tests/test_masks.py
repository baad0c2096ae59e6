"""Each standard mask on lines that real programs print: what it hides, and what it leaves."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest import SymtestError
from symtest_filters import Chain
from symtest_filters._stamps import mask_stamps

# What is «marked» must be masked, and all else must stay.
LINES = {
    "timestamps": """
        «2026-03-01T10:15:00.123456789+01:00» 42
        «2026-03-01T10:15:00,123456789-08:00» 42
        «2026-03-01 10:15:00,123» INFO 42
        «2026-03-01 10:15:00 -0500» 42
        «2026-03-01 10:15:00.5 +1000 AEST m=+0.000012345» 42
        «2026/03/01 10:15:00» 1024 bytes
        since «Sun 2026-03-01 10:15:00 CET»; 3 tasks
        «2026-03-01 10:15:00» ERR 7
        «2026-03-01 10:15:00» +1000 credits
        «2026-03-01 10:15:00» -0042
        «2026-03-01 10:15:00» +2500
        «2026-03-01 10:15:00»-«11:00:00»
        «2026-03-01 10:15:00»,42
        «2026-03-01 10:15:00»,512
        «2026-03-01 10:15:00»,512,7
        «2026-03-01 10:15:00»,512.5
        7,«10:15:00»,512
        ended at «2026-03-01 10:15:00,512»
        «Mar  9 08:15:02» 1024 bytes sent
        «Mar  9 08:15:02» 2048 bytes sent
        «Mar  9 08:15:02» GET 2000
        «Mar 19 08:15:02» host sshd[812]: 5 tries
        «Mon Mar  9 08:15:02 2026» 2048
        «Mon Mar  9 08:15:02» 4096 bytes
        «Mon Mar  9 08:15:02 PM CEST 2026»
        «Mon Mar 9 08:15:02 2026 +1000»
        [«Mon Mar 09 08:15:02.123456 2026»] [core:error]
        notAfter=«Mar  9 08:15:02 2026 GMT»
        Date: «Sun, 1 Mar 2026 10:15:00 +1100»
        «Sunday, 01-Mar-26 10:15:00 GMT»
        «Sun 01 Mar 2026 04:05:09 PM UTC»
        10.0.0.1 - - [«01/Mar/2026:10:15:00 -0700»] "GET /" 200 2026
        «01-Mar-2026 10:15:00.123» INFO
        «Mar 01, 2026 4:05:09 PM» org.Main run
        «March 1, 2026 at 4:05:09\u202fPM»
        «Sun Mar 01 2026 10:15:00 GMT+0100»
        E«0301 10:15:00.123456»    4711 main.cc:12] 3 left
        I«20260301 10:15:00.123456» 4711
        «03-01 10:15:00.123»  812  812 I App
        done «11/23/2025 11:40:10 AM», «2/3/2026 4:05:09 PM», «2/3/26, 4:05:09 pm»
        «01.03.2026 10:15:00» and «26/03/01 10:15:00»
        at «4:05:09 PM», «10:15:00» AMOUNT
        run_«20260301_101500».1 «20260301T101500Z» app-«2026-03-01_10-15-00».log
        order 20260301101500 12345678_123456 20261301_101500 20260301_1015001
        score 45/50/2026 «10:15:00», version 1.2.3.2026 «10:15:00», part 1234-56-78 «10:15:00»
        2026-03-01, 2026-03-01 12:30, 16:9, 1:10:20, 25:10:00, 10:15:001
        00:11:22:33:44:55 2001:db8::10:15:00 10:15:00::1 10.0.0.10:22:33 main.c:10:15:00
    """,
    "durations": """
        took «12ms», «1m3.5s», «2 seconds», «1h30m», «1.5e-05 s», «3 µs» and «4 min».
        «12 ms»: 5 files, «250 ns»/op, «5 min» «3 s»
        5m of cable, 5 m/s, 3 sheep, 2 søk, k8s, v1.2s, %5s, 10s.wav, the 1990s
        n=5 min=3, count 5 min 3 max 9, count 5 min: 3, 5 us-east, 2 second-hand
    """,
    "uuids": """
        id_«123e4567-e89b-12d3-a456-426614174000»-7
        f123e4567-e89b-12d3-a456-426614174000 123e4567e89b12d3a456426614174000
    """,
    "addresses": """
        <Thing at «0x7ffe12ab34cd»>+0x1f
        0xff00ff 0x0123456789abcdef01 deadbeefcafe 1920x1080000 0x1234567.8p3
    """,
    "pids": """
        pid «12» of 42, PPID=«1», process id: «7» left, "process": «9»}
        Process «12» exited with 3; process «13» (sh); process «14» is up; kill process «15».
        process 12 files, process 1 file, process 12 of 40, process 12 queued jobs
        process 3/10, process: 45%, process 1,200 rows, post-process 2, pid 0.25, rapid 5
    """,
    "ports": """
        localhost:«80» 10.0.0.1:«65535» [::1]:«9» [fe80::1%eth0]:«22» Port=«8080»/tcp
        report 80, export 3, support: 5, éport 5, port 1/24, port 10.0.0.1, port 70000
        main.py:12 example.com:80 [10:15:00]:42 a[1:2]:5 1.2.3.400:5 1.2.3.4.5:6
    """,
}
WORDS = {
    "timestamps": "<TIMESTAMP>",
    "durations": "<DURATION>",
    "uuids": "<UUID>",
    "addresses": "<ADDRESS>",
    "pids": "<PID>",
    "ports": "<PORT>",
}


@pytest.mark.parametrize("name", LINES)
def test_a_mask_hides_its_noise_and_nothing_beside_it(context, name):
    marked = [line.strip() for line in LINES[name].strip().split("\n")]
    lines = [re.sub("[«»]", "", line) for line in marked]
    wanted = [re.sub("«.*?»", WORDS[name], line) for line in marked]
    assert [*Chain.parse(name).lines(lines, context)] == wanted
    assert [*Chain.parse(name).lines(wanted, context)] == wanted


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.datetimes().map(lambda time: time.replace(year=2000 + time.year % 20 * 4)),
    st.sampled_from(
        [
            "%Y-%m-%dT%H:%M:%S.%fZ",
            "%Y-%m-%d %H:%M:%S",
            "%b %e %H:%M:%S",
            "%a %b %e %H:%M:%S %Y",
            "%a, %d %b %Y %H:%M:%S +0530",
            "%m/%d/%Y %I:%M:%S %p",
            "%Y%m%d_%H%M%S",
            "%H:%M:%S",
        ]
    ),
    st.integers(-99999, 99999),
    st.integers(-99999, 99999),
)
def test_numbers_beside_any_stamp_stay(time, form, before, after):
    line = f"{before} {time.strftime(form)} {after} bytes"
    assert mask_stamps(line, "T") == f"{before} T {after} bytes"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("\x1b[1;31mred\x1b(B\x1b[m\x1b[2K\x1b[?25l\x1b[2 q\x1b7", "red"),
        ("\x1b]8;;http://a\x1b\\link\x1b]8;;\x07", "link"),
        ("\x1b[31 failed", None),
        ("\x1b[ error", None),
        ("\x1b failed, \x1b5 errors", None),
        ("\x1b] 3 failed\x07", None),
        ("\x1b]0;title 3 failed", None),
    ],
)
def test_a_broken_escape_sequence_takes_no_text(context, text, wanted):
    assert Chain.parse("ansi").text(text, context) == (wanted or text)


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        (
            "/srv/job /srv/job/a.txt '/srv/job'. /srv/job@2",
            "<WORK> <WORK>/a.txt '<WORK>'. <WORK>@2",
        ),
        ("/tmp/a.b/c A=/tmp/a:/tmp/b (/tmp/a).", "<TMP>/c A=<TMP>:<TMP> (<TMP>)."),
        ("+/tmp/a file:///tmp/a b'/tmp/a' /scratch/a/7", "+<TMP> file://<TMP> b'<TMP>' <TMP>/7"),
        ("/tmp/symtest-a1b2c3d4/7/42.txt /srv/job/tmp/a", "<TMP>/42.txt <WORK>/tmp/a"),
        ("/srv/jobs /srv/job-2 /srv/job.old /old/srv/job /tmpfs/a /scratchy/a /tmp", None),
        ('**/tmp/a ~/tmp/a ./tmp/a $(A)/tmp/a ${A}/tmp/a "$A"/tmp/a %A%/tmp/a', None),
        ("c++/tmp/a [id]/tmp/a a//tmp/a http://tmp/a x.jar!/tmp/a", None),
    ],
)
def test_paths_masks_only_where_a_path_starts(context, text, stored):
    context.folder, context.environment["TMPDIR"] = "/srv/job", "/scratch"
    assert Chain.parse("paths").text(text, context) == (stored or text)
    assert Chain.parse("paths").text(stored or text, context) == (stored or text)


def test_trim_leaves_the_separators_of_fields(context):
    assert Chain.parse("trim").text("\xa0 \x1fa\x1f\t", context) == "\x1fa\x1f"


def test_columns_that_no_line_has_are_an_error(context):
    assert Chain.parse("columns 2").text("a\nb c", context) == "\nc"
    assert Chain.parse("columns 2").text("", context) == ""
    with pytest.raises(SymtestError, match=r"selects nothing.*no line has more than 1 field"):
        Chain.parse("columns 2").text("a,1\nb,2", context)


def test_a_long_line_of_near_misses_stays_as_it_is(context):
    """At this length, a search that is not linear would not end."""
    pieces = ["1", "1.", "1:", "1m", " ", "pid ", "[a:", "\x1b[1", "\x1b]0;", "$a", "."]
    line = "\n".join(f"process port /tmp/ 1 x{piece * 20_000}" for piece in pieces)
    assert Chain.parse([*WORDS, "ansi", "paths"]).text(line, context) == line
