"""The kernels for photos. Each channel of each pixel keeps its value, or takes what its neighbors suggest."""

from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.randomness import random_high_bits
from cla_tui.kernels.simd import LANES, Vector, convert, lane_numbers, load, reinterpret, splat, store, total, where
from cla_tui.learning.problems.denoise.noise import ANY, LEVEL, TOP

CERTAIN = 1 << 15
FITS, SPECK, GRAINY = range(3)  # the verdicts: keeping is right for the first, and taking for the others


class Cells(NamedTuple):
    """Flat arrays, a channel at a time. Each row starts with LANES spare places, so vectors may overrun its ends."""

    noisy: Array
    tolerances: Array  # how far a cell may stand out, in sixteenths of its neighbors' roughness
    probabilities: Array  # the probability of taking, in units of 1/CERTAIN
    actions: Array  # 1 for take
    verdicts: Array
    clean: Array  # in steps of the image, from its lowest value; empty if unknown
    width: int
    height: int
    stride: int
    grain: float
    bend: float
    steps_per_code: float  # the metrics count in the steps that the answer is rounded to


@inlined
def _mirrored(place: int, count: int) -> int:
    return max(min(abs(place), 2 * count - 2 - abs(place)), 0)


@inlined
def _start(cells: Cells, row: int, down: int) -> int:
    """Where the row `down` below this one starts. Edges are mirrors."""
    y = row % cells.height
    return (row - y + _mirrored(y + down, cells.height)) * cells.stride + LANES


@inlined
def _mirror_ends(values: Array, start: int, width: int) -> None:
    for x in (-2, -1, width, width + 1):
        values[start + x] = values[start + _mirrored(x, width)]


@kernel
def prepare(cells: Cells, table: Array, rows: int) -> None:
    """Gives each cell its tolerance, by how many around it have its very value."""
    for row in range(rows):
        _mirror_ends(cells.noisy, _start(cells, row, 0), cells.width)
    for row in range(rows):
        start = _start(cells, row, 0)
        for down in range(-2, 3):
            other = _start(cells, row, down)
            for x in range(0, cells.width, LANES):
                own, alike = load(cells.noisy, start + x), load(cells.tolerances, start + x)
                for across in range(-2, 3):
                    alike = where(load(cells.noisy, other + x + across) == own, alike + 1, alike)
                store(cells.tolerances, start + x, alike)
        for at in range(start, start + cells.width):
            kind = int(cells.noisy[at] > 0) + int(cells.noisy[at] == TOP)
            cells.tolerances[at] = table[kind, cells.tolerances[at] - 1]


@inlined
def _read(values: Array, at: int) -> Vector:
    return convert(load(values, at), np.float32)


@inlined
def _gap(one: Vector, other: Vector) -> Vector:
    return reinterpret(reinterpret(one - other, np.uint32) & 0x7FFFFFFF, np.float32)


@inlined
def _clamped(value: Vector, low: Vector, high: Vector) -> Vector:
    value = where(value > low, value, low)
    return where(value < high, value, high)


@inlined
def _trust(roughness: Vector, grain: float) -> Vector:
    """The floor keeps a line that is smooth by luck from deciding alone."""
    inverse = 1 / (roughness + (12 * LEVEL + grain))
    return inverse * inverse


@inlined
def _ask_neighbors(cells: Cells, shown: Array, starts: tuple[int, ...], x: int, own: Vector) -> tuple[Vector, ...]:
    """What they suggest, how rough they are, and how far the second most alike is from the cell's own value.

    Each of the four lines through the cell suggests its midpoint, and smooth lines count most, so edges stay sharp.
    """
    top, above, at, below, bottom = starts[0] + x, starts[1] + x, starts[2] + x, starts[3] + x, starts[4] + x
    nw, n, ne = _read(shown, above - 1), _read(shown, above), _read(shown, above + 1)
    w, e = _read(shown, at - 1), _read(shown, at + 1)
    sw, s, se = _read(shown, below - 1), _read(shown, below), _read(shown, below + 1)

    row = (_gap(w, e) + _gap(nw, n) + _gap(n, ne) + _gap(sw, s) + _gap(s, se)) * 0.25
    column = (_gap(n, s) + _gap(nw, w) + _gap(w, sw) + _gap(ne, e) + _gap(e, se)) * 0.25
    falling = _gap(nw, se) * 0.25 + (_gap(n, e) + _gap(w, s)) * 0.4
    rising = _gap(ne, sw) * 0.25 + (_gap(n, w) + _gap(e, s)) * 0.4
    on_row, on_column = _trust(row, cells.grain), _trust(column, cells.grain)
    on_falling, on_rising = _trust(falling, cells.grain) * 0.25, _trust(rising, cells.grain) * 0.25
    share = 1 / (on_row + on_column + on_falling + on_rising)

    by_row = (w + e) * 0.5 + (w + e - _read(shown, at - 2) - _read(shown, at + 2)) * cells.bend
    by_column = (n + s) * 0.5 + (n + s - _read(shown, top) - _read(shown, bottom)) * cells.bend
    suggested = on_row * by_row + on_column * by_column + (on_falling * (nw + se) + on_rising * (ne + sw)) * 0.5
    roughness = on_row * row + on_column * column + on_falling * falling + on_rising * rising

    closest = second = splat(np.float32(TOP))
    for neighbor in (nw, n, ne, w, e, sw, s, se):
        gap = _gap(neighbor, own)
        second, closest = _clamped(gap, closest, second), where(gap < closest, gap, closest)
    return suggested * share, roughness * share, second


