"""From a layer to the pixels of a panel. Pixels are square, and grow or shrink by whole factors."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from cla_tui.core.panels import BLANK, CURSOR, MIXED, RELATED, Key, Kind, Layer, Legend
from cla_tui.core.types import Array

_LARGEST_ZOOM = 32
_MOST_AVERAGED = 5
_FEWEST_STEPS = 20  # that a layer which scrolls keeps in view


class Scale(NamedTuple):
    """`zoom` pixels show `shrink` cells. One of the two is 1."""

    zoom: int = 1
    shrink: int = 1

    def cells(self, pixels: int) -> int:
        return pixels // self.zoom * self.shrink

    def downward(self, layer: Layer) -> "Scale":
        """Time is never shrunk, or a wide ring would collapse to a line."""
        return self if layer.first_step is None else Scale(self.zoom)

    def stepped(self, direction: int) -> "Scale":
        if self.shrink > 1 or (self.zoom == 1 and direction < 0):
            return Scale(shrink=self.shrink // 2 if direction > 0 else self.shrink * 2)
        return Scale(min(self.zoom + direction * max(self.zoom // 3, 1), _LARGEST_ZOOM))


def fitting(layer: Layer, width: int, height: int) -> Scale:
    """The largest scale that shows all of a layer, or all of its width if it scrolls."""
    sides = [(layer.width, max(width, 1))]
    if layer.first_step is None:
        sides.append((layer.height, max(height, 1)))
    zoom = min(pixels // cells for cells, pixels in sides)
    if layer.first_step is not None:
        zoom = min(zoom, max(height // _FEWEST_STEPS, 1))
    return Scale(zoom) if zoom else Scale(shrink=max(-(-cells // pixels) for cells, pixels in sides))


@dataclass(frozen=True)
class Viewport:
    """What all the panels look at."""

    x: int  # the cell in the middle
    y: int  # for a layer that scrolls: 0, or minus the rows scrolled back
    scale: Scale | None = None  # None fits the panel
    may_shrink: bool = True  # without it, a layer too large to fit is a 1:1 window

    def scale_for(self, layer: Layer, width: int, height: int) -> Scale:
        scale = self.scale or fitting(layer, width, height)
        return scale if self.scale or self.may_shrink or scale.shrink == 1 else Scale()

    def within(self, layer: Layer, width: int, height: int) -> "Viewport":
        """Moved back, if it looks past an edge."""
        scale = self.scale_for(layer, width, height)
        across, down = min(scale.cells(width), layer.width), min(scale.downward(layer).cells(height), layer.height)
        low, high = (
            (down // 2, layer.height - down + down // 2) if layer.first_step is None else (down - layer.height, 0)
        )
        return replace(
            self, x=min(max(self.x, across // 2), layer.width - across + across // 2), y=min(max(self.y, low), high)
        )


@dataclass(frozen=True)
class Picture:
    kind: Kind
    codes: Array  # one for each pixel that shows a cell
    legend: Legend
    left: int  # the cell at the first pixel
    top: int
    scale: Scale
    framing: str  # says so if it is shrunk or a window
    columns: Array = field(default_factory=lambda: np.empty(0, int))  # of the layer, that are shown

    def cell_at(self, x: int, y: int) -> tuple[int, int]:
        return self.left + self.scale.cells(x), self.top + self.scale.cells(y)


def _samples(firsts: Array, shrink: int, size: int) -> Array:
    """One cell of each block. Odd and even cells take turns, or a checkerboard would come out in one color."""
    return np.minimum(firsts + firsts // shrink % 2 * (1 - shrink % 2), size - 1)


def _averaged(layer: Layer, rows: Array, columns: Array, shrink: int) -> Array:
    """The mean of each block. A large block is sampled evenly, so that a frame costs the same for any photo."""
    count = min(shrink, _MOST_AVERAGED)
    within = np.arange(count) * shrink // count
    sides = (
        np.minimum(firsts[:, None] + within, size - 1).ravel()
        for firsts, size in ((rows, layer.height), (columns, layer.width))
    )
    blocks = layer.read(*sides).reshape(len(rows), count, len(columns), count)
    shifts = (16, 8, 0) if layer.kind is Kind.COLOR else (0,)
    return np.sum([(blocks >> shift & 255).sum(axis=1).sum(axis=-1) // count**2 << shift for shift in shifts], axis=0)


def _mark(codes: Array, x: int, y: int | None, zoom: int, code: int) -> None:
    if not 0 <= x < codes.shape[1]:
        return
    if y is None:
        codes[:2, x : x + zoom] = codes[-2:, x : x + zoom] = code
    elif 0 <= y < codes.shape[0]:
        block = codes[y : y + zoom, x : x + zoom]
        inside = block[1:-1, 1:-1].copy()
        if code == CURSOR:
            block[:], block[1:-1, 1:-1] = code, inside
        else:
            block[: (zoom + 1) // 2, : (zoom + 1) // 2] = code


def picture(layer: Layer, view: Viewport, width: int, height: int, marks: tuple[tuple[int, int], ...] = ()) -> Picture:
    """The first of `marks` is the cursor, and the others are related cells."""
    scale, view = view.scale_for(layer, width, height), view.within(layer, width, height)
    (zoom, shrink), scrolls = scale, layer.first_step is not None
    across, down = min(scale.cells(width), layer.width), min(scale.downward(layer).cells(height), layer.height)
    left, top = view.x - across // 2, layer.height - down + view.y if scrolls else view.y - down // 2
    stride, legend = scale.downward(layer).shrink, layer.legend
    columns, rows = np.arange(left, left + across, shrink), np.arange(top, top + down, stride)
    codes = np.full((len(rows), len(columns)), BLANK, np.int32)
    if codes.size:
        if shrink > 1 and layer.kind in (Kind.GRAY, Kind.COLOR):
            codes[:] = _averaged(layer, rows, columns, shrink)
        else:
            codes[:] = layer.read(_samples(rows, stride, layer.height), _samples(columns, shrink, layer.width))
        for code, find in layer.rare if shrink > 1 else ():
            found = find(rows, columns, shrink)
            if code == MIXED:  # the sampled penalties stay, so that the picture still shows how common they are
                found, legend = found & (codes != 0), (legend[0], Key((MIXED,), "some"), *legend[1:])
            codes[found] = code
    codes = codes.repeat(zoom, axis=0).repeat(zoom, axis=1)
    for number, (x, y) in reversed(list(enumerate(marks))):
        row = None if scrolls else (y - top) // shrink * zoom
        _mark(codes, (x - left) // shrink * zoom, row, zoom, RELATED if number else CURSOR)
    is_whole = across == layer.width and (view.y == 0 if scrolls else down == layer.height)
    framing = f"shrunk 1:{shrink}" if shrink > 1 else "" if is_whole else f"{zoom}:1"
    if not is_whole:
        framing = f"1:{shrink} window" if shrink > 1 else f"{framing} window"
    return Picture(layer.kind, codes, legend, left, top, scale, framing, _samples(columns, shrink, layer.width))
