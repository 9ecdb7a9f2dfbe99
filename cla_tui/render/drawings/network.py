"""A graph as nodes, and edges of Braille dots."""

from dataclasses import dataclass, replace

import numpy as np

from cla_tui.core.panels import BLANK, CURSOR, EDGE, RARE, Network
from cla_tui.core.types import Array
from cla_tui.render.cells import Area, cell
from cla_tui.render.colors import ALERT, PAPER, TEXT, Ink, ink, look_up
from cla_tui.render.drawings.drawing import Drawing

_DOTS = np.array([2, 4])  # in a character, across and down
_BRAILLE, _DOT_BITS = 0x2800, np.array([[1, 8], [2, 16], [4, 32], [64, 128]], np.uint8)
_FULLEST = 0.4  # the share of all dots that lines may take and still be read
_MOST_EDGES = 20_000
_MOST_NODES = 100_000
_LARGEST_ZOOM = 256


@dataclass(frozen=True)
class NetworkWindow:
    x: float = 0.5  # the place in the middle
    y: float = 0.5
    zoom: float = 1

    def moved(self, x: float, y: float, zoom: float | None = None) -> "NetworkWindow":
        """As near to there as shows nothing beyond the graph."""
        zoom = min(max(zoom or self.zoom, 1), _LARGEST_ZOOM)
        x, y = np.clip((x, y), 0.5 / zoom, 1 - 0.5 / zoom).tolist()
        return replace(self, x=x, y=y, zoom=zoom)


def _clipped(ends: Array, size: Array) -> Array:
    """The parts of lines that lie between 0 and `size`. Each line is two points."""
    start, run = ends[:, 0], ends[:, 1] - ends[:, 0]
    crossings = (np.stack([0 * size, size - 1])[:, None] - start) / np.where(run == 0, 1e-9, run)
    enters, leaves = crossings.min(axis=0).max(axis=1).clip(0), crossings.max(axis=0).min(axis=1).clip(max=1)
    return (start[:, None] + np.stack([enters, leaves], axis=1)[..., None] * run[:, None])[enters < leaves]


class NetworkDrawing(Drawing):
    def __init__(self, network: Network, area: Area, window: NetworkWindow, node: int | None = None) -> None:
        super().__init__(area)
        self.kind, self.legend, self._window, self._node = network.kind, network.legend, window, node
        self._places, self._addresses = network.places, network.addresses
        self._size = np.array([area.columns, area.rows])
        self._shown = np.arange(0, len(network.codes), -(-len(network.codes) // _MOST_NODES))
        self._codes = network.codes[self._shown]
        self._inspected = None if node is None else int(network.codes[node])
        edges = self._lines(network.edges) if len(network.edges) <= _MOST_EDGES else None
        has_edges = edges is not None and self._lengths(edges).sum() <= self._room
        own = network.edges[(network.edges == node).any(axis=1)] if node is not None else network.edges[:0]
        # With no color, no node is drawn with one of these marks.
        self._layers: list[tuple[Array, Ink, str]] = (
            [(edges, ink(self.kind, EDGE), "`")] if has_edges and edges is not None else []
        )
        self._layers += [(self._thinned(own), TEXT, "*"), (self._thinned(network.marked), ALERT, "x")]
        self.framing = ", ".join(
            [f"{window.zoom:.3g}:1 window"] * (window.zoom > 1) + ["too dense for edges"] * (not has_edges)
        )

    @property
    def _room(self) -> float:
        return float(_FULLEST * (self._size * _DOTS).prod())

    def _characters(self, nodes: Array) -> Array:
        window = self._window
        places = (self._places[nodes] - (window.x, window.y)) * window.zoom + 0.5
        return np.rint(places * (self._size - (3, 1))) + np.array([1, 0])

    def _lines(self, edges: Array) -> Array:
        return _clipped((self._characters(edges) + 0.5) * _DOTS - 0.5, self._size * _DOTS)

    @staticmethod
    def _lengths(lines: Array) -> Array:
        return np.abs(lines[:, 1] - lines[:, 0]).max(axis=1).astype(int) + 2

    def _thinned(self, edges: Array) -> Array:
        """An even sample, where all of them would hide the nodes."""
        lines = self._lines(edges[:: len(edges) // _MOST_EDGES + 1])
        return lines[:: int(2 * self._lengths(lines).sum() // max(self._room, 1)) + 1]

    def _dots(self, lines: Array) -> Array:
        """For each character, its Braille pattern."""
        lengths = self._lengths(lines)
        line = np.repeat(np.arange(len(lines)), lengths)
        along = (np.arange(len(line)) - (np.cumsum(lengths) - lengths)[line]) / (lengths[line] - 1)
        x, y = (lines[line, 0] + along[:, None] * (lines[line, 1] - lines[line, 0]) + 0.499).astype(int).T
        patterns = np.zeros(self._size[::-1], np.uint8)
        np.bitwise_or.at(patterns, (y // 4, x // 2), _DOT_BITS[y % 4, x % 2])
        return patterns

    def _visible(self) -> tuple[Array, Array]:
        """Which of the shown nodes are in the window, and their columns and rows."""
        at = self._characters(self._shown)
        inside = np.flatnonzero(((at >= 0) & (at < self._size)).all(axis=1))
        return inside, at[inside].astype(int)

    def _draw(self, cells: Array) -> None:
        abilities = self.area.abilities
        paper = np.uint64(abilities.color(PAPER))
        for lines, its_ink, mark in self._layers:
            patterns = self._dots(lines).astype(np.uint64)
            is_dotted = not abilities.ascii and (abilities.colors != "none" or mark == "`")
            drawn = cell(_BRAILLE + patterns if is_dotted else np.uint64(ord(mark)), abilities.color(its_ink), paper)
            cells[:] = np.where(patterns, drawn, cells)
        inside, at = self._visible()
        codes = self._codes[inside]
        colors, glyphs = look_up(np.where(codes == BLANK, RARE, codes), self.kind, abilities)
        if abilities.colors != "none":
            glyphs[:] = ord("O" if abilities.ascii else "●")
        cells[at[:, 1], at[:, 0]] = cell(glyphs, colors, paper)
        if self._node is not None and self._inspected is not None:
            column, row = self._characters(np.array(self._node)).astype(int).tolist()
            if column > 0:
                self.area.write(cells, column - 1, row, "[", ink(self.kind, CURSOR))
                self.area.write(cells, column + 1, row, "]", ink(self.kind, CURSOR))

    def cell_at(self, column: int, row: int) -> tuple[int, int] | None:
        inside, at = self._visible()
        if not len(at):
            return None
        x, y = self._addresses[self._shown[inside][(((at - (column, row)) * _DOTS) ** 2).sum(axis=1).argmin()]].tolist()
        return x, y
