"""Pathfinding: a cell is rewarded when no other move is cheaper, by what its neighbors announced."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from cla_tui.core.errors import InputError, quoted
from cla_tui.core.layers import BLANK, GOAL, ROUTE, SHADES, START, WALL, Kind, Layer
from cla_tui.core.metrics import Metric
from cla_tui.core.model import Resolution, State
from cla_tui.core.parameters import Change, Choice, File, Point, coordinates, parameter, steps_parameter
from cla_tui.core.types import Array, Files
from cla_tui.kernels.simd import LANES, aligned_zeros
from cla_tui.learning.formats.maps import BLOCKED, LAND, last_room, maze, read_map
from cla_tui.learning.grid import REWARDED, Grid, GridParameters, alpha_parameter, check_size
from cla_tui.learning.problems import routing
from cla_tui.learning.problems.routing import DIAGONAL, INFINITE, UNIT, RoutingMap
from cla_tui.learning.schemes import probabilities
from cla_tui.learning.topologies.padded_layout import MOORE, NOBODY

_LENGTH = Metric("path_length", "The length of the cells' route, while it reaches the goal.", is_share=False)


@dataclass(frozen=True)
class PathfindingParameters(GridParameters):
    steps: int = steps_parameter(2_000_000)
    alpha: float = alpha_parameter(1.0)
    map: str = parameter("", File(), "A Moving AI .map file. Without it, a maze is generated from the seed.")
    start: str = parameter("1,1", Point(), "Where the path begins. By default, the first free cell.")
    goal: str = parameter("1,1", Point(), "Where it ends. By default, the last free cell.", Change.STEERS)
    moves: int = parameter(8, Choice(4, 8), "8 allows diagonals, which cost √2 and cut no corner.")


class Pathfinding(Grid):
    name = "pathfinding"
    titles = ("Walls and path", "Cost to the goal", *Grid.titles[2:])
    has_end = True
    parameters = PathfindingParameters
    metrics = (_LENGTH, REWARDED, Metric("reached", "The share of free cells that announce a finite cost."))
    state_names = (*Grid.state_names, "terrain", "costs", "awake")
    whole_picture_matters = True
    brush_size = 1
    absent_code = WALL

    def __init__(self, params: PathfindingParameters, files: Files) -> None:
        super().__init__(params, files, params.moves)
        self.directions = MOORE[: params.moves]
        self.terrain = self.layout.array(BLOCKED)
        self.layout.grid(self.terrain)[:] = (
            read_map(files["map"], params.map) if params.map else maze(params.width, params.height, params.seed)
        )
        self.costs = self.layout.array(INFINITE, np.int64)
        groups = self.layout.end // LANES
        self.awake, self._agenda = np.ones(groups, np.uint8), np.empty(groups, np.int64)
        self._news = aligned_zeros((groups, LANES), np.int64)
        self._survey()

    @classmethod
    def resolve(cls, params: PathfindingParameters, files: Files) -> Resolution:
        if not params.map:
            return Resolution(defaults={"goal": f"{last_room(params.width)},{last_room(params.height)}"})
        free = read_map(files["map"], params.map) != BLOCKED
        height, width = free.shape
        ends = {"start": int(free.argmax()), "goal": free.size - 1 - int(free.ravel()[::-1].argmax())}
        defaults = {key: f"{cell % width},{cell // width}" for key, cell in ends.items()}
        return Resolution(defaults, fixed={"width": width, "height": height}, cause="map")

    @classmethod
    def check(cls, params: PathfindingParameters, files: Files) -> None:
        check_size(params.width, params.height, params.moves)
        if not params.map and min(params.width, params.height) < 3:
            raise InputError(f"A maze needs a width and a height of at least 3, not {params.width}x{params.height}.")
        for key in ("start", "goal"):
            x, y = coordinates(getattr(params, key))
            if x >= params.width or y >= params.height:
                corner = f"{params.width - 1},{params.height - 1}"
                raise InputError(f"{key} = {x},{y} is outside the map, which runs from 0,0 to {corner}.")

    def _free_cell(self, key: str, point: str) -> int:
        cell = self.layout.index(*coordinates(point))
        if self.terrain[cell] == BLOCKED:
            raise InputError(f"{key} = {point} is in a wall: choose a free cell.")
        return cell

    def _survey(self) -> None:
        """Work out all that follows from the terrain and the goal."""
        layout, offsets = self.layout, self.layout.offsets(self.directions)
        ends = self._free_cell("start", self.params.start), self._free_cell("goal", self.params.goal)
        layout.grid(self.absent)[:] = (layout.grid(self.terrain) == BLOCKED) * np.uint8(NOBODY)
        exits, free = layout.array(0), int(np.count_nonzero(self.terrain))
        routing.find_exits(self.terrain, offsets, layout.begin, layout.end, exits)
        routing_map = RoutingMap(exits, offsets, *ends, DIAGONAL * free, INFINITE)
        shortest = routing.check_shortest(
            routing_map, layout.array(INFINITE, np.int64), np.empty((2, free + 1), np.int32)
        )
        self.routing_map = routing_map._replace(shortest=shortest)

    def restore(self, step: int, state: State, params: Any) -> None:
        same_map = params.goal == self.params.goal and np.array_equal(state["terrain"], self.terrain)
        super().restore(step, state, params)
        if not same_map:
            self.terrain[:] = BLOCKED  # kernels rely on the border, whatever a file says
            self.layout.grid(self.terrain)[:] = self.layout.grid(state["terrain"])
            self._survey()

    def steer(self, params: PathfindingParameters) -> None:
        self._free_cell("goal", params.goal)
        moved = params.goal != self.params.goal
        super().steer(params)
        self.awake.fill(1)
        if moved:
            self.mark_painted(np.array([self.routing_map.goal]))
            self._survey()

    def _advance(self, rows: Array) -> int:
        scratch = self._agenda, self._news
        return routing.epochs(self.automata(), self.routing_map, self.costs, self.awake, *scratch, self.step, rows)

    @property
    def solved(self) -> bool:
        return bool(self.latest[0] == self.routing_map.shortest / UNIT) and not self.painted

    def action_names(self) -> tuple[str, ...]:
        return ("N", "E", "S", "W", "NE", "SE", "SW", "NW")[: self.action_count]

    def brushes(self) -> tuple[str, ...]:
        return ("wall", "floor", *self.action_names())

    def paint(self, x: int, y: int, size: int, brush: str) -> None:
        if brush.lower() not in ("wall", "floor"):
            super().paint(x, y, size, brush)
        else:
            under, is_wall = self.cells_under(x, y, size), brush.lower() == "wall"
            cells = under[(under != self.routing_map.start) & (under != self.routing_map.goal)]
            if not len(cells):
                raise InputError(f"Cannot paint {quoted(brush)} on the start or the goal.")
            cells = cells[(self.terrain[cells] == BLOCKED) != is_wall]
            self.terrain[cells], self.costs[cells], self.actions[cells] = BLOCKED if is_wall else LAND, INFINITE, NOBODY
            probabilities.lean(self.beliefs, self.action_count, cells - self.layout.begin, 0, 1 / self.action_count)
            self.mark_painted(cells)
            self._survey()
        self.awake.fill(1)

    def route(self) -> Array:
        """The cells that the moves lead through from the start, whether or not they reach the goal."""
        room = 1024
        while True:
            trail = np.zeros(room, np.int64)
            routing.follow(self.actions, self.routing_map, trail)
            if not trail[-1]:
                return trail[trail > 0]
            room *= 8

    def layers(self, still: bool = False) -> list[Layer]:
        route, start, goal = self.route(), self.routing_map.start, self.routing_map.goal
        farthest = self.routing_map.shortest if self.routing_map.shortest < INFINITE else self.routing_map.ceiling // 4

        def ways(cells: Array) -> Array:
            codes = np.where(np.isin(cells, route), ROUTE, BLANK)
            return np.where(cells == goal, GOAL, np.where(cells == start, START, codes))

        def costs(cells: Array) -> Array:
            cost = self.costs[cells]
            return np.where(cost < INFINITE, (SHADES - 1 - cost // (farthest // (SHADES - 1) + 1)).clip(0), BLANK)

        landmarks = ((START,), "start"), ((ROUTE,), "path"), ((GOAL,), "goal")
        rare = [(code, self.places(cells)) for code, cells in ((ROUTE, route), (START, [start]), (GOAL, [goal]))]
        scale = ((SHADES - 1,), "near"), ((0,), "far"), ((WALL,), "wall")
        return [
            self.layer(Kind.ACTIONS, ways, landmarks, rare=tuple(rare)),
            self.layer(Kind.AMOUNT, costs, scale, phase=1),
            self.score_layer(),
        ]

    def reason(self, cell: int, before: Self) -> str:
        if cell == before.routing_map.goal:
            return "The goal costs 0"
        costs = [
            int(before.costs[cell + offset]) + (UNIT if move < 4 else DIAGONAL)
            if before.routing_map.exits[cell] >> move & 1
            else INFINITE
            for move, offset in enumerate(before.routing_map.offsets)
        ]
        own, best = (
            _LENGTH.text(cost / UNIT) if cost <= before.routing_map.ceiling else "infinite"
            for cost in (costs[self.actions[cell]], min(costs))
        )
        return f"Cost {own}, cheapest {best}"

    def notes(self) -> list[str]:
        if self.routing_map.shortest == INFINITE:
            return [f"The goal {self.params.goal} cannot be reached from the start {self.params.start}."]
        if self.solved:
            return [
                f"Solved at epoch {self.step:,}: no path is shorter than this one, of {_LENGTH.text(self.latest[0])}."
            ]
        return [f"The shortest path has length {_LENGTH.text(self.routing_map.shortest / UNIT)}."]

    def failure(self) -> str:
        return f"{super().failure()} {self.notes()[0]}"

    def answer(self) -> str:
        return "".join("{} {}\n".format(*self.layout.position(cell)) for cell in self.route())

    @classmethod
    def judging(cls, params: PathfindingParameters) -> str:
        return f"""\
## Pathfinding

Each free cell chooses one of {params.moves} moves. A move costs its length plus the cost that the neighbor there last
announced. The cell then announces the cost of its own move, and the goal announces 0.
A cell is rewarded when **no other move is cheaper**.

At first every cost is infinite. Finite costs spread outward from the goal, and behind that wave the cells learn to
point downhill. The **path** is what you get by following their moves from the start. A classical search only checks
its length, and the run stops when no path is shorter.

The **global objective** is the share of cells rewarded, and **reached** is the share that know a way to the goal.
Press `i`, then `x` to paint a wall or `g` to move the goal, and the cells find a new route."""
