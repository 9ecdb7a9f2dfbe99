"""Radius-1 ticks for a block that is mostly empty, as with the default of 100 cases.

`ticking` gives each cell a whole vector of 512 cases. Here a vector holds 16 neighboring cells of 32 cases instead,
so the work follows the number of cases.
"""

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.engine.ticking import KEPT_ROWS, select_of_eight
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.simd import LANES, aligned_zeros, load, pack, store

MOST_WORDS = 10
"""With more 32-bit words of cases than this, the usual layout is as fast."""


def new_lines(cells: int) -> Array:
    """A line has a word for each cell, from index 16 on, and the cell from the other end on either side of those.

    There is a line for each word of cases in each kept row. The last row holds the eight bits of the rules.
    """
    return aligned_zeros((KEPT_ROWS + 1, MOST_WORDS, cells + -cells % LANES + 2 * LANES), np.uint32)


@inlined
def _join_ends(lines: Array, words: int, cells: int) -> None:
    for word in range(words):
        lines[word, LANES - 1], lines[word, LANES + cells] = lines[word, LANES + cells - 1], lines[word, LANES]


@inlined
def _same(one: Array, other: Array, words: int, cells: int) -> bool:
    for word in range(words):
        for at in range(LANES, LANES + cells, LANES):
            if pack(load(one[word], at) != load(other[word], at)):
                return False
    return True


@inlined
def _tick(masks: Array, source: Array, target: Array, words: int, cells: int) -> None:
    for at in range(LANES, LANES + cells, LANES):
        lower = load(masks[0], at), load(masks[1], at), load(masks[2], at), load(masks[3], at)
        upper = load(masks[4], at), load(masks[5], at), load(masks[6], at), load(masks[7], at)
        for word in range(words):
            line = source[word]
            store(
                target[word], at, select_of_eight(load(line, at - 1), load(line, at), load(line, at + 1), lower + upper)
            )
    _join_ends(target, words, cells)


@kernel
def run_few(program: Array, rows: Array, lines: Array, words: int, ticks: int) -> None:
    """Like `run_ticks` from tick 0, for the first `words` words of each cell."""
    cells, masks = len(program), lines[KEPT_ROWS]
    for cell in range(cells):
        for entry in range(8):
            masks[entry, LANES + cell] = program[cell, entry]
        for word in range(words):
            lines[0, word, LANES + cell] = rows[0, cell, word]
    _join_ends(lines[0], words, cells)
    for tick in range(1, ticks + 1):
        _tick(masks, lines[(tick - 1) % KEPT_ROWS], lines[tick % KEPT_ROWS], words, cells)
        if tick % 8 == 7 and _same(lines[0], lines[2], words, cells) and _same(lines[1], lines[3], words, cells):
            break
    for row in range(KEPT_ROWS):
        for word in range(words):
            for cell in range(cells):
                rows[row, cell, word] = lines[row, word, LANES + cell]
