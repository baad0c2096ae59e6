"""What fuzz.py can fuzz. A target only parses its text, and never runs a command that is in it."""

import contextlib
import json
import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

import symtest_re2
from symtest import Context, Session, Suite, SymtestError
from symtest_btest._commands import split
from symtest_cases._translate import split_command
from symtest_cases.loader import CaseFiles
from symtest_changed._syscalls import Log
from symtest_comparing import Chain
from symtest_comparing.patterns import Pattern, Sieve
from symtest_cram import _parser as cram_parser
from symtest_deadlines import deadline
from symtest_documents import dump_yaml, parse_json, parse_yaml, plain
from symtest_documents.txtar import encode
from symtest_http import _urls
from symtest_markdown import _parser as markdown_parser
from symtest_masking import Secrets
from symtest_numbers import DataFilter
from symtest_reader import plain_text
from symtest_select._expressions import parse_tags
from symtest_terminal._keys import sequence
from symtest_terminal._screen import Screen
from symtest_testscript import _words as testscript_words
from symtest_testscript.loader import Testscript
from symtest_transcripts import Page, Typed
from symtest_txtar import words
from symtest_txtar._script import load_script
from symtest_txtar.archive import Archive

TARGETS = {}
"""Each function and its seeds, by its name."""
ROOT = Path(__file__).parent.parent
CUT = "\f"
"""It parts the inputs of a target that takes two."""


class Scratch(NamedTuple):
    session: Session
    folder: Path

    def write(self, name, text):
        (path := self.folder / name).write_bytes(encode(text))
        return path


def target(*seeds):
    def register(function):
        TARGETS[function.__name__] = function, seeds
        return function

    return register


@contextlib.contextmanager
def no_refusal():
    """For text that symtest itself has written."""
    try:
        yield
    except SymtestError as error:
        raise AssertionError(error) from error


@target(
    *(path.read_text() for path in ROOT.glob("[et]*/*/*.txtar")),
    "with matrix: {a: [1]}\nshell a | b\nstdin c\nterm t start a\nterm t press ctrl-c\n"
    "-- test-config.yaml --\nexclusive: true\n",
)
def txtar(text, scratch):
    assert bytes(Archive.parse(encode(text))) == encode(text)
    load_script(scratch.write("t.txtar", text), "t.txtar", Suite(scratch.session))


@target("a and not (b or c)")
def tags(text, scratch):
    matches, names = parse_tags(text)
    matches(names), matches(())


@target("""a "b c" 'd' \\e | replace 'x''' $y""")
def commands(text, scratch):
    split_command(text), words.split(text)
    assert words.split(words.quote(text)) == [text.replace("$", "$$")]
    with contextlib.suppress(SymtestError):
        Chain.parse(text)
    split(text)


@target(
    'Ether(dst="02:00:00:00:00:01")/Dot1Q(vlan=1)/IP(dst="192.0.2.1", ttl=(1,2))/TCP(flags="S", options=[("MSS", 1)])/("x"*3)',
    'IPv6(dst="::1")/UDP()/DNS(qd=DNSQR(qname="a"))',
    "ARP(op=2)",
)
def packets(text, scratch):
    import symtest_packets  # Scapy is slow to import.

    frames = symtest_packets.build(text)
    symtest_packets.Pattern(text).differences(frames[0])


@target("abs >= 1.5e-6")
def data_filters(text, scratch):
    DataFilter.parse(text).keeps(1.0)


def check_an_update(text, scratch, parse):
    """The text is a page and then an output. An update to that output holds, and moves no command."""
    written, _, printed = text.partition(CUT)
    page, output, code = Page.of(encode(written), Path("page")), encode(printed), len(printed) % 2
    commands = parse(page)
    passage, notation = commands[0].output, commands[0].notation
    with Context(scratch.session) as context, deadline(context, 2, "a regex"):
        notation.hint(passage.texts)
        if notation.holds(passage.texts, output, code, context):
            return
        lines = notation.updated(passage.texts, output, code, context)
        if notation.objection(passage.texts, lines):
            return
        new_page = page.spliced(passage.span, passage.spelling(lines))
        if new_page.line_end != page.line_end:
            return  # The page had mixed line ends, and the last LF has gone.
        with no_refusal():
            updated = parse(new_page)
        assert [each.command for each in updated] == [each.command for each in commands]
        assert notation.holds(updated[0].output.texts, output, code, context)


