"""The comparators that ask a script. The scripts are for `sh`, which starts quickly."""

import json

from .. import content
from ..content import beyond, real, replaced, text, within
from ..model import Sample, target
from ..specs import compare


def _asking(form, kind, code, baseline, **options):
    options |= {"type": kind, "interpreter": "sh", "script": "{here}/judge.sh"}
    return compare(form, "a.dat", baseline, beside={"judge.sh": code.encode()}, **options)


@target("script", every=3)
def by_exit_code(rng, form):
    """The script compares only the first lines."""
    lines, good = content.sentences(rng, 3), rng.choice((0, 3))
    code = f'read old <"$1"; read new <"$2"; [ "$old" = "$new" ] && exit {good}; exit {3 - good}'
    return Sample(
        _asking(form, "script", code, text(lines), pass_exit_code=good),
        text(lines),
        significant={
            "a line that the script reads": text(replaced(lines, 0, "other")),
            "the file is empty": b"",
            "the file is missing": None,
        },
        free={"a line that it does not read": text(replaced(lines, 1, "other"))},
    )


@target("script-patterns", every=3)
def by_patterns(rng, form):
    """The script runs the result, which so decides what is printed and how the script ends."""
    word = rng.choice(content.WORDS)
    original = text([f"echo {word}=ok"])
    patterns = {"pass_pattern": f"{word}=ok", "fail_pattern": "FATAL"}
    return Sample(
        _asking(form, "script", '. "$2"', original, **patterns),
        original,
        significant={
            "the pass pattern is lost": text([f"echo {word}=no"]),
            "the pass pattern moves to stderr": text([f"echo {word}=ok >&2"]),
            "the fail pattern is printed too": original + b"echo FATAL",
            "the exit code": original + b"exit %d" % rng.randint(1, 255),
            "the script is killed": original + b"kill -KILL $$",
        },
        free={"other output": b"echo starting\n" + original},
    )


@target("script_extract", every=3)
def channels(rng, form):
    """The script prints the result, so a change may reach any part of its answer."""
    u, v = ([real(rng) for _ in range(4)] for _ in range(2))
    at = rng.randrange(4)

    def answer(**actual):
        found = {"u": {"expected": u, "actual": u}, "v": {"expected": v, "actual": v}}
        for name, values in actual.items():
            found[name] = values if isinstance(values, dict) else found[name] | {"actual": values}
        return json.dumps(
            {"channels": {name: pair for name, pair in found.items() if pair}}
        ).encode()

    rules = {"channels": {"u": {"rtol": 1e-2}}, "default_channel": {"rtol": 1e-7, "atol": 0}}
    return Sample(
        _asking(form, "script_extract", 'exec cat "$2"', answer(), **rules),
        answer(),
        significant={
            "beyond the channel's tolerance": answer(u=replaced(u, at, beyond(rng, u[at], 1e-2))),
            "beyond the default tolerance": answer(v=replaced(v, at, beyond(rng, v[at], 1e-7))),
            "a value becomes null": answer(v=replaced(v, at, None)),
            "a value becomes a text": answer(v=replaced(v, at, str(v[at]))),
            "a value is lost": answer(v=v[:-1]),
            "a channel is reshaped": answer(v=[v[:2], v[2:]]),
            "a channel is empty on both sides": answer(v={"expected": [], "actual": []}),
            "a named channel is lost": answer(u={}),
            **content.damaged(rng, answer()),
        },
        free={
            "within the channel's tolerance": answer(u=replaced(u, at, within(rng, u[at], 1e-2))),
            "within the default tolerance": answer(v=replaced(v, at, within(rng, v[at], 1e-7))),
        },
    )
