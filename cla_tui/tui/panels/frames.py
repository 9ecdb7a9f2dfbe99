"""What a frame of some size holds of a panel, and how much of it that shows."""

import math
from functools import lru_cache

import numpy as np
from textual.geometry import Region

from cla_tui.core.panels import Kind, Layer
from cla_tui.core.view import Form, Panel
from cla_tui.render.cells import Area, Packing, usual_packing
from cla_tui.render.colors import TerminalAbilities
from cla_tui.render.viewport import Scale, fitting

CAPTIONED_ROWS = 16  # a lower frame has no caption
_WANTED_STEPS = {Form.DIAGRAM: 30, Form.HISTORY: 16}
_QUESTION_WIDTH = 26  # of the words above a case
_FEWEST_PIXELS = 7  # a picture shrunk to fewer shows nothing
_SCROLLING = (Form.DIAGRAM, Form.HISTORY)
_ELASTIC = (Form.NETWORK, Form.SUMMARY)


def inside(frame: Region) -> Region:
    return frame.shrink((1, 1, 1, 1))


def _scale(panel: Panel, area: Area) -> Scale:
    blank = Layer(
        Kind.ACTIONS, panel.height, panel.width, np.add.outer, first_step=0 if panel.form in _SCROLLING else None
    )
    return fitting(blank, *area.pixels)


@lru_cache(maxsize=4096)
def area_of(panel: Panel, frame: Region, abilities: TerminalAbilities) -> Area:
    """A ring that is too wide gets narrower pixels. A caption is left out if it would cost a picture its scale."""
    (columns, rows), packing = inside(frame).size, usual_packing(abilities)
    if panel.form in _SCROLLING and panel.width > columns * packing.value[0]:
        narrow = Packing.QUADRANTS if panel.form is Form.DIAGRAM else Packing.UPRIGHT_HALVES
        packing = Packing.GLYPHS if abilities.needs_glyphs else narrow
    whole, captioned = (Area(columns, rows - lines, abilities, packing) for lines in (0, 1))
    is_free = panel.form is not Form.PICTURE or _scale(panel, whole) == _scale(panel, captioned)
    return captioned if panel.caption and frame.height >= CAPTIONED_ROWS and is_free else whole


def useful_widths(panel: Panel, most: int, abilities: TerminalAbilities) -> list[int]:
    """Of frames that the panel fills."""
    if panel.form in _ELASTIC:
        return [most * tenths // 10 for tenths in range(4, 10)]
    usual = int(panel.width / usual_packing(abilities).value[0])
    widths = {-(-usual // 2), *(usual * zoom for zoom in range(1, 9))}
    return sorted(width + 2 for width in widths if 12 <= width <= most - 2)


def filled(panel: Panel, frame: Region, abilities: TerminalAbilities, *, crops: bool = False) -> tuple[int, int]:
    """The columns and rows that its content covers. With `crops`, a picture too large is a window, not shrunk."""
    area = area_of(panel, frame, abilities)
    if panel.form in _ELASTIC:
        return area.columns, area.rows
    (zoom, shrink), (across, down) = _scale(panel, area), area.packing.value
    factor = zoom if crops else zoom / shrink
    rows = area.rows if panel.form in _SCROLLING else math.ceil(panel.height * factor / down)
    return min(math.ceil(panel.width * factor / across), area.columns), min(rows, area.rows)


@lru_cache(maxsize=4096)
def worth(panel: Panel, frame: Region, abilities: TerminalAbilities, screen_area: int, *, crops: bool) -> float:
    """About 1 for a panel that is whole, and more for one that is large too."""
    area = area_of(panel, frame, abilities)
    if area.columns < 10 or area.rows < 2:
        return -10
    if panel.form is Form.SUMMARY:
        return 0.6 * (min(area.columns / 24, 1) * min(area.rows / 8, 1)) ** 0.3 if area.rows > 3 else -1
    if panel.form is Form.NETWORK:
        return 0.4 + 3 * min(area.columns, 2.2 * area.rows) * min(area.rows, area.columns) / screen_area
    scale, covered = _scale(panel, area), math.prod(filled(panel, frame, abilities, crops=crops))
    size = 2 * covered / screen_area
    if scale.shrink > 1 and crops:
        return size / 2 + 0.9 * covered * math.prod(area.packing.value) / (panel.width * panel.height)
    if (
        scale.shrink > 1
        and panel.form is Form.PICTURE
        and max(panel.width, panel.height) < _FEWEST_PIXELS * scale.shrink
    ):
        return -1
    if scale.shrink > 1:
        return size / 2 + 0.4 / scale.shrink if panel.form is Form.PICTURE else size / 4 - 0.5
    if panel.form is Form.PICTURE:
        return size + min(2 * (covered / (area.columns * area.rows)) ** 1.5, 1)  # a frame that is mostly empty is ugly
    if panel.form is Form.DIAGRAM and (area.columns < _QUESTION_WIDTH or area.rows < 8):
        return size
    wanted = _WANTED_STEPS[panel.form] * max(screen_area / 6000, 1)
    steps = min(area.pixels[1] / scale.zoom / wanted, 1)
    return (
        0.45
        + size * steps
        + math.sqrt(steps) * (1 if area.packing is usual_packing(abilities) else 0.8)
        - (area.rows < 4)
    )