@target(
    "Prose\n\n  $ a\n  > b\n  c\\d+ (re)\n  d* (glob)\n  \\x00 (esc)\n  e (no-eol)\n  [1]\n  $ f |\n\fc1\nd\n\0\ne",
    "#!perl\nuse strict;\r\n  $ a\r\n  (a|b) (re)\r\n\f$ a\n> b\n[1]\n",
)
def cram(text, scratch):
    def parse(page):
        cram_parser.objection(page, 2)
        commands = cram_parser.commands(page, 2)
        list(cram_parser.doubts(page, commands, 2))
        return commands

    check_an_update(text, scratch, parse)


@target(
    '```text file="a b"\nx\n```\n\n```console\n$ a \\\n> b\nc [..] ${work}\n...\n[1]\n$ d\n```\n\fc 1 2\n$ a\n[3]\n',
    "> 1. a\n>\n>    ~~~{.console}\n>    $ a\n>    b\n>    ~~~\n<!--\n```console skip\n-->\n\f> a\n\n\tb ${x}\n",
    "- ```console\r\n  $ a\r\n  ```\r\n\f...\n",
)
def markdown(text, scratch):
    def parse(page):
        entries = markdown_parser.entries(page, lambda message, place: None)
        return [each for each in entries if isinstance(each, Typed)]

    check_an_update(text, scratch, parse)


@target(
    "# a\n[!linux] [exec:a] [go1.9] ! exec a 'b''c' $X ${Y@R} &n&\nwait n\nkill -INT n\nenv X=1\ncd d\n"
    "cmp stdout want\nstdout -count=2 'a+'\nexists -readonly a\nchmod 644 a\nsymlink a -> b\nttyin -stdin a\n"
    "compare a b rtol=1\nready port 1\nskip\nstop\n-- want --\na\n-- $WORK/d/e --\n"
)
def testscript(text, scratch):
    quoted = "'" + text.replace("'", "''") + "'"
    assert testscript_words.filled(testscript_words.split(quoted), str) == [text]
    path = scratch.write("t.txtar", text)
    Testscript().advice(path, {1})
    Testscript().load(path, path.name, Suite(scratch.session, thorough=True))


@target("(?m)^a+\\b(?P<n>[^é]|\\pL){1,3}$\faé\nab", "x*\féx")
def re2(text, scratch):
    pattern, _, subject = text.partition(CUT)
    found, count = symtest_re2.search(pattern, subject), symtest_re2.count(pattern, subject)
    assert found is not None or not count
    assert count or not found


@target("a [..] b\n...\n${work} $${x} ${[..]} ${$}\n${...}\n\fa 1 c\nd\n[..] ${x} $\r\n...\n")
def patterns(text, scratch):
    """A text matches the pattern that an update writes, and `compare` agrees with `matches`."""
    written, _, seen = text.partition(CUT)
    sieve = Sieve(margin=" \n") if len(text) % 2 else Sieve()
    with Context(scratch.session) as context:
        pattern = Pattern(written, seen, sieve, context, ("a", "b"))
        assert pattern.matches == pattern.compare().identical
        if not pattern.matches:
            updated = pattern.updated()
            with no_refusal():
                assert Pattern(updated, seen, sieve, context, ("a", "b")).matches


@target(
    "matrix: {a: [1, x], b: [true], exclude: [{a: 1}]}\ntimeout: 1m30s\nretry_count: '${a}'",
    "each: 'corpus/[0]*'\nenv: {A: '${stem}', B: null}\npath: [a]\ninputs: [corpus]\nisolate: yes",
    "resources: {cpu_cores: 1, priority: '2.5', max_memory_mb: .inf}\nlocks: [a]\ndepends_on: [t]",
    "skip_if: [linux, exec a, env B]\nsecrets: [A]\npass_env: [B]\noutput_encoding: utf-16\ntimeout: 5",
)
def settings(text, scratch):
    if "**" in text:
        return  # It could search the whole disk.
    keys = "".join(f"    {line}\n" for line in text.split("\n"))
    spec = f"test_cases:\n  - name: t\n    command: a\n    expected: {{return_code: 0}}\n{keys}"
    path = scratch.write("test_cases.yaml", spec)
    suite = Suite(scratch.session, thorough=len(text) % 2 == 0)
    list(CaseFiles().load(path, path.name, suite))


