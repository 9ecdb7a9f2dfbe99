"""How pathfinding is shown."""

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.panels import BLANK, GOAL, LEVELS, ROUTE, START, WALL, Content, Key, Kind, Layer, Ramp
from cla_tui.core.types import Array
from cla_tui.core.view import Panel, Reference
from cla_tui.learning.problems.pathfinding.model import LENGTH, Pathfinding, PathfindingParameters
from cla_tui.learning.problems.pathfinding.routing import DIAGONAL, INFINITE, UNIT
from cla_tui.learning.view import GridView, picture


class PathfindingView(GridView[Pathfinding, PathfindingParameters]):
    chart_title = "Progress"
    pointed_parameter = "goal"
    whole_picture_matters = True
    brush_size = 1
    absent_code = WALL

    @classmethod
    def panels(cls, params: PathfindingParameters) -> tuple[Panel, ...]:
        return (
            picture(params, "path", "Path", "Costs spread out from the goal.", 1),
            picture(params, "actions", "Moves", "The way that each cell points."),
            super().panels(params)[2],
        )

    @classmethod
    def charted(cls, params: PathfindingParameters) -> tuple[str, ...]:
        return ("path_length", "reached")

    @classmethod
    def judging(cls, params: PathfindingParameters) -> str:
        return read_lesson("cla_tui.learning", "pathfinding", params=params)

    @classmethod
    def criterion(cls, params: PathfindingParameters) -> str:
        return "Rewarded if no move is cheaper."

    @classmethod
    def resized(cls, params: PathfindingParameters, width: int, height: int) -> dict[str, int]:
        return {} if params.map else super().resized(params, width - 1 + width % 2, height - 1 + height % 2)

    def references(self) -> list[Reference]:
        shortest = self.model.routing_map.shortest
        return [Reference("shortest", shortest / UNIT)] if shortest < INFINITE else []

    def remark(self, panel: str) -> str:
        length = self.model.latest[0]
        return f"length {LENGTH.text(length)}" if panel == "path" and length >= 0 else ""

    def content(self, panel: str) -> Content | None:
        return {"path": self._path, "actions": self.actions, "score": self.score}[panel]()

    def actions(self) -> Layer:
        """A cell that knows no way to the goal points anywhere, which would drown out those that do."""
        model = self.model

        def codes(cells: Array) -> Array:
            is_shown = (model.costs[cells] < INFINITE) | model.is_painted(cells)
            return np.where(is_shown, model.shown_actions(cells), BLANK)

        return self.layer(Kind.ACTIONS, codes, tuple(Key((n,), name) for n, name in enumerate(model.action_names())))

    def _path(self) -> Layer:
        model, route = self.model, self.model.route()
        start, goal, shortest = model.routing_map.start, model.routing_map.goal, model.routing_map.shortest
        farthest = shortest if shortest < INFINITE else model.routing_map.ceiling // 4

        def codes(cells: Array) -> Array:
            cost = model.costs[cells]
            wave = np.where(cost < INFINITE, (LEVELS - 1 - cost // (farthest // (LEVELS - 1) + 1)).clip(0), BLANK)
            return np.select([cells == goal, cells == start, np.isin(cells, route)], [GOAL, START, ROUTE], wave)

        marks = (ROUTE, route), (START, np.array([start])), (GOAL, np.array([goal]))
        keys = Key((START,), "start"), Key((GOAL,), "goal"), Key((ROUTE,), "path")
        legend = *keys, Ramp("far", tuple(range(LEVELS)), "near")
        return self.layer(Kind.BACKDROP, codes, legend, tuple((code, self.places(cells)) for code, cells in marks))

    def reason(self, cell: int, before: Pathfinding) -> str:
        routing_map = before.routing_map
        if cell == routing_map.goal:
            return "The goal costs 0"
        costs = [INFINITE] * len(routing_map.offsets)
        for move, offset in enumerate(routing_map.offsets):
            if routing_map.exits[cell] >> move & 1:
                costs[move] = int(before.costs[cell + offset]) + (UNIT if move < 4 else DIAGONAL)
        own, best = (
            LENGTH.text(cost / UNIT) if cost <= routing_map.ceiling else "infinite"
            for cost in (costs[self.model.actions[cell]], min(costs))
        )
        return f"Cost {own}, cheapest {best}"
