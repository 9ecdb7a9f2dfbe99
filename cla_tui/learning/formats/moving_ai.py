"""Maps in the format of Nathan Sturtevant's Moving AI Lab."""

import re

import numpy as np

from cla_tui.core.errors import InputError, plain, quoted
from cla_tui.core.types import Array
from cla_tui.learning.formats.mazes import BLOCKED, LAND, WATER
from cla_tui.learning.grid import check_size

_LETTERS = {".": LAND, "G": LAND, "S": LAND, "W": WATER, "@": BLOCKED, "O": BLOCKED, "T": BLOCKED}
_KINDS = bytes.maketrans("".join(_LETTERS).encode(), bytes(_LETTERS.values()))
_OPENING = re.compile(r"\s*+(?:(?:#|//|type(?!\s+octile)).*+\s*+)*+(?:type|(?:height|width)\s+\d)", re.IGNORECASE)


def is_moving_ai(contents: str) -> bool:
    return bool(_OPENING.match(contents))


def read_moving_ai(contents: str, name: str) -> Array:
    lines = ((number, text) for number, line in enumerate(contents.split("\n"), 1) if (text := line.strip()))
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
