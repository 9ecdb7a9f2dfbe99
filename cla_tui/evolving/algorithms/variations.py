"""The changes that annealing tries."""

from collections.abc import Callable

from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined

_FLIPPED_CELLS, _FLIPPED_BITS, DRAWS = 6, 10, 14  # where these begin among a variation's random draws, and the end

Vary = Callable[[Array, Array, Array, int, bool], None]
"""Given tables, a trial to fill, random draws, the width of the space, and whether all cells must change alike."""


@inlined
def copy_tables(source: Array, target: Array) -> None:
    for at in range(source.size):
        target.flat[at] = source.flat[at]


@inlined
def _same_rule(tables: Array, one: int, other: int) -> bool:
    for entry in range(tables.shape[1]):  # noqa: SIM110
        if tables[one, entry] != tables[other, entry]:
            return False
    return True


@inlined
def _place(tables: Array, draw: float, at_seam: float) -> int:
    """A random cell. Usually one just before a change of rule, because the work is done at those seams."""
    cells = len(tables)
    cell = int(draw * cells)
    for _ in range(cells if at_seam < 0.7 else 0):
        if not _same_rule(tables, cell, (cell + 1) % cells):
            return (cell + cells + int(at_seam * 8) - 3) % cells
        cell = (cell + 1) % cells
    return cell


@inlined
def _mirrored(entry: int, size: int) -> int:
    """A neighborhood read from right to left, with 0 and 1 exchanged."""
    mirrored, bit = 0, 1
    while bit < size:
        mirrored, bit = 2 * mirrored + (entry & bit == 0), 2 * bit
    return mirrored


@inlined
def vary_ring(tables: Array, trial: Array, draws: Array, width: int, uniformly: bool) -> None:
    """Make `trial` a variation of `tables`. The tasks look the same in a mirror."""
    cells, size = tables.shape
    kind, reach, spread, detail = draws[0], draws[5], draws[6], draws[7]
    first, source = _place(tables, draws[1], draws[2]), _place(tables, draws[3], draws[4])
    length, period = 1 + int(reach * reach * spread * cells), cells
    copy_tables(tables, trial)
    if kind < 0.5:  # flip bits in nearby cells: a better seam often needs several changes at once
        for flip in range(1 + int(reach * 4)):
            trial[(first + int(draws[_FLIPPED_CELLS + flip] * 3)) % cells, int(draws[_FLIPPED_BITS + flip] * size)] ^= 1
        length = 0
    elif kind < 0.53:  # flip a bit in every cell that has this rule
        for cell in range(cells):
            trial[cell, int(detail * size)] ^= _same_rule(tables, cell, first)
        length = 0
    elif kind < 0.7:  # slide a stretch by one cell
        source, length = first + (1 if detail < 0.5 else cells - 1), 1 + int(reach * spread * cells)
    elif kind < 0.78:  # spread one rule
        period = 1
    elif kind < 0.82:  # repeat a stretch all the way around
        source, length, period = first, cells, 1 + int(detail * cells / 2)
    for step in range(length):  # or else copy a stretch from elsewhere, as it is or mirrored
        for entry in range(size):
            if kind < 0.9:
                trial[(first + step) % cells, entry] = tables[(source + step % period) % cells, entry]
            else:
                opposite = (source + length - step) % cells
                trial[(first + step) % cells, entry] = 1 - tables[opposite, _mirrored(entry, size)]


@inlined
def _side(draw: float, size: int) -> int:
    """Of a patch: often one cell or all the way around, which make stripes."""
    return 1 if draw < 0.35 else size if draw > 0.65 else 1 + int((draw - 0.35) / 0.3 * size)


@inlined
def _turned(entry: int, turn: int) -> int:
    """A torus's neighborhood in a mirror, or along its diagonal, or with 0 and 1 exchanged, by the bits of `turn`."""
    north, west, east, south = entry >> 4 & 1, entry >> 3 & 1, entry >> 1 & 1, entry & 1
    if turn & 1:
        west, east = east, west
    if turn & 2:
        north, south = south, north
    if turn & 4:
        north, west, east, south = west, north, south, east
    return (north << 4 | west << 3 | entry & 4 | east << 1 | south) ^ 31 * (turn >> 3)


@inlined
def vary_torus(tables: Array, trial: Array, draws: Array, width: int, uniformly: bool) -> None:
    """One cell counts for little here, so most changes are to a patch, or to every cell that has some rule."""
    cells, size = tables.shape
    height, kind = cells // width, draws[0]
    first, source = int(draws[1] * cells), int(draws[2] * cells)
    across, down, by_rule = _side(draws[3], width), _side(draws[4], height), draws[5] < 0.2
    flips, turn = 1 + int(draws[6] * draws[6] * 3), int(draws[7] * 16)
    shift_x, shift_y = int(draws[8] * 3) - 1, int(draws[9] * 3) - 1
    if uniformly:
        across, down, kind = width, height, 0.0
    elif by_rule or draws[5] > 0.95:
        across, down = width, height
    copy_tables(tables, trial)
    for step in range(across * down):
        x, y = (first + step % across) % width, (first // width + step // across) % height
        cell = y * width + x
        if by_rule and not _same_rule(tables, cell, first):
            continue
        if kind < 0.65:
            for flip in range(flips):
                trial[cell, int(draws[_FLIPPED_BITS + flip] * size)] ^= 1
        elif kind < 0.75:  # a rule that does the same in another direction
            for entry in range(size):
                trial[cell, entry] = tables[source, _turned(entry, turn)] ^ turn >> 3
        else:  # spread one rule, or slide the patch by a cell
            origin = source if kind < 0.87 else (y + shift_y) % height * width + (x + shift_x) % width
            for entry in range(size):
                trial[cell, entry] = tables[origin, entry]


@inlined
def differ(tables: Array, trial: Array) -> bool:
    for cell in range(len(tables)):
        changes = 0
        for entry in range(tables.shape[1]):
            changes |= trial[cell, entry] ^ tables[cell, entry]
        if changes:
            return True
    return False
