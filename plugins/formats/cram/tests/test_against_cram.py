"""Seeded random tests, on which the real cram must give the same verdicts and the same updates."""

import random
import re
import shutil
import subprocess
import sys

import pytest

from symtest import Status
from symtest.testing import need_program, run_suite

PIECES = [b"a", b"b c", b" ", b"\\", b"\t", b"\x1b", b"\xc3\xa9", b"\xff", b"*", b"?", b"[x]"]
PIECES += [b"(", b".", b" (re)", b" (glob)", b"%", b"'"]
ENDS = [b"\n", b"\n", b"\n", b"\r\n", b"\r", b" (re)\n"]
TAILS = ["", "", "", " >&2", "\n  > true", "; (exit 3)", "; false"]
NAMES = [f"{number}.t" for number in range(60)]
PROSE = ["Prose.\n", "\n", " one space\n", "\ttab\n"]


def command(chance, number):
    """Each line of output starts like no other, so that there is one best way to update it."""
    data = b"".join(
        b"%d.%d:%s;%s" % (number, n, b"".join(chance.choices(PIECES, k=3)), chance.choice(ENDS))
        for n in range(chance.randrange(4))
    )
    octal = "".join(f"\\{byte:03o}" for byte in (data[:-1] if chance.random() < 0.2 else data))
    prose = "".join(chance.sample(PROSE, chance.randrange(3)))
    return f"  $ printf '{octal}'{chance.choice(TAILS)}\n{prose}"


def altered(line, chance):
    """A line of right output as a pattern, in another spelling, or made wrong."""
    if not (found := re.fullmatch(r"  (\d\.\d)(.*)\n", line)):
        return chance.choice([line] * 10 + ["", "  [2]\n"]) if line.startswith("  [") else line
    start, rest = found.groups()
    glob = re.sub(r"[*?\\]", r"\\\g<0>", rest)
    right = [f"{start}* (glob)", f"{start}?{glob[1:]}* (glob)", f"{re.escape(start + rest)} (re)"]
    right += [f"{re.escape(start)}.+ (re)"]
    if rest.endswith(" (esc)"):
        right += [f"\\x{ord(start[0]):02x}{start[1:]}{rest}"]
    wrong = [f"{start}{rest}x", f"{start} (glob)", f"{start}( (re)", f"{start}[^;]{{40}} (re)"]
    if (roll := chance.random()) < 0.1:
        return chance.choice(["", f"{line}  extra {start}\n", f"  {chance.choice(wrong)}\n"])
    return f"  {chance.choice(right)}\n" if roll < 0.6 else line


def cram(folder, *args):
    done = subprocess.run(
        [sys.executable, "-m", "cram", *args, *NAMES], cwd=folder, capture_output=True, timeout=120
    )
    assert b"# Ran 60 tests" in done.stdout, done.stderr


@pytest.mark.parametrize("seed", range(2))
def test_verdicts_and_updates_are_crams(tmp_path, seed):
    need_program("patch")
    chance, theirs = random.Random(seed), tmp_path / "theirs"
    theirs.mkdir()
    for name in NAMES:
        (theirs / name).write_text("".join(command(chance, number) for number in range(4)))
    cram(theirs, "-q")
    for name in NAMES:
        if (filled := theirs / f"{name}.err").exists():
            lines = filled.read_text().splitlines(keepends=True)
            (theirs / name).write_text("".join(altered(line, chance) for line in lines))
            filled.unlink()
    ours = shutil.copytree(theirs, tmp_path / "ours")

    cram(theirs, "-q")
    failing = {name for name in NAMES if (theirs / f"{name}.err").exists()}
    assert 10 < len(failing) < 50
    results = run_suite(ours, "-j2").results
    assert {each.case.name for each in results if each.status is not Status.PASSED} == failing

    before = {name: (ours / name).read_text().splitlines() for name in NAMES}
    cram(theirs, "-i", "-y")
    assert run_suite(ours, "-j2", "--update-baseline", "--yes").ok
    for name in NAMES:
        mine, its = ((folder / name).read_text().splitlines() for folder in (ours, theirs))
        # Beside a change, cram may write out a pattern that still matches. We keep it.
        pairs = zip(mine, its, strict=True)
        assert all(line == other or line in before[name] for line, other in pairs), name
        assert set(mine) >= set(its) & set(before[name]), name
    cram(ours, "-q")
    assert not [*ours.glob("*.err")]
