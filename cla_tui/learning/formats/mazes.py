"""Mazes as people draw them: in text, in a table of 0s and 1s, or in an image."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from cla_tui.core.errors import InputError, plain, quoted
from cla_tui.core.types import Array
from cla_tui.learning.formats.packing import without_hint
from cla_tui.learning.formats.pixels import Pixels, color_planes
from cla_tui.learning.formats.tones import as_bytes, brightness
from cla_tui.learning.grid import check_size
from cla_tui.learning.parameters import MAX_SIDE

BLOCKED, LAND, WATER = 0, 1, 2
"""A move stays on one kind of terrain: Moving AI's format says that water can be crossed, but not entered from land."""

_LETTERS = str.maketrans("1█0Eseg", "##.GSGG", '"')
_ZERO_DECIMALS = re.compile(r"(?<=[01])(?:(?:\.0+)?[eE]\+00|\.0+)(?![.\w])")
_MARK = 100  # how far a mark's own color stands above the other two, of 255
_CELL = r'"?(?:[01](?:\.0+)?(?:e\+00)?|[#.SGE])"?'
_MAZE_LINE = re.compile(rf"[#█.SGE ]+|[01SGE]{{3,}}|{_CELL}(?:[,;\s]+{_CELL}){{2,}}[,;]*|#?[,;\t#SGE]+", re.IGNORECASE)


class Terrain(NamedTuple):
    cells: Array
    start: tuple[int, int] | None = None  # x and y, if the file marks it
    goal: tuple[int, int] | None = None


def looks_like_maze(text: str) -> bool:
    """By most of its first lines, so that a maze with a slip in it still gets a maze's error."""
    lines = [line for line in map(str.strip, text[: 1 << 17].split("\n")[:60]) if line.strip(",;")]
    drawn = sum(bool(_MAZE_LINE.fullmatch(line)) for line in lines)
    edges = sum(bool(re.fullmatch(r"\w+[,;\s]+\w+", line)) and not _MAZE_LINE.fullmatch(line) for line in lines)
    return 2 * drawn > len(lines) and edges < 2


def _rows(text: str, name: str) -> dict[int, str]:
    """By line number, with a character a cell."""
    text = _ZERO_DECIMALS.sub("", without_hint(text))
    if text.strip().count("\n") > 2 * MAX_SIDE:
        raise InputError(f"The maze {plain(name)} is past the limit of {MAX_SIDE:,} rows.")
    is_numbers, separator = "#" not in text and "█" not in text, re.search(r"[,;]|\t(?=.*\S)", text)
    rows = {}
    for number, line in enumerate(text.lstrip("\n").rstrip().split("\n"), len(text) - len(text.lstrip("\n")) + 1):
        row = line.rstrip().translate(_LETTERS)
        if is_numbers or separator:
            cells = row.replace(" ", "").split(separator[0]) if separator else row.split()
            if len(cells) > 1 and len(longest := max(cells, key=len)) > 1:
                written = line.split(separator and separator[0])[cells.index(longest)].strip()
                raise _stray(name, number, written)
            while cells and not cells[-1]:
                cells.pop()
            row = "".join(cell or " " for cell in cells)
        if stray := re.search(r"[^#.SG ]", row):
            raise _stray(name, number, stray[0])
        if is_numbers and " " in row:
            raise InputError(f"{plain(name)}, line {number}: cell {row.index(' ') + 1} is empty. Use 0 or 1.")
        rows[number] = row
    return rows


def _stray(name: str, number: int, cell: str) -> InputError:
    return InputError(
        f"{plain(name)}, line {number}: {quoted(cell)} is no part of a maze. Use # or 1 for a wall; a space, a dot or "
        "0 for a free cell; S for the start; and G or E for the goal. A map may also be an image or a Moving AI .map."
    )


