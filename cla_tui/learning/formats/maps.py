"""Maps to find paths on, in any of the formats that are read."""

import os
import re
from functools import lru_cache

import numpy as np

from cla_tui.core.errors import InputError, quoted
from cla_tui.core.files import decode
from cla_tui.core.parameters import File
from cla_tui.core.types import Array
from cla_tui.learning.formats.mazes import LAND, Terrain, as_drawn, read_drawn, read_painted
from cla_tui.learning.formats.moving_ai import is_moving_ai, read_moving_ai
from cla_tui.learning.formats.packing import ending, unpacked
from cla_tui.learning.formats.pixels import ARRAY_MAGIC, Pixels, pillow_values, read_pixels
from cla_tui.learning.grid import check_size

MAP_ENDINGS = (".map", ".txt", ".csv", ".tsv")
MAP_FORMATS = "Moving AI (.map), text with # for walls (.txt), a table of 0s and 1s (.csv, .tsv) or an image"


def _is_image(data: bytes, name: str) -> bool:
    return ending(name) not in MAP_ENDINGS and (b"\0" in data or bool(re.match(rb"P[1-6]\s", data)))


def _from_numbers(walls: Array) -> Terrain:
    if walls.ndim != 2 or not walls.size or not np.isin(walls, (0, 1)).all():
        raise InputError("A map that is an array must have two dimensions, with 1 for a wall and 0 for a free cell.")
    check_size(walls.shape[1], len(walls), 1, "The map")
    return Terrain((walls == 0) * np.uint8(LAND))


@lru_cache(maxsize=2)
def read_map(data: bytes, name: str) -> Terrain:
    data = unpacked(data, name)
    if data.startswith(ARRAY_MAGIC):
        return _from_numbers(read_pixels(data, name).values.clip(max=1))  # True is read as 255
    if _is_image(data, name):
        pixels = read_pixels(data, name)
        pixels.check_single(name)
        return read_painted(pixels)
    text = decode(data, name)
    return Terrain(read_moving_ai(text, name)) if is_moving_ai(text) else read_drawn(text, name)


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
        return as_drawn(read_map(contents, name)) if _is_image(unpacked(contents, name), name) else contents
