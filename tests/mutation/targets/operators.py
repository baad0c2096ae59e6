"""A script's text operators and their negations, on every subject that takes them."""

from functools import partial
from typing import NamedTuple

from .. import content, specs
from ..content import BOM, other_digit, replaced, text
from ..model import Sample, target
from ..specs import printing
from .json_documents import documents, render
from .patterns import patterned

SUBJECTS = ("output", "stdout", "stderr", "file", "resp-body", "request-body")


class Claim(NamedTuple):
    """An operator with its operand, and texts sorted by whether it holds of them."""

    words: str
    original: bytes
    holds: dict[str, bytes]
    fails: dict[str, bytes]
    unreadable: tuple[tuple[str, bytes], ...] = ()
    """Neither the claim nor its negation holds of these."""
    operand_file: bytes | None = None


def equals(rng):
    lines = content.sentences(rng, rng.randint(2, 4))
    data, first = text(lines), lines[0]
    holds = {"space at both ends": b"\n \t" + data + b" \n", "the last newline is lost": data[:-1]}
    fails = {
        "a digit": text(replaced(lines, 0, other_digit(rng, first))),
        "letter case": data.capitalize(),
        "a space ends an inner line": text(replaced(lines, 0, f"{first} ")),
        "a line is added": text([*lines, "more"]),
        "the last character is lost": data[:-2],
        "the text is empty": b"",
    }
    return Claim("equals file want", data, holds, fails, operand_file=data)


def contains(rng):
    before, line, after = content.sentences(rng, 3)
    holds = {"other lines are lost": text([f"{line}.5"]), "text around it": text([f"[{line}.5]"])}
    wrong = {
        "a digit": f"{other_digit(rng, line)}.5",
        "letter case": f"{line.upper()}.5",
        "a point becomes a comma": f"{line},5",
        "a line end within it": f"{line}\n.5",
    }
    fails = {name: text([before, new, after]) for name, new in wrong.items()}
    fails["the text is empty"] = b""
    return Claim(f"contains {line}.5", text([before, f"{line}.5", after]), holds, fails)


def regex(rng):
    word, number = rng.choice(content.WORDS), rng.randint(10, 999)
    holds = {"a digit that the pattern allows": f"{word} {number + 1}"}
    holds["space at both ends"] = f"  {word} {number} "
    fails = {
        "a sign": f"{word} -{number}",
        "letter case": f"{word.upper()} {number}",
        "a line past an anchor": f"{word} {number}\nmore",
        "a digit that is not ASCII": f"{word} \u0663",
        "the text is empty": "",
    }
    holds, fails = ({name: text([new]) for name, new in each.items()} for each in (holds, fails))
    return Claim(rf"regex ^{word} \d+$$", text([f"{word} {number}"]), holds, fails)


def matches(rng):
    data, written, significant, free = patterned(rng)
    holds = free | {"the last newline is lost": data[:-1]}
    return Claim("matches file want", data, holds, significant, operand_file=written)


def equals_json(rng):
    """The comparator's own target tries all of these changes, so a few will do for each sample."""
    data, different, same = documents(rng)
    holds, fails = (dict(rng.sample(list(each.items()), 3)) for each in (same, different))
    unreadable = (("the text is cut short", data[:-3]), ("the text is empty", b""))
    return Claim("equals_json file want", data, holds, fails, unreadable, data)


def equals_jq(rng):
    number, (first, second) = rng.randint(1, 999), content.words(rng, 2)

    def having(*items, **others):
        return render({"stock": {"items": items}, "time": 1} | others)

    data = having(first, second, number)
    holds = {"another member": having(first, second, number, time=2), "a BOM": BOM + data}
    fails = {
        "a digit": having(first, second, number + 1),
        "a sign": having(first, second, -number),
        "the order of items": having(second, first, number),
        "the member is lost": having(stock={}),
    }
    unreadable = (("the text is cut short", data[:-3]), ("the text is empty", b""))
    words = f"equals_jq .stock.items [{first} {second} {number}]"
    return Claim(words, data, holds, fails, unreadable)


def _lines(form, folder, data, decoy):
    """The lines that make the subject, and its name. The stream beside it gets the decoy."""
    subject = form.partition(":")[2]
    given = f"{specs.seen_from(form, folder)}/given"
    if subject == "file":
        return [f"exec {specs.producing(form, folder, data, 'made')}"], "file made"
    if subject in ("stdout", "stderr"):
        out, err = (data, decoy) if subject == "stdout" else (decoy, data)
        code = f"{printing(out.decode())}; {printing(err.decode())} >&2"
        return [f"exec {specs.shell(form, folder, code)}"], subject
    specs.put(folder / "given", data)
    if subject == "output":
        return [f"exec cat {given}"], subject
    stub = ["fixtures mock", "server mock stub POST /a"]
    request = "http post ${mock.url}/a"
    if subject == "resp-body":
        return [*stub, f"reply body file {given}", request], "resp body"
    return [
        *stub,
        request,
        f"req body file {given}",
        "server mock received POST /a",
    ], "request body"


def _sample(draw, negated, rng, form):
    claim = draw(rng)

    def write(folder, data):
        lines, subject = _lines(form, folder, data, decoy=claim.original)
        check = f"{subject} not {claim.words}" if negated else f"{subject} {claim.words}"
        files = {"want": claim.operand_file} if claim.operand_file else None
        return specs.script(folder, *lines, check, files=files)

    never = dict(claim.unreadable)
    if form == "txtar:file":
        never["the file is missing"] = None
    if not negated:
        return Sample(write, claim.original, claim.fails | never, claim.holds)
    (_, original), *others = claim.fails.items()
    forbidden = {"the forbidden text": claim.original} | claim.holds
    return Sample(write, original, forbidden | never, dict(others))


for _draw in (equals, contains, regex, matches, equals_json, equals_jq):
    _forms = tuple(f"txtar:{subject}" for subject in SUBJECTS)
    target(_draw.__name__, _forms, every=2)(partial(_sample, _draw, False))
    target(f"{_draw.__name__}-not", _forms, every=2)(partial(_sample, _draw, True))
