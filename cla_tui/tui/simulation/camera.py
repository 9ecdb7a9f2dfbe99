"""How the user looks at the run: the zoom, the pan, the inspector's cursor and its brush."""

from dataclasses import replace
from typing import Any, cast

from cla_tui.core.abilities import Paintable
from cla_tui.core.panels import Diagram, Layer
from cla_tui.core.view import View
from cla_tui.render.stills import stacked
from cla_tui.render.viewport import Viewport, fitting
from cla_tui.tui.simulation.snapshot import PanelSizes

_BRUSH_SIZES = (1, 3, 5, 9, 17)


def layers(view: View[Any, Any]) -> list[Layer]:
    panels = view.panels(view.model.params)
    contents = [view.content(panel.name) for panel in (panels[:1] * 3 if view.is_playback else panels[:3])]
    return [stacked(content) if isinstance(content, Diagram) else cast(Layer, content) for content in contents]


class Camera:
    def __init__(self, view: View[Any, Any]) -> None:
        first = view.panels(view.model.params)[0]
        width, height = first.width, first.height or None
        self._last = width - 1, (height or 1) - 1
        self._scrolls = height is None
        self.view = Viewport(width // 2, (height or 0) // 2, may_shrink=view.whole_picture_matters)
        self.cursor: tuple[int, int] | None = None
        self.brushes = view.model.brushes() if isinstance(view.model, Paintable) else ()
        self.brush, self.brush_size = self.brushes[0] if self.brushes else "", view.brush_size

    @staticmethod
    def _measure(view: View[Any, Any], room: PanelSizes) -> tuple[Layer, int, int]:
        shown = [at for at, pixels in enumerate(room.pixels) if pixels] or [0]
        panel = room.active if room.active in shown else shown[0]
        return layers(view)[panel], *(room.pixels[panel] or (1, 1))

    def fit(self) -> None:
        self.view = replace(self.view, y=0 if self._scrolls else self.view.y, scale=None, may_shrink=True)

    def zoom(
        self, shown: View[Any, Any], room: PanelSizes, direction: int, toward: tuple[int, int] | None = None
    ) -> None:
        """The cell `toward` stays where it is on the screen."""
        panel = self._measure(shown, room)
        old, view = self.view.scale_for(*panel), self.view.within(*panel)
        new = old.stepped(direction)
        if new.shrink > 1 and new.shrink >= fitting(*panel).shrink:
            self.fit()
            return
        x, y = toward or self.cursor or (view.x, view.y)
        kept = new.shrink * old.zoom / (new.zoom * old.shrink)
        y = view.y if self._scrolls else round(y + (view.y - y) * kept)
        self.view = replace(view, x=round(x + (view.x - x) * kept), y=y, scale=new)

    def pan(self, shown: View[Any, Any], room: PanelSizes, dx: int, dy: int) -> None:
        panel = self._measure(shown, room)
        view = self.view.within(*panel)
        self.view = replace(view, x=view.x + dx, y=view.y + dy).within(*panel)

    def move(self, shown: View[Any, Any], room: PanelSizes, dx: int, dy: int) -> None:
        """Move the cursor if there is one, and else the view."""
        layer, width, height = self._measure(shown, room)
        scale = self.view.scale_for(layer, width, height)
        across, down = scale.cells(width), scale.downward(layer).cells(height)
        if self.cursor is None or (self._scrolls and dy):
            self.pan(shown, room, dx * max(across // 4, 1), dy * max(down // 4, 1))
            return
        x, y = self.point_at(self.cursor[0] + dx * scale.shrink, self.cursor[1] + dy * scale.shrink)
        view = self.view.within(layer, width, height)
        if abs(x - view.x) >= across // 2 or (not self._scrolls and abs(y - view.y) >= down // 2):
            self.pan(shown, room, x - view.x, 0 if self._scrolls else y - view.y)

    def point_at(self, x: int, y: int) -> tuple[int, int]:
        self.cursor = min(max(x, 0), self._last[0]), min(max(y, 0), self._last[1])
        return self.cursor

    def next_brush(self) -> None:
        self.brush = self.brushes[(self.brushes.index(self.brush) + 1) % len(self.brushes)]

    def next_brush_size(self) -> None:
        self.brush_size = _BRUSH_SIZES[(_BRUSH_SIZES.index(self.brush_size) + 1) % len(_BRUSH_SIZES)]
