"""Which items still hold, and which lines take the place of the others."""

from collections.abc import Iterator, Sequence

from ._fitting import fit
from ._model import Item, Region, Step

_FREE_CELLS = 250_000
"""A table of this size is worth its time once."""
_CELLS_PER_LINE = 8
"""Past that, tables grow only as their regions do."""
_MOVES_SOUGHT = 16


def align(items: Sequence[Item], lines: Sequence[str]) -> list[Step]:
    """Steps that take each line once, in order. All of them hold if the lines fit.

    As many items hold as can. One that does not gets the line most like it, even from a gap. In
    a text too large for that to be worked out in full, a few more may be given up than need be.
    """
    steps: list[Step] = []
    work: list[Region | Step] = [Region(range(len(items)), range(len(lines)))]
    free_cells = _FREE_CELLS
    while work:
        if isinstance(task := work.pop(), Step):
            steps.append(task)
        else:
            work += reversed(_parts(items, lines, task, free_cells))
            free_cells = 0
    return _showing_moves(steps, items, lines)


def _parts(
    items: Sequence[Item], lines: Sequence[str], region: Region, free_cells: int
) -> Sequence[Region | Step]:
    if (blocks := fit(items, lines, region)) is not None:
        return list(_holding(blocks, region.items.start))
    from ._table import best_steps

    head = _agreeing(items, lines, region.items, region.lines)
    tail = _agreeing(items, lines, region.items[len(head) :][::-1], region.lines[len(head) :][::-1])
    rest = Region(*(side[len(head) : len(side) - len(tail)] for side in region))
    height, width = map(len, rest)
    is_small = height * width <= max(free_cells, _CELLS_PER_LINE * (height + width))
    middle = best_steps(items, lines, rest) if is_small else _cut(items, lines, rest)
    return [*head, *middle, *reversed(tail)]


def _holding(blocks: list[range], item: int) -> Iterator[Step]:
    for number, block in enumerate(blocks):
        if number:
            yield Step(item, range(blocks[number - 1].stop, block.start), True)
            item += 1
        yield from (Step(index, range(at, at + 1), True) for index, at in enumerate(block, item))
        item += len(block)


def _agreeing(
    items: Sequence[Item], lines: Sequence[str], indexes: range, places: range
) -> list[Step]:
    steps = []
    for index, at in zip(indexes, places, strict=False):
        if not (item := items[index]) or not item.matches(lines[at]):
            break
        steps.append(Step(index, range(at, at + 1), True))
    return steps


def _cut(items: Sequence[Item], lines: Sequence[str], region: Region) -> list[Region | Step]:
    from ._pivots import pivots

    if not any(items[index] for index in region.items):
        return [region]  # Gaps alone, which fit.
    parts: list[Region | Step] = []
    item, line = region.items.start, region.lines.start
    for pivot in pivots(items, lines, region):
        pattern = items[pivot.item]
        holds = bool(pattern and pattern.matches(lines[pivot.line]))
        parts.append(Region(range(item, pivot.item), range(line, pivot.line)))
        item, line = pivot.item + 1, pivot.line + 1
        parts.append(Step(pivot.item, range(pivot.line, line), holds))
    return [*parts, Region(range(item, region.items.stop), range(line, region.lines.stop))]


def _showing_moves(steps: list[Step], items: Sequence[Item], lines: Sequence[str]) -> list[Step]:
    """A line that has moved into a gap is not left to it. The gap then comes in two steps."""
    lost = [step.item for step in steps if not step.holds and step.item is not None]
    sought = {index: item for index in lost[:_MOVES_SOUGHT] if (item := items[index])}

    def split(gap: Step) -> Iterator[Step]:
        start, is_shown = gap.lines.start, False
        for at in gap.lines:
            moved = next((index for index in sought if sought[index].matches(lines[at])), None)
            if moved is not None:
                del sought[moved]
                if at > start:
                    is_shown = True
                    yield gap._replace(lines=range(start, at))
                start = at + 1
                yield Step(None, range(at, start), False)
        if start < gap.lines.stop or not is_shown:
            yield gap._replace(lines=range(start, gap.lines.stop))

    shown: list[Step] = []
    for step in steps:
        is_gap = step.item is not None and items[step.item] is None
        shown += split(step) if sought and is_gap else [step]
    return shown
