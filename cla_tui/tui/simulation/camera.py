"""How the user looks at the run: the zoom, the pan and the inspector's cursor."""

import math
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from cla_tui.core.panels import Bars, Content, Diagram, Layer, Network, Plot, Table
from cla_tui.core.view import Form, Panel, View
from cla_tui.render.cells import Area
from cla_tui.render.drawings.chart import ChartDrawing
from cla_tui.render.drawings.diagram import DiagramDrawing, outline
from cla_tui.render.drawings.drawing import Drawing
from cla_tui.render.drawings.network import NetworkDrawing, NetworkWindow
from cla_tui.render.drawings.picture import PictureDrawing
from cla_tui.render.drawings.summaries import BarsDrawing, TableDrawing
from cla_tui.render.viewport import Viewport, fitting
from cla_tui.tui.simulation.snapshot import Inspected

Cell = tuple[int, int]
Subject = tuple[Layer | Network, Area]
"""What zooming and panning are measured on, and its room."""
_NEAR = sorted(product(range(-3, 4), repeat=2), key=lambda offset: math.hypot(*offset))


def subject_of(content: Content | None, area: Area) -> Subject | None:
    if isinstance(content, Diagram):
        return outline(content), area
    return (content, area) if isinstance(content, Layer | Network) else None


def cell_space(view: View[Any, Any]) -> Cell:
    """The width and height of the cells that can be inspected. Where rows are steps, the height is 0."""
    return next(((panel.width, panel.height) for panel in view.panels(view.model.params) if panel.width), (0, 0))