@inlined
def _judge(cells: Cells, shown: Array, starts: tuple[int, ...], x: int) -> tuple[Vector, Vector]:
    """The verdict, and what the cell shows if it takes."""
    at, grain = starts[2] + x, cells.grain
    own, tolerance = _read(cells.noisy, at), _read(cells.tolerances, at)
    suggested, roughness, second = _ask_neighbors(cells, shown, starts, x, own)

    # A cell on a thin line is far from the suggestion, but close to two neighbors.
    stands_out = _gap(own, suggested) * 0.7 + second * 0.35
    # The allowance levels off, or nothing in a rough patch could ever stand out.
    allowance = roughness / (roughness * (0.006 / LEVEL) + 1) + LEVEL / 2
    speck = (stands_out > allowance * tolerance * (1 / 16) + grain) & (tolerance < ANY)
    verdict = where(speck, SPECK, where(roughness < 5 * grain, np.uint8(GRAINY), 0))

    if grain:
        # A grainy value is still evidence. The pull away from it stays below 1, or the picture would blur on and on.
        pull = 6 * grain * grain / (roughness * (roughness + 3 * grain) + 6.15 * grain * grain)
        suggested = where(speck, suggested, own + (suggested - own) * pull)
    last = _read(shown, at)
    # With a full step, neighbors that all take would swap values forever.
    return verdict, _clamped(last + (suggested - last) * 0.85, 0, TOP) + 0.5


@inlined
def _learned(chance: Vector, takes: Vector, rewarded: Vector, alpha: float, beta: float) -> Vector:
    """A reward shrinks the other action's probability by alpha, and a penalty the chosen one's by beta."""
    favors_taking = ~(takes ^ rewarded)
    kept = where(rewarded, np.float32(1 - alpha), 1 - beta)
    shrunk = convert(convert(where(favors_taking, CERTAIN - chance, chance), np.float32) * kept, np.int32)
    return where(favors_taking, CERTAIN - shrunk, shrunk)


@kernel
def squared_error(shown: Array, clean: Array, steps_per_code: float) -> int:
    error = 0
    for x in range(len(clean)):
        miss = int(shown[x] * steps_per_code + 0.5) - clean[x]
        error += miss * miss
    return error


@kernel
def epoch(
    cells: Cells, before: Array, after: Array, key: int, alpha: float, beta: float, rows: tuple[int, int]
) -> tuple[int, int, int]:
    """Reads only `before` beyond its own rows, so bands may run in any order or all at once."""
    rewards = changes = error = 0
    half_step = 0.5 / cells.steps_per_code
    for row in range(rows[0], rows[1]):
        start = _start(cells, row, 0)
        starts = _start(cells, row, -2), _start(cells, row, -1), start, _start(cells, row, 1), _start(cells, row, 2)
        pixel = row % cells.height * cells.width  # channels share their draws, so that gray stays gray
        for x in range(0, cells.width, LANES):
            at = start + x
            chance, own = convert(load(cells.probabilities, at), np.int32), convert(load(cells.noisy, at), np.int32)
            takes = reinterpret(random_high_bits(key, pixel + x) >> 17, np.int32) < chance
            verdict, taken = _judge(cells, before, starts, x)
            shows = where(takes, convert(taken, np.int32), own)
            rewarded = takes ^ (verdict == FITS)
            store(after, at, shows)
            store(cells.actions, at, takes)
            store(cells.verdicts, at, verdict)
            store(cells.probabilities, at, _learned(chance, takes, rewarded, alpha, beta))
            inside = lane_numbers() < cells.width - x
            rewards += total(rewarded & inside)
            changes += total((_gap(convert(shows, np.float32), convert(own, np.float32)) > half_step) & inside)
        _mirror_ends(after, start, cells.width)
        if len(cells.clean):
            error += squared_error(after[start:], cells.clean[start : start + cells.width], cells.steps_per_code)
    return rewards, changes, error
