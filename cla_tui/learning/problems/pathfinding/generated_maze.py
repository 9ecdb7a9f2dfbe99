"""The maze that a seed stands for."""

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.jit import kernel
from cla_tui.kernels.randomness import Purpose, shares, stream, substream
from cla_tui.learning.formats.mazes import BLOCKED, LAND

_SHORTCUTS = 0.12  # the share of a maze's inner walls that are knocked out, so that there is more than one way


@kernel
def _dig(maze: Array, draws: Array, trail: Array) -> None:
    """A random depth-first walk through the rooms, which are the cells with two odd coordinates."""
    height, width = maze.shape
    maze[1, 1], trail[0, 0], trail[0, 1] = LAND, 1, 1
    depth, rooms = 1, 0
    while depth:
        x, y = trail[depth - 1, 0], trail[depth - 1, 1]
        ways = 0
        for dx, dy in ((0, -1), (1, 0), (0, 1), (-1, 0)):
            if 0 < x + 2 * dx < width - 1 and 0 < y + 2 * dy < height - 1 and maze[y + 2 * dy, x + 2 * dx] == BLOCKED:
                ways += 1
                if draws[4 * rooms + ways] * ways < 1:  # each way seen so far is equally likely to be the one kept
                    trail[depth, 0], trail[depth, 1] = x + 2 * dx, y + 2 * dy
        if ways:
            to_x, to_y = trail[depth, 0], trail[depth, 1]
            maze[to_y, to_x] = maze[(y + to_y) // 2, (x + to_x) // 2] = LAND
            rooms += 1
        depth += 1 if ways else -1


def last_room(side: int) -> int:
    return side - 3 + side % 2


def maze(width: int, height: int, seed: int) -> Array:
    key, rooms = stream(seed, Purpose.MAZE), (width // 2) * (height // 2)
    terrain = np.zeros((height, width), np.uint8)
    _dig(terrain, shares(substream(key, 0), 4 * rooms + 1), np.empty((rooms + 1, 2), np.int64))
    inside = terrain[1 : last_room(height) + 1, 1 : last_room(width) + 1]
    for number, walls in enumerate((inside[::2, 1::2], inside[1::2, ::2]), 1):
        walls[shares(substream(key, number), walls.size).reshape(walls.shape) < _SHORTCUTS] = LAND
    return terrain
