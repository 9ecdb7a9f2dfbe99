"""The cells of a map, with a move and a cost each."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from cla_tui.core.errors import InputError, UnsuitableSeedError, plain, quoted
from cla_tui.core.metrics import Metric
from cla_tui.core.model import Resolution, State
from cla_tui.core.parameters import Change, Choice, Point, coordinates, parameter, steps_parameter
from cla_tui.core.types import Array, Files
from cla_tui.core.view import View
from cla_tui.kernels.simd import LANES, aligned_zeros
from cla_tui.learning.formats.maps import MapFile, read_map
from cla_tui.learning.formats.mazes import BLOCKED, LAND
from cla_tui.learning.grid import REWARDED, Grid, check_size
from cla_tui.learning.parameters import GridParameters, alpha_parameter
from cla_tui.learning.problems.pathfinding import routing
from cla_tui.learning.problems.pathfinding.generated_maze import last_room, maze
from cla_tui.learning.problems.pathfinding.routing import DIAGONAL, INFINITE, UNIT, RoutingMap
from cla_tui.learning.topologies.lattice import Lattice
from cla_tui.learning.topologies.padded_layout import MOORE, NOBODY

LENGTH = Metric("path_length", "The length of the cells' route, while it reaches the goal.", is_share=False)


@dataclass(frozen=True)
class PathfindingParameters(GridParameters):
    steps: int = steps_parameter(2_000_000)
    alpha: float = alpha_parameter(1.0)
    map: str = parameter("", MapFile(), "A Moving AI map, or a maze as text, a table or an image.")
    start: str = parameter("1,1", Point(), "Where the path begins. By default its mark, or the first free cell.")
    goal: str = parameter("1,1", Point(), "Where it ends. By default its mark, or the last free cell.", Change.STEERS)
    moves: int = parameter(8, Choice(4, 8), "8 allows diagonals, which cost √2 and cut no corner.")


def _speed(width: int, height: int) -> int:
    """Costs cross a map of any size in some ten seconds."""
    return max(width + height, 50)


class Pathfinding(Grid[PathfindingParameters]):
    name = "pathfinding"
    parameters = PathfindingParameters
    metrics = (LENGTH, REWARDED, Metric("reached", "The share of free cells that announce a finite cost."))

    def __init__(self, params: PathfindingParameters, files: Files) -> None:
        super().__init__(params, files, Lattice(params.width, params.height, MOORE[: params.moves]), params.moves)
        self.terrain = self.layout.array(BLOCKED)
        self.layout.grid(self.terrain)[:] = (
            read_map(files["map"], params.map).cells if params.map else maze(params.width, params.height, params.seed)
        )
        self.costs = self.layout.array(INFINITE, np.int64)
        groups = self.layout.end // LANES
        self.awake, self._agenda = np.ones(groups, np.uint8), np.empty(groups, np.int64)
        self._news = aligned_zeros((groups, LANES), np.int64)
        self._derive_routing_map()

    @classmethod
    def resolve(cls, params: PathfindingParameters, files: Files, given: Set[str]) -> Resolution:
        if not params.map:
            corner = f"{last_room(params.width)},{last_room(params.height)}"
            return Resolution(defaults={"goal": corner, "speed": _speed(params.width, params.height)})
        cells, start, goal = read_map(files["map"], params.map)
        (height, width), free = cells.shape, cells.ravel() != BLOCKED
        if not free.any():
            raise InputError(f"The map {plain(params.map)} has no free cell.")
        first, last = (divmod(int(cell), width)[::-1] for cell in (free.argmax(), free.size - 1 - free[::-1].argmax()))
        defaults = {"start": "{},{}".format(*start or first), "goal": "{},{}".format(*goal or last)}
        return Resolution(
            defaults | {"speed": _speed(width, height)}, fixed={"width": width, "height": height}, cause="map"
        )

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
            # Only a generated maze's corners and border are walls whatever the seed.
            is_room = (x % 2 or y % 2) and 0 < x <= last_room(params.width) and 0 < y <= last_room(params.height)
            is_wall = read_map(files["map"], params.map).cells[y, x] == BLOCKED if params.map else not is_room
            if is_wall:
                raise InputError(f"{key} = {x},{y} is in a wall: choose a free cell.")

    def _free_cell(self, key: str, point: str) -> int:
        cell = self.layout.index(*coordinates(point))
        if self.terrain[cell] == BLOCKED:
            raise UnsuitableSeedError(f"{key} = {point} is in a wall: choose a free cell.")
        return cell

    def _derive_routing_map(self) -> None:
        """Work out all that follows from the terrain and the goal."""
        layout, offsets = self.layout, self.layout.offsets(self.topology.directions)
        ends = self._free_cell("start", self.params.start), self._free_cell("goal", self.params.goal)
        layout.grid(self.absent)[:] = (layout.grid(self.terrain) == BLOCKED) * np.uint8(NOBODY)
        exits, free = layout.array(0), int(np.count_nonzero(self.terrain))
        routing.find_exits(self.terrain, offsets, layout.begin, layout.end, exits)
        routing_map = RoutingMap(exits, offsets, *ends, DIAGONAL * free, INFINITE)
        distances, queues = layout.array(INFINITE, np.int64), np.empty((2, free + 1), np.int32)
        self.routing_map = routing_map._replace(shortest=routing.check_shortest(routing_map, distances, queues))

    def state(self) -> State:
        return super().state() | {"terrain": self.terrain, "costs": self.costs, "awake": self.awake}

    def restore(self, step: int, state: State, params: PathfindingParameters) -> None:
        same_map = params.goal == self.params.goal and np.array_equal(state["terrain"], self.terrain)
        super().restore(step, state, params)
        if not same_map:
            self.terrain[:] = BLOCKED  # kernels rely on the border, whatever a file says
            self.layout.grid(self.terrain)[:] = self.layout.grid(state["terrain"])
            self._derive_routing_map()

    def steer(self, params: PathfindingParameters) -> None:
        self._free_cell("goal", params.goal)
        moved = params.goal != self.params.goal
        super().steer(params)
        self.awake.fill(1)
        if moved:
            self.mark_painted(np.array([self.routing_map.goal]))
            self._derive_routing_map()

    def _advance(self, rows: Array) -> int:
        scratch = self._agenda, self._news
        return routing.epochs(self.automata(), self.routing_map, self.costs, self.awake, *scratch, self.step, rows)

    @property
    def has_ended(self) -> bool:
        return self.is_solved()

    def is_solved(self) -> bool:
        return bool(self.latest[0] == self.routing_map.shortest / UNIT) and not self.painted.size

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
            self.scheme.probabilities.lean(cells, 0, 1 / self.action_count)
            self.mark_painted(cells)
            self._derive_routing_map()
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

    def obstacle(self) -> str:
        if self.routing_map.shortest < INFINITE:
            return ""
        return f"The goal {self.params.goal} cannot be reached from the start {self.params.start}."

    def advice(self) -> str:
        return f"The shortest path has length {LENGTH.text(self.routing_map.shortest / UNIT)}."

    def notes(self) -> list[str]:
        if self.is_solved():
            return [f"Solved at epoch {self.step:,}: no path is shorter."]
        return [self.obstacle() or self.advice()]

    def answer(self) -> list[tuple[int, int]]:
        return [self.layout.position(cell) for cell in self.route()]

    def answer_text(self) -> str:
        return "".join(f"{x} {y}\n" for x, y in self.answer())

    @classmethod
    def view(cls, params: PathfindingParameters, step: int) -> type[View[Any, Any]]:
        from cla_tui.learning.problems.pathfinding.view import PathfindingView

        return PathfindingView
