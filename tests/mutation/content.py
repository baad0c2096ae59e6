"""Random content, and small edits that leave their input as it was."""

BOM = b"\xef\xbb\xbf"

# No word is part of another, or means anything to a filter or a parser of numbers.
WORDS = (
    *("apple", "birch", "cobalt", "delta", "ember", "fjord", "gravel", "heron", "ivory", "jade"),
    *("kelp", "lotus", "maple", "nickel", "otter", "plum", "quartz", "raven", "tulip", "walnut"),
)


def words(rng, count):
    """All different."""
    return rng.sample(WORDS, count)


def sentences(rng, count):
    """All different, and each ends with a whole number."""
    return [f"{word} {rng.choice(WORDS)} {rng.randint(10, 99999)}" for word in words(rng, count)]


def text(lines, end="\n"):
    return "".join(line + end for line in lines).encode()


def real(rng):
    """Of either sign, and far enough from zero that no default tolerance hides its sign."""
    return rng.choice((-1, 1)) * rng.uniform(1, 9) * 10.0 ** rng.randint(-2, 6)


def within(rng, value, rtol, atol=0.0):
    return _moved(rng, value, rtol, atol, rng.uniform(0.3, 0.95))


def beyond(rng, value, rtol, atol=0.0):
    """For an rtol of 1e-2 at most, since the bound grows with the larger of the two values."""
    return _moved(rng, value, rtol, atol, rng.uniform(1.05, 1.5))


def _moved(rng, value, rtol, atol, share):
    return value + rng.choice((-1, 1)) * share * max(rtol * abs(value), atol)


def other_digit(rng, written):
    """One digit differs, and none becomes 0."""
    at = rng.choice([at for at, character in enumerate(written) if character.isdigit()])
    return written[:at] + rng.choice("123456789".replace(written[at], "")) + written[at + 1 :]


def replaced(items, at, item):
    return [*items[:at], item, *items[at + 1 :]]


def inserted(items, at, item):
    return [*items[:at], item, *items[at:]]


def without(items, at):
    return [*items[:at], *items[at + 1 :]]


def swapped(items, at):
    """The item changes places with the one before it; the first, with the last."""
    result = list(items)
    result[at - 1], result[at] = result[at], result[at - 1]
    return result


def reordered(rng, items):
    """For two or more items that are all different."""
    result = rng.sample(items, len(items))
    return swapped(result, 1) if result == list(items) else result


def reshaped(rng, items, what, render):
    """The changes that count in any sequence of different items."""
    at = rng.randrange(len(items))
    return {
        f"a {what} is lost": render(without(items, at)),
        f"a {what} is repeated": render(inserted(items, at, items[at])),
        f"two {what}s change places": render(swapped(items, at)),
        f"the last {what} is lost": render(items[:-1]),
    }


def damaged(rng, data):
    """The changes that count in any file. The cut takes more than a line end or a last digit."""
    return {
        "the file is cut short": data[: rng.randint(1, len(data) * 3 // 4)],
        "the file is empty": b"",
        "the file is missing": None,
    }