class Camera:
    def __init__(self, view: View[Any, Any]) -> None:
        self.space = width, height = cell_space(view)
        self._viewport = Viewport(width // 2, height // 2, may_shrink=view.whole_picture_matters or not height)
        self._window = NetworkWindow()
        self.cursor: Cell | None = None

    def is_over(self, panel: Panel) -> bool:
        """Whether zooming, panning and the cursor apply to it."""
        return panel.form is Form.NETWORK or (panel.width > 0 and (panel.width, panel.height) == self.space)

    def drawing(
        self, panel: Panel, content: Content, area: Area, inspected: Inspected | None, *, is_first: bool
    ) -> Drawing:
        """A panel beside the first shows all of its picture, until the user zooms."""
        viewport, marks = Viewport(0, 0), tuple[Cell, ...]()
        if self.is_over(panel):
            viewport = replace(self._viewport, may_shrink=self._viewport.may_shrink or not is_first)
            marks = (self.cursor, *inspected.inspection.related) if self.cursor and inspected else ()
        match content:
            case Layer():
                return PictureDrawing(content, area, viewport, marks)
            case Diagram():
                return DiagramDrawing(content, area, viewport, marks[0][0] if marks else None)
            case Network():
                return NetworkDrawing(content, area, self._window, inspected.inspection.node if inspected else None)
            case Table():
                return TableDrawing(content, area)
            case Plot():
                return ChartDrawing.of_plot(content, area)
            case Bars():
                return BarsDrawing(content, area)

    def fit(self) -> None:
        y = self._viewport.y if self.space[1] else 0
        self._viewport = replace(self._viewport, y=y, scale=None, may_shrink=True)
        self._window = NetworkWindow()

    def zoom(self, subject: Subject, direction: int, toward: Cell | None = None) -> None:
        """The cell `toward` stays where it is on the screen."""
        (layer, area), toward = subject, toward or self.cursor
        if isinstance(layer, Network):
            middle, factor = np.array([self._window.x, self._window.y]), 1.5**direction
            fixed = layer.places[_node_at(layer, toward)] if toward else middle
            x, y = (fixed + (middle - fixed) / factor).tolist()
            self._window = self._window.moved(x, y, self._window.zoom * factor)
            return
        old, viewport = self._viewport.scale_for(layer, *area.pixels), self._viewport.within(layer, *area.pixels)
        new = old.stepped(direction)
        if new.shrink > 1 and new.shrink >= fitting(layer, *area.pixels).shrink:
            self.fit()
            return
        x, y = toward or (viewport.x, viewport.y)
        kept = new.shrink * old.zoom / (new.zoom * old.shrink)
        y = round(y + (viewport.y - y) * kept) if self.space[1] else viewport.y
        self._viewport = replace(viewport, x=round(x + (viewport.x - x) * kept), y=y, scale=new)

    def pan(self, subject: Subject, across: float, down: float) -> None:
        """By shares of the panel's width and height."""
        layer, area = subject
        if isinstance(layer, Network):
            window = self._window
            self._window = window.moved(window.x + across / window.zoom, window.y + down / window.zoom)
            return
        (width, height), scale = area.pixels, self._viewport.scale_for(layer, *area.pixels)
        dx, dy = across * width * scale.shrink / scale.zoom, down * height * scale.downward(layer).shrink / scale.zoom
        self._shift(layer, area, *(int(np.sign(far) * max(round(abs(far)), 1)) for far in (dx, dy)))

    def _shift(self, layer: Layer, area: Area, dx: int, dy: int) -> None:
        viewport = self._viewport.within(layer, *area.pixels)
        self._viewport = replace(viewport, x=viewport.x + dx, y=viewport.y + dy).within(layer, *area.pixels)

    def move(self, subject: Subject, dx: int, dy: int) -> None:
        """Move the cursor if there is one, and else the view."""
        layer, area = subject
        if self.cursor is None or (dy and isinstance(layer, Layer) and not self.space[1]):
            self.pan(subject, dx / 4, dy / 4)
        elif isinstance(layer, Network):
            self._point_at_node(layer, _next_node(layer, _node_at(layer, self.cursor), dx, dy))
        else:
            (width, height), scale = area.pixels, self._viewport.scale_for(layer, *area.pixels)
            x, y = self.point_at(self.cursor[0] + dx * scale.shrink, self.cursor[1] + dy * scale.shrink)
            viewport = self._viewport.within(layer, width, height)
            far_across, far_down = x - viewport.x, y - viewport.y if self.space[1] else 0
            if abs(far_across) >= scale.cells(width) // 2 or abs(far_down) >= scale.cells(height) // 2:
                self._shift(layer, area, far_across, far_down)

    def _point_at_node(self, network: Network, node: int) -> None:
        self.point_at(*network.addresses[node].tolist())
        x, y = network.places[node].tolist()
        if max(abs(x - self._window.x), abs(y - self._window.y)) * self._window.zoom > 0.48:
            self._window = self._window.moved(x, y)

    def point_at_middle(self, subject: Subject | None) -> None:
        if subject is None:
            self.point_at(self._viewport.x, self._viewport.y)
        elif isinstance(layer := subject[0], Network):
            distances = np.abs(layer.places - (self._window.x, self._window.y)).sum(axis=1)
            self._point_at_node(layer, int(distances.argmin()))
        else:
            viewport = self._viewport.within(layer, *subject[1].pixels)
            self.point_at(viewport.x, viewport.y)

    def point_at_learner(self, view: View[Any, Any]) -> None:
        """Move off a wall, if a cell that learns is near."""
        (x, y), (width, height) = self.cursor or (0, 0), self.space
        near = ((x + dx, y + dy) for dx, dy in _NEAR if 0 <= x + dx < width and 0 <= y + dy < height)
        self.cursor = next((cell for cell in near if view.chances(*cell)), self.cursor)

    def point_at(self, x: int, y: int) -> Cell:
        width, height = self.space
        self.cursor = (min(max(x, 0), width - 1), min(max(y, 0), max(height - 1, 0))) if width else (x, y)
        return self.cursor


def _node_at(network: Network, cell: Cell) -> int:
    return int(np.abs(network.addresses - cell).sum(axis=1).argmin())


def _next_node(network: Network, node: int, dx: int, dy: int) -> int:
    """The nearest one in that direction. Distance to the side counts double."""
    offsets = network.places - network.places[node]
    ahead, aside = offsets @ (dx, dy), np.abs(offsets @ (dy, dx))
    return int(np.where(ahead > 0, ahead + 2 * aside, np.inf).argmin()) if (ahead > 0).any() else node
