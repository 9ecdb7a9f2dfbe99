"""The changes that annealing tries."""

from cla_tui.core.types import Array
from cla_tui.evolving.algorithms.cellular import copy_tables
from cla_tui.kernels.jit import inlined

_FLIPPED_CELLS, _FLIPPED_BITS, DRAWS = 6, 10, 14  # where these begin among a variation's random draws, and the end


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
def vary_ring(tables: Array, trial: Array, draws: Array) -> bool:
    """Make `trial` a variation of `tables`, and say whether it differs. The tasks look the same in a mirror."""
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
                trial[(first + step) % cells, entry] = (
                    1 - tables[(source + length - step) % cells, _mirrored(entry, size)]
                )
    for cell in range(cells):
        for entry in range(size):
            if trial[cell, entry] != tables[cell, entry]:
                return True
    return False
