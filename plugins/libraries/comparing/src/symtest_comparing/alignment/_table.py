"""The best alignment of a small region, from a table of all its items against all its lines."""

from array import array
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from ._model import Item, LinePattern, Region, Step

# Each kind of gain outweighs any number of the next. Even an unlike line gains more than none, so
# an item is not dropped while a gap beside it has a line to give.
_KEPT = 1e9
_ALIKE = 1e6
_UNLIKE = 2.0
_ADDED = -1.0
_LEAST_LIKENESS = 0.6
_LIKENESS_WEIGHT = 10
_COMPARED_CHARACTERS = 200
_PAIR, _PASS_ITEM, _PASS_LINE = range(3)


def likeness(pattern: LinePattern, line: str) -> float:
    """From 0 to 1."""
    end = _COMPARED_CHARACTERS
    return Indel.normalized_similarity(pattern.text[:end], line[:end])


def best_steps(items: Sequence[Item], lines: Sequence[str], region: Region) -> list[Step]:
    texts = lines[region.lines.start : region.lines.stop]
    scores = array("d", (_ADDED * count for count in range(len(texts) + 1)))
    table = []
    for index in region.items:
        item = items[index]
        scores, moves = _gap_row(scores) if item is None else _row(scores, item, texts)
        table.append(moves)
    return _traced(table, items, lines, region)


def _gap_row(above: "array[float]") -> tuple["array[float]", bytearray]:
    scores, moves, best = array("d"), bytearray(), above[0]
    for score in above:
        moves.append(_PASS_ITEM if score >= best else _PASS_LINE)
        scores.append(best := max(best, score))
    return scores, moves


def _row(
    above: "array[float]", pattern: LinePattern, texts: Sequence[str]
) -> tuple["array[float]", bytearray]:
    best = above[0]
    scores, moves = array("d", [best]), bytearray([_PASS_ITEM])
    for text, before, without in zip(texts, above, above[1:], strict=False):
        if pattern.matches(text):
            paired = before + _KEPT
        elif (share := likeness(pattern, text)) >= _LEAST_LIKENESS:
            paired = before + _ALIKE + share * _LIKENESS_WEIGHT
        else:
            paired = before + _UNLIKE + share
        best, move = best + _ADDED, _PASS_LINE
        if without > best:
            best, move = without, _PASS_ITEM
        if paired > best:
            best, move = paired, _PAIR
        scores.append(best)
        moves.append(move)
    return scores, moves


def _traced(
    table: list[bytearray], items: Sequence[Item], lines: Sequence[str], region: Region
) -> list[Step]:
    steps = []
    first, at = region.lines.start, region.lines.stop
    for index, moves in zip(reversed(region.items), reversed(table), strict=True):
        stop = at
        while moves[at - first] == _PASS_LINE:
            at -= 1
        if (item := items[index]) is None:
            steps.append(Step(index, range(at, stop), True))
            continue
        steps += _added(range(at, stop))
        if moves[at - first] == _PAIR:
            at -= 1
            steps.append(Step(index, range(at, at + 1), bool(item.matches(lines[at]))))
        else:
            steps.append(Step(index, range(at, at), False))
    return [*steps, *_added(range(first, at))][::-1]


def _added(lines: range) -> list[Step]:
    return [Step(None, range(at, at + 1), False) for at in reversed(lines)]