@target(
    "a: &a {b: [1, 0x1f, 1e3, yes, null, 2001-01-01]}\nc: {<<: *a, d: !!str 1}\ne: |\n  f\n",
    '{"a": [1.5e3, "\\u00e9", null], /* b */ "c": {}} // d',
)
def documents(text, scratch):
    text = encode(text).decode(errors="replace")  # Callers refuse what is not UTF-8.
    with contextlib.suppress(SymtestError):
        parse_json(text, "a.jsonc", comments=True)
    with contextlib.suppress(SymtestError):
        data = parse_json(text, "a.json")
        assert json.dumps(plain(data)) == json.dumps(json.loads(text))
    dump_yaml(plain(parse_yaml(text, "a.yaml")))


@target("/a\fb")
def strace(text, scratch):
    """The text is a folder and a name. No name can be misread, and no line that is cut short."""
    folder, _, name = text.partition(CUT)
    if not folder.startswith("/") or not name or "\0" in text:
        return
    here, file = ("".join(f"\\x{byte:02x}" for byte in encode(each)) for each in (folder, name))
    lines = [
        f'1 openat(AT_FDCWD<{here}>, "{file}", O_RDONLY <unfinished ...>',
        "1 <... openat resumed>) = -1 ENOENT (No such file or directory)",
        f'2 chdir("{file}") = 0',
        "1 clone(child_stack=NULL, flags=SIGCHLD) = 2",
        f"2 fchdir(3<{here}>) = 0",
        "2 +++ exited with 0 +++",
    ]
    opened, _, moved, returned = Log("/").calls(lines)
    assert opened.paths == moved.paths == (os.path.join(folder, name),)
    assert (opened.error, returned.paths) == ("ENOENT", (folder,))
    # Another process's line, or a full disk, may cut one anywhere.
    at = len(name) % len(lines)
    lines[at] = lines[at][: sum(encode(text)) % len(lines[at])]
    list(Log("/").calls(lines))


@target("ctrl-alt-shift-f5", "shift-tab", "ctrl-?", "alt-ß")
def keys(text, scratch):
    assert encode(sequence(text, application_cursor=len(text) % 2 == 0))


@target(
    "a\x1b[1;31mb\x1b[2;3H\x1b[?1049h\x1b[2J\x1b[3b\x1b[2;4r\x1b[2S\x1b[6n\r\n漢é\x1b(0q\x1b]0;t\x07\x1b7\x1b8",
    "a\ba\r\r\nb\x1b[?6h\x1b[2L\x1b[2M\x1b[3@\x1b[2P\x1b[4h\tc\x1b[Z\x1b#8\x1bM\x1bc",
)
def terminal(text, scratch):
    """How the output was split into reads changes nothing."""
    data = encode(text)[:1000]
    halves = [data[: len(data) // 2], data[len(data) // 2 :]]
    assert "".join(plain_text(halves)) == "".join(plain_text([data]))
    screen = Screen(10, 5)
    for half in halves:
        screen.feed(half)
    assert screen.text().count("\n") <= 5


@target("http://u:p%40@[::1]:80/a%2fb/é?q=%c3%a9&r#f\fé", "host:80/a")
def urls(text, scratch):
    url, _, operand = text.partition(CUT)
    _urls.masked(url)
    assert _urls.normal_path(normal := _urls.normal_path(url)) == normal
    assert unquote_to_bytes(normal) == unquote_to_bytes(encode(url))
    _urls.spelled_like(operand, url)
    url = _urls.absolute(url, "http://base")
    with contextlib.suppress(ValueError):
        _urls.split_credentials(url)
    assert re.fullmatch("[!-~]+", _urls.request_target(url))


@target("s3cr3t-t0k3n-value\fa \x1b[1ms3cr3t-t0\nk3n-value czNjcjN0 s3cr3t...")
def secrets(text, scratch):
    """A secret never shows in a text that has been masked."""
    value, _, around = text.partition(CUT)
    known = Secrets()
    known.add("NAME", value)
    known.held_in(around)
    if len(value.strip()) >= 8 and "*" not in value:
        assert value.strip() not in known.mask(around + value + around)
