import pytest

TELLER = r"""
from symtest import Action

class Tell(Action):
    def run(self, context, call):
        context.emit("tell", b"action \t\r\n")
"""


@pytest.mark.parametrize(("flags", "ending"), [((), "\n"), (("--strict",), " \t\n")])
def test_only_a_strict_transcript_keeps_trailing_spaces(project, flags, ending):
    project.write("t.btest/source/say", "#!/bin/sh\nprintf '%s \\t\\r\\n' $1; exec sleep $2\n")
    project.write(
        "t.btest/def.yaml",
        """
        steps:
          - s:
              - background: ./say behind 60
              - ready: log behind
              - run: ./say ahead 0
              - tell: action
        """,
    )
    project.install("teller", TELLER, {"action:tell": "Tell"})
    project.symtest("run", *flags)
    step, background = (
        (project / f"t.btest/result/transcript.{name}").read_bytes().decode()
        for name in ("s", "background")
    )
    assert f"\nahead{ending}" in step and f"\naction{ending}" in step
    assert f"\nbehind{ending}" in background
