"""Running a ring that has one rule in every cell.

The table then fits in two registers, and one instruction looks up a cell of 64 cases, which are held a byte each.
Between stages of ticks the cases are held a bit each, and those that have settled are moved out of the way.

`words` has a row for each 64 cases. Its columns are the cells, then the answers, and last `COUNTS` and `MOVES`.
"""

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.bytewise import TABLE_SIZE, look_up, unpack
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.simd import BYTE_LANES, LANES, Vector, aligned_zeros, load, load_bytes, pack, store

COUNTS, MOVES = -2, -1
"""The columns that say which cases are counted, and which of those have not settled."""

PAIR = 2 * BYTE_LANES
"""Two rows of cases run together, for two ticks a pass, so that the processor has four lookups to overlap."""

_STAGE = 12  # passes


def new_words(rows: int, columns: int) -> Array:
    return aligned_zeros((rows, columns + 2 + -(columns + 2) % LANES), np.uint64)


def new_line(cells: int, radius: int) -> Array:
    """The cells of a pair of rows, and room to repeat the first few."""
    return aligned_zeros(((cells + 4 * radius) * PAIR,), np.uint8)


def widened(tables: Array) -> Array:
    """With 128 entries at any radius: the cells further to the left make no difference."""
    return np.tile(tables, TABLE_SIZE // tables.shape[-1])


def unchanging_table(radius: int) -> Array:
    return (np.arange(TABLE_SIZE) >> radius & 1).astype(np.uint8)


@inlined
def _shift_in(table: tuple[Vector, Vector], state: Vector, seen: Vector, next_seen: Vector) -> tuple[Vector, Vector]:
    """A neighborhood moves one cell to the right, and so does that of the next tick."""
    seen = seen + seen + state
    return seen, next_seen + next_seen + look_up(table[0], table[1], seen)


@kernel
def run_pair(
    table: Array, second: Array, words: Array, row: int, line: Array, cells: int, radius: int, passes: int
) -> None:
    """Run rows `row` and `row + 1`. Each pass is a tick of `table` and then one of `second`."""
    one, other, lag, turn = words[row], words[row + 1], 4 * radius * PAIR, 0
    halves = load_bytes(table, 0), load_bytes(table, BYTE_LANES)
    lower, upper = load_bytes(second, 0), load_bytes(second, BYTE_LANES)
    for cell in range(cells):
        store(line, cell * PAIR, unpack(one[cell]))
        store(line, cell * PAIR + BYTE_LANES, unpack(other[cell]))
    for _ in range(passes):
        seen = next_seen = changed = other_seen = other_next_seen = other_changed = lower ^ lower
        for at in range(0, lag, PAIR):
            state, other_state = load_bytes(line, at), load_bytes(line, at + BYTE_LANES)
            store(line, cells * PAIR + at, state)
            store(line, cells * PAIR + at + BYTE_LANES, other_state)
            seen, next_seen = _shift_in(halves, state, seen, next_seen)
            other_seen, other_next_seen = _shift_in(halves, other_state, other_seen, other_next_seen)
        for at in range(0, cells * PAIR, PAIR):
            other_at = at + BYTE_LANES
            seen, next_seen = _shift_in(halves, load_bytes(line, at + lag), seen, next_seen)
            other_seen, other_next_seen = _shift_in(
                halves, load_bytes(line, other_at + lag), other_seen, other_next_seen
            )
            state, other_state = look_up(lower, upper, next_seen), look_up(lower, upper, other_next_seen)
            changed |= state ^ load_bytes(line, at + lag // 2)
            other_changed |= other_state ^ load_bytes(line, other_at + lag // 2)
            store(line, at, state)
            store(line, other_at, other_state)
        turn += 2 * radius  # writing in place turns the ring
        one[MOVES] = np.uint64(pack(changed != 0)) & one[COUNTS]
        other[MOVES] = np.uint64(pack(other_changed != 0)) & other[COUNTS]
        if not one[MOVES] | other[MOVES]:
            break
    cell = turn % cells
    for at in range(0, cells * PAIR, PAIR):
        one[cell], other[cell] = pack(load_bytes(line, at) != 0), pack(load_bytes(line, at + BYTE_LANES) != 0)
        cell = cell + 1 if cell + 1 < cells else 0


@inlined
def _set_settled_aside(words: Array, rows: int) -> int:
    """Exchange cases until those that move are in the first rows, and say in how many."""
    low, high, left = 0, rows - 1, np.uint64(0)
    while low < high:
        early, late = words[low], words[high]
        if not ~early[MOVES]:
            low += 1
        elif not late[MOVES]:
            high -= 1
        else:
            left = (left + np.uint64(1)) & np.uint64(63)  # turning one row brings other cases face to face
            right = (np.uint64(64) - left) & np.uint64(63)
            chosen = ~early[MOVES] & (late[MOVES] << left | late[MOVES] >> right)
            if chosen:
                for at in range(0, len(early), LANES):
                    settled, moving = load(early, at), load(late, at)
                    difference = (settled ^ (moving << left | moving >> right)) & chosen
                    store(early, at, settled ^ difference)
                    store(late, at, moving ^ (difference << right | difference >> left))
    return high + (words[high, MOVES] != 0)


@inlined
def run_passes(table: Array, words: Array, rows: int, line: Array, cells: int, radius: int, passes: int) -> None:
    """Run an even number of ticks. The cases come out in another order, each still with its answers."""
    while passes and rows:
        stage = min(passes, _STAGE)
        for row in range(0, rows, 2):
            run_pair(table, table, words, row, line, cells, radius, stage)
        passes, rows = passes - stage, _set_settled_aside(words, rows)
