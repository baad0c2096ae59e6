"""Nothing that a release offered is lost, and nothing new is required of its callers."""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
DAMAGE = """
import symtest, symtest.api, symtest_explain

symtest_explain.__all__.remove("summary")
symtest.Context.warn = lambda self, message, urgency, location=None: None
symtest.remove = lambda quietly=False, path=None: None
symtest.Context.warn.__module__ = symtest.remove.__module__ = "symtest"
symtest.Plugins().find(symtest.Reporter, "junit").add_arguments = lambda self, parser: None
"""


def current_surface(prelude=""):
    program = f"{prelude}\nimport runpy\nrunpy.run_path({str(HERE / 'surface.py')!r}, run_name='__main__')"
    done = subprocess.run(
        [sys.executable, "-P", "-c", program, ROOT], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines())


def broken_promises(release, current):
    released = set((release / "surface.txt").read_text().splitlines())
    broken = [f"lost: {line}" for line in released - current if ": requires " not in line]
    for line in current - released:
        subject, _, fact = line.partition(": ")
        if fact.startswith("requires ") and subject in released:
            broken.append(f"new: {line}")
    return sorted(broken)


def test_the_build_offers_all_that_the_release_did(release):
    broken = broken_promises(release, current_surface())
    assert not broken, "\n".join(broken)


def test_a_damaged_build_is_caught(release):
    broken = broken_promises(release, current_surface(DAMAGE))
    assert "lost: symtest_explain.summary" in broken
    assert "lost: symtest.remove: argument 0 is path" in broken
    assert "new: symtest.Context.warn: requires urgency" in broken
    assert "lost: command symtest run: --junit-xml takes a value" in broken


def test_additions_and_fewer_demands_break_nothing(tmp_path):
    (tmp_path / "surface.txt").write_text("old\nold: keyword a\nold: requires a\n")
    current = {"old", "old: keyword a", "old: keyword b", "new", "new: requires c"}
    assert broken_promises(tmp_path, current) == []