def _rectangle(rows: dict[int, str], name: str) -> list[str]:
    filled = {number: row for number, row in rows.items() if row}
    if not filled:
        raise InputError(f"{plain(name)} is empty.")
    if all(len(row) > 2 and not row[1::2].strip() for row in filled.values()):  # a space after each cell
        filled = {number: row[::2] for number, row in filled.items()}
    width = max(map(len, filled.values()))
    check_size(width, len(filled), 1, f"The maze {plain(name)}")
    if any("." in row for row in filled.values()):
        usual = Counter(map(len, filled.values())).most_common(1)[0][0]
        for number, row in filled.items():
            if len(row) != usual:
                raise InputError(f"{plain(name)}, line {number}: this row has {len(row)} cells, but others {usual}.")
    elif not all(row.startswith(("#", "S", "G")) for row in filled.values()):
        for number in range(min(filled), max(filled)):
            if number not in filled:
                raise InputError(
                    f"{plain(name)}, line {number} is blank, and could be a row of free cells. Delete it, or write "
                    "free cells as dots."
                )
    return [row.ljust(width) for row in filled.values()]  # editors trim the free cells that end a line


def _mark(letters: Array, letter: str, what: str, name: str) -> tuple[int, int] | None:
    places = [(x, y) for y, x in np.argwhere(letters == ord(letter))[:2].tolist()]
    if len(places) > 1:
        raise InputError(f"{plain(name)} marks more than one {what}: {places[0]} and {places[1]}. Keep one.")
    return places[0] if places else None


def read_drawn(text: str, name: str) -> Terrain:
    rows = _rectangle(_rows(text, name), name)
    letters = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)
    cells = (letters != ord("#")) * np.uint8(LAND)
    return Terrain(cells, _mark(letters, "S", "start", name), _mark(letters, "G", "goal", name))


def as_drawn(terrain: Terrain) -> bytes:
    letters = np.where(terrain.cells == BLOCKED, np.uint8(ord("#")), np.uint8(ord(".")))
    for letter, place in (("S", terrain.start), ("G", terrain.goal)):
        if place:
            letters[place[::-1]] = ord(letter)
    return np.pad(letters, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()


def _middle(spot: Array) -> tuple[int, int] | None:
    places = np.argwhere(spot)
    if not len(places):
        return None
    y, x = places[np.abs(places - np.median(places, axis=0)).sum(axis=1).argmin()].tolist()
    return x, y


def _doors(free: Array) -> list[tuple[int, int]]:
    """The middles of the two gaps in a maze's outer wall, if it has just two. Its margin is then walled off."""
    rows, columns = (np.flatnonzero(~free.all(axis=axis)) for axis in (1, 0))
    if min(len(rows), len(columns)) < 3:
        return []
    (top, bottom), (left, right) = rows[[0, -1]].tolist(), columns[[0, -1]].tolist()
    rim = [(x, top) for x in range(left, right)] + [(right, y) for y in range(top, bottom)]
    rim += [(x, bottom) for x in range(right, left, -1)] + [(left, y) for y in range(bottom, top, -1)]
    is_open = free[tuple(np.array(rim).T[::-1])]
    gaps = np.flatnonzero(np.diff(is_open, prepend=False, append=False)).reshape(-1, 2)
    if len(gaps) != 2 or is_open.mean() > 0.3:
        return []
    free[:top] = free[bottom + 1 :] = free[:, :left] = free[:, right + 1 :] = False
    return sorted((rim[(first + end - 1) // 2] for first, end in gaps.tolist()), key=sum)


def read_painted(pixels: Pixels) -> Terrain:
    """Dark pixels are walls. A green spot is the start, and a red one the goal."""
    light = brightness(pixels.values)
    low, high = float(light.min()), float(light.max())
    free = light > (low + high) / 2 if low < high else np.ones(light.shape, bool)
    marks: list[tuple[int, int] | None] = [None, None]
    if len(planes := color_planes(pixels.values)) == 3:
        red, green, blue = as_bytes(planes).astype(np.int16)
        for number, spot in enumerate((green - np.maximum(red, blue) > _MARK, red - np.maximum(green, blue) > _MARK)):
            if spot.sum() <= max(spot.size // 20, 1):  # any more is the color of the walls or the floor
                free |= spot
                marks[number] = _middle(spot)
    ends = marks if any(marks) else _doors(free)
    return Terrain(free * np.uint8(LAND), *ends)
