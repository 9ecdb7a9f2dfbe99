"""Running an automaton on 512 cases at once. A row is uint32 of shape (cells, 16), with one bit a case."""

from typing import Any

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.simd import LANES, Vector, aligned_zeros, load, pack, splat, store

BLOCK = 32 * LANES
KEPT_ROWS = 4
"""Tick `t` is in row `t % KEPT_ROWS`. Sync is judged on the ticks M-1 to M+2."""


def new_rows(cells: int) -> Array:
    return aligned_zeros((KEPT_ROWS, cells, LANES), np.uint32)


def new_scratch() -> Array:
    return aligned_zeros((16, LANES), np.uint32)


def new_program(tables: Array, height: int = 1) -> Array:
    """Tables in the form that `run_ticks` reads. The number of axes picks the kernel, so only one gets compiled."""
    cells, size = tables.shape
    if height > 1:
        program: Array = np.empty((height, cells // height, 1, 8), np.uint8)
    else:
        program = np.empty((cells, 8), np.uint32) if size == 8 else np.empty((cells, size // 32, 8), np.uint8)
    write_program(tables, program)
    return program


@kernel
def write_program(tables: Array, program: Array) -> None:
    entries, codes = tables.flat, program.flat
    for at in range(program.size):
        if program.ndim == 2:
            codes[at] = 0xFFFFFFFF if entries[at] else 0
        else:
            code = entries[4 * at] | entries[4 * at + 1] << 1 | entries[4 * at + 2] << 2 | entries[4 * at + 3] << 3
            codes[at] = code & 15


@inlined
def _select(bit: Vector, if_zero: Vector, if_one: Vector) -> Vector:
    return if_zero ^ (bit & (if_zero ^ if_one))


@inlined
def select_of_eight(high: Vector, middle: Vector, low: Vector, leaves: Any) -> Vector:
    lower = _select(middle, _select(low, leaves[0], leaves[1]), _select(low, leaves[2], leaves[3]))
    upper = _select(middle, _select(low, leaves[4], leaves[5]), _select(low, leaves[6], leaves[7]))
    return _select(high, lower, upper)


@inlined
def _tick_narrow(masks: Array, source: Array, target: Array) -> None:
    """Radius 1: a rule is a tree of seven selects over its eight bits."""
    cells = len(masks)
    left, own = load(source, cells - 1), load(source, 0)
    for cell in range(cells):
        right, m = load(source, cell + 1 if cell + 1 < cells else 0), masks[cell]
        bits = splat(m[0]), splat(m[1]), splat(m[2]), splat(m[3]), splat(m[4]), splat(m[5]), splat(m[6]), splat(m[7])
        store(target, cell, select_of_eight(left, own, right, bits))
        left, own = own, right


@inlined
def _store_functions(functions: Array, at: int, high: Vector, if_one: Vector, low: Vector) -> None:
    store(functions, at, high & if_one)
    store(functions, at + 1, _select(high, ~low, if_one))
    store(functions, at + 2, _select(high, low, if_one))
    store(functions, at + 3, ~high | if_one)


@inlined
def _store_all_functions(functions: Array, high: Vector, low: Vector) -> None:
    """The 16 functions of two cells."""
    _store_functions(functions, 0, high, low ^ low, low)
    _store_functions(functions, 4, high, ~low, low)
    _store_functions(functions, 8, high, low, low)
    _store_functions(functions, 12, high, low | ~low, low)


@inlined
def _pick(high: Vector, middle: Vector, low: Vector, functions: Array, codes: Array) -> Vector:
    lower = load(functions, codes[0]), load(functions, codes[1]), load(functions, codes[2]), load(functions, codes[3])
    upper = load(functions, codes[4]), load(functions, codes[5]), load(functions, codes[6]), load(functions, codes[7])
    return select_of_eight(high, middle, low, lower + upper)


@inlined
def _tick_wide(codes: Array, source: Array, target: Array, functions: Array) -> None:
    """Radius 2 and 3: each four bits of a rule pick one of the 16 functions of the two rightmost cells."""
    cells, trees = codes.shape[0], codes.shape[1]
    ahead = (2 if trees == 1 else 3) % cells
    a, b, c = load(source, (ahead - 6) % cells), load(source, (ahead - 5) % cells), load(source, (ahead - 4) % cells)
    d, e, f = load(source, (ahead - 3) % cells), load(source, (ahead - 2) % cells), load(source, (ahead - 1) % cells)
    for cell in range(cells):
        g, rule = load(source, ahead), codes[cell]
        _store_all_functions(functions, f, g)
        state = _pick(c, d, e, functions, rule[0])
        if trees > 1:
            upper = _select(b, _pick(c, d, e, functions, rule[2]), _pick(c, d, e, functions, rule[3]))
            state = _select(a, _select(b, state, _pick(c, d, e, functions, rule[1])), upper)
        store(target, cell, state)
        a, b, c, d, e, f = b, c, d, e, f, g
        ahead = ahead + 1 if ahead + 1 < cells else 0


@inlined
def _tick_torus(codes: Array, source: Array, target: Array, functions: Array) -> None:
    """As at radius 2, with north, west, the cell itself, east and south in place of five cells in a line."""
    height, width = codes.shape[0], codes.shape[1]
    for y in range(height):
        row, above, below = y * width, (y - 1 if y else height - 1) * width, (y + 1 if y + 1 < height else 0) * width
        west, own = load(source, row + width - 1), load(source, row)
        for x in range(width):
            east = load(source, row + x + 1 if x + 1 < width else row)
            _store_all_functions(functions, east, load(source, below + x))
            store(target, row + x, _pick(load(source, above + x), west, own, functions, codes[y, x, 0]))
            west, own = own, east


@inlined
def _same(one: Array, other: Array) -> bool:
    for cell in range(len(one)):  # noqa: SIM110
        if pack(load(one, cell) != load(other, cell)):
            return False
    return True


@kernel
def run_ticks(program: Array, rows: Array, scratch: Array, first: int, last: int) -> None:
    """Go from tick `first` to tick `last`."""
    for tick in range(first + 1, last + 1):
        source, target = rows[(tick - 1) % KEPT_ROWS], rows[tick % KEPT_ROWS]
        if program.ndim == 2:
            _tick_narrow(program, source, target)
        elif program.ndim == 3:
            _tick_wide(program, source, target, scratch)
        else:
            _tick_torus(program, source, target, scratch)
        # Once every case repeats after two ticks, all four rows already hold what later ticks would put there.
        if (tick - first) % 8 == 7 and _same(rows[0], rows[2]) and _same(rows[1], rows[3]):
            return


def blocks_of(cases: int) -> range:
    return range(-(-cases // BLOCK))


def cases_in(blocks: range, count: int) -> int:
    """How many of a stream's `count` cases lie in these blocks."""
    return min(blocks.stop * BLOCK, count) - blocks.start * BLOCK


def to_row(cases: Array) -> Array:
    """Up to 512 cases of shape (cases, cells), as a row."""
    bits = np.zeros((cases.shape[1], BLOCK), np.uint8)
    bits[:, : len(cases)] = cases.T
    return np.packbits(bits, axis=1, bitorder="little").view(np.uint32)


def from_row(row: Array, count: int) -> Array:
    return np.unpackbits(row.view(np.uint8), axis=-1, count=count, bitorder="little").T


@kernel
def _trace(program: Array, rows: Array, scratch: Array, diagram: Array) -> None:
    for tick in range(1, len(diagram)):
        run_ticks(program, rows, scratch, tick - 1, tick)
        for cell in range(diagram.shape[1]):
            diagram[tick, cell] = rows[tick % KEPT_ROWS, cell, 0] & 1


def space_time(tables: Array, start: Array, ticks: int, height: int = 1) -> Array:
    """One case, with the start first: uint8 of shape (ticks + 1, cells)."""
    rows, diagram = new_rows(len(start)), np.empty((ticks + 1, len(start)), np.uint8)
    rows[0, :, 0] = diagram[0] = start
    _trace(new_program(tables, height), rows, new_scratch(), diagram)
    return diagram
