"""The filters that mask noise.

Lines are drawn from patterns, in which `#` is a digit from 1 to 9 and `~` is a hex digit. In a
pattern of data, `@` is noise, and the change is to one of its own `#`.
"""

import re
from datetime import datetime, timedelta
from functools import partial

from .. import content
from ..content import replaced, text
from ..model import Sample, target
from ..specs import Shell, compare
from .line_filters import FORMS, filtered

_DIGITS = {"#": "123456789", "~": "0123456789abcdef"}
_UUID = "~~~~~~~~-~~~~-4~~~-a~~~-~~~~~~~~~~~~"

_BESIDE = {
    "a number before the noise": "### @",
    "a number after the noise": "@ #### bytes",
    "a signed number after the noise": "@ -9### left",
    "a number between two noises": "@ ## @",
    "a number after a bracket": "(@)## left",
}

NOISE = {
    "timestamps": {
        "ISO 8601": "%Y-%m-%dT%H:%M:%S.%fZ",
        "a date and a time": "%Y-%m-%d %H:%M:%S",
        "Python's logging": "%Y-%m-%d %H:%M:%S,###",
        "a zone": "%Y-%m-%dT%H:%M:%S+0#:00",
        "an HTTP date": "%a, %d %b %Y %H:%M:%S GMT",
        "an access log": "%d/%b/%Y:%H:%M:%S +0#00",
        "a time alone": "%H:%M:%S.%f",
        "syslog": "%b %d %H:%M:%S",
        "ctime": "%a %b %d %H:%M:%S %Y",
        "a 12-hour clock": "%m/%d/%Y %I:%M:%S %p",
        "a compact stamp": "%Y%m%d_%H%M%S",
    },
    "durations": {"ms": "##ms", "minutes": "#m#.#s", "a word": "## seconds", "a point": "#.### s"},
    "uuids": {"lower case": _UUID, "upper case": "ABCDEF##-####-4###-A###-############"},
    "addresses": {"7 digits": "0x~~~~~~~", "16 digits": "0x" + "~" * 16},
    "pids": {"pid": "pid ####", "an equals sign": "pid=##", "process": "process #####"},
    "ports": {"port": "port ####", "an address": "127.0.0.1:####", "a name": "localhost:####"},
    "ansi": {"a colour": "\x1b[#;3#m", "a move": "\x1b[##A", "a title": "\x1b]0;job ##\x07"},
    "paths": {"a temporary name": "/tmp/tmp~~~~~~~~"},
}

DATA = {
    "timestamps": {
        "a date alone": "due 202#-0#-1#",
        "a date before the noise": "202#-0#-1#; @",
        "a score": "won #:#",
        "a MAC address": "02:00:1#:2#:3#:4#",
        "a long number": "serial 9#######_9#####",
    },
    "durations": {
        "a word that starts like a unit": "## samples",
        "a length": "##mm",
        "digits within a name": "k#s",
    },
    "uuids": {"a hash": "#" * 32, "too short a UUID": "########-####-####-####-########"},
    "addresses": {
        "6 digits": "0x######",
        "17 digits": "0x" + "#" * 17,
        "a decimal number": "#########",
        "an offset": "@+##",
    },
    "pids": {"a word that ends in pid": "rapid ##", "a count": "process ## files"},
    "ports": {
        "a word that ends in port": "report ##",
        "the address": "10.0.0.#:8080",
        "a place in a file": "main.c:##",
    },
    "ansi": {"a digit that touches the noise": "#@#", "no escape character": "[3#m"},
    "paths": {
        "a name below a temporary one": "@/out#.txt",
        "another folder named tmp": "/var/lib/tmp/cache#",
        "a folder that starts like tmp": "/tmpfiles/cache#",
        "a relative path": "build/tmp/cache#",
        "a glob": "**/tmp/cache#",
    },
}


def _digits(rng, pattern):
    return re.sub("[#~]", lambda mark: rng.choice(_DIGITS[mark[0]]), pattern)


def _noise(rng, pattern):
    moment = datetime(2001, 1, 1) + timedelta(seconds=rng.uniform(0, 1e9))
    return _digits(rng, moment.strftime(pattern))


def _data(rng, pattern, noise):
    """A line, and the same with one digit of data changed."""
    at = rng.choice([at for at, mark in enumerate(pattern) if mark == "#"])
    line = _digits(rng, pattern)
    changed = "".join(replaced(line, at, content.other_digit(rng, line[at])))
    return line.replace("@", noise), changed.replace("@", noise)


def _mask(name, rng, form):
    noises = NOISE[name]
    significant, free = {}, {}
    for change, pattern in (_BESIDE | DATA[name]).items():
        significant[change] = _data(rng, pattern, _noise(rng, rng.choice(list(noises.values()))))
    for change, pattern in noises.items():
        old = new = _noise(rng, pattern)
        while new == old:
            new = _noise(rng, pattern)
        free[f"other noise: {change}"] = f"saw {old}; done", f"saw {new}; done"
    pairs = significant | free
    lines = [old for old, _ in pairs.values()]

    def applied(changes):
        return {each: replaced(lines, list(pairs).index(each), pairs[each][1]) for each in changes}

    return filtered(form, [name], lines, applied(significant), applied(free))


for _name in NOISE:
    target(_name, FORMS)(partial(_mask, _name))


@target("paths-work", FORMS)
def working_folder(rng, form):
    """The baseline is stored masked, and only the program knows where it runs."""
    name, other = content.words(rng, 2)

    def wrote(path):
        return Shell(f'echo "wrote {path}"')

    return Sample(
        compare(form, "a.log", text([f"wrote <WORK>/{name}.txt"]), filters=["paths"]),
        wrote(f"$(pwd -P)/{name}.txt"),
        significant={
            "a name in the working folder": wrote(f"$(pwd -P)/{other}.txt"),
            "a subfolder": wrote(f"$(pwd -P)/{other}/{name}.txt"),
            "a folder that starts like it": wrote(f"$(pwd -P)-old/{name}.txt"),
            "a folder that ends like it": wrote(f"/backup$(pwd -P)/{name}.txt"),
        },
    )
