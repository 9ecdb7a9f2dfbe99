"""Maps to find paths on, in any of the formats that are read."""

import os
import re
from functools import lru_cache

import numpy as np

from cla_tui.core.errors import InputError, quoted
from cla_tui.core.files import decode
from cla_tui.core.parameters import File
from cla_tui.core.types import Array
from cla_tui.kernels.jit import kernel
from cla_tui.kernels.randomness import Purpose, shares, stream, substream
from cla_tui.learning.formats.mazes import BLOCKED as BLOCKED
from cla_tui.learning.formats.mazes import LAND as LAND
from cla_tui.learning.formats.mazes import Terrain, as_drawn, read_drawn, read_painted
from cla_tui.learning.formats.moving_ai import is_moving_ai, read_moving_ai
from cla_tui.learning.formats.packing import ending, unpacked
from cla_tui.learning.formats.pixels import ARRAY_MAGIC, Pixels, pillow_values, read_pixels
from cla_tui.learning.grid import check_size

MAP_ENDINGS = (".map", ".txt", ".csv", ".tsv")
MAP_FORMATS = "Moving AI (.map), text with # for walls (.txt), a table of 0s and 1s (.csv, .tsv) or an image"
_SHORTCUTS = 0.12  # the share of a maze's inner walls that are knocked out, so that there is more than one way


def _is_image(data: bytes, name: str) -> bool:
    return ending(name) not in MAP_ENDINGS and (b"\0" in data or bool(re.match(rb"P[1-6]\s", data)))


def _from_numbers(walls: Array) -> Terrain:
    if walls.ndim != 2 or not walls.size or not np.isin(walls, (0, 1)).all():
        raise InputError("A map that is an array must have two dimensions, with 1 for a wall and 0 for a free cell.")
    check_size(walls.shape[1], len(walls), 1, "The map")
    return Terrain((walls == 0) * np.uint8(LAND))


@lru_cache(maxsize=2)
def read_terrain(data: bytes, name: str) -> Terrain:
    data = unpacked(data, name)
    if data.startswith(ARRAY_MAGIC):
        return _from_numbers(read_pixels(data, name).values.clip(max=1))
    if _is_image(data, name):
        return read_painted(read_pixels(data, name))
    text = decode(data, name)
    return Terrain(read_moving_ai(text, name)) if is_moving_ai(text) else read_drawn(text, name)


def read_map(data: bytes, name: str) -> Array:
    return read_terrain(data, name).cells


class MapFile(File):
    def in_memory(self, value: object) -> tuple[str, bytes] | None:
        if isinstance(value, str | os.PathLike):
            return None
        if (values := pillow_values(value)) is not None:
            return "<image>", as_drawn(read_painted(Pixels(values)))
        if isinstance(value, list | tuple) and all(isinstance(row, str) for row in value):
            return "<rows>", "\n".join(value).encode(errors="replace")
        try:
            walls = np.asarray(value)
        except ValueError:
            raise InputError(f"The rows of a map must be equally long, unlike {quoted(value)}.") from None
        return "<array>", as_drawn(_from_numbers(walls))

    def shareable(self, contents: bytes, name: str) -> bytes:
        """Of an image, only the walls and the marks."""
        return as_drawn(read_terrain(contents, name)) if _is_image(unpacked(contents, name), name) else contents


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
