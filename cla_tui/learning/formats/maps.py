"""Maps to find paths on: generated mazes, and files in the format of Nathan Sturtevant's Moving AI Lab."""

import re
from functools import lru_cache

import numpy as np

from cla_tui.core.errors import InputError, plain, quoted
from cla_tui.core.files import decode
from cla_tui.core.types import Array
from cla_tui.kernels.jit import kernel
from cla_tui.kernels.randomness import Purpose, shares, stream, substream
from cla_tui.learning.grid import check_size

BLOCKED, LAND, WATER = 0, 1, 2
"""A move stays on one kind of terrain: the format says that water can be crossed, but not entered from land."""

_LETTERS = {".": LAND, "G": LAND, "S": LAND, "W": WATER, "@": BLOCKED, "O": BLOCKED, "T": BLOCKED}
_KINDS = bytes.maketrans("".join(_LETTERS).encode(), bytes(_LETTERS.values()))
_SHORTCUTS = 0.12  # the share of a maze's inner walls that are knocked out, so that there is more than one way


@lru_cache(maxsize=2)
def read_map(data: bytes, name: str) -> Array:
    lines = ((number, text) for number, line in enumerate(decode(data, name).split("\n"), 1) if (text := line.strip()))
    lines = ((number, text) for number, text in lines if not text.startswith(("# ", "//")))

    def mistake(number: int, message: str) -> InputError:
        return InputError(f"{plain(name)}, line {number}: {message}.")

    size: dict[str, int] = {}
    number = 1
    for number, text in lines:
        if side := re.fullmatch(r"(height|width)\s+0*([1-9][0-9]{0,17})", text.lower()):
            size[side[1]] = int(side[2])
        elif text.lower() == "map" and len(size) == 2:
            break
        elif not text.lower().startswith(("type", "#")):
            raise mistake(number, f"expected 'height N' and 'width N', then 'map', but it says {quoted(text)}")
    else:
        raise mistake(number, "the file ends before 'height N', 'width N' and 'map'")
    width, height = size["width"], size["height"]
    check_size(width, height, 1, f"The map {plain(name)}")
    rows: list[bytes] = []
    for number, text in lines:
        if stray := re.search(f"[^{''.join(_LETTERS)}]", text.upper()):
            raise mistake(number, f"{quoted(stray[0])} is not a terrain letter: use {' '.join(_LETTERS)}")
        if len(rows) == height:
            raise mistake(number, f"there are more rows than the height of {height}")
        if len(text.upper()) != width:
            raise mistake(number, f"this row has {len(text)} cells, but the width is {width}")
        rows.append(text.upper().encode().translate(_KINDS))
    if len(rows) < height:
        raise mistake(number, f"the map ends after {len(rows)} rows, but the height is {height}")
    return np.frombuffer(b"".join(rows), np.uint8).reshape(height, width)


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
