"""Cells whose judge is a user's function `judge(actions, neighbors)`."""

from abc import abstractmethod
from collections.abc import Set
from functools import cached_property
from typing import Literal

import numpy as np

from cla_tui.core.errors import InputError, plain
from cla_tui.core.lessons import read_lesson
from cla_tui.core.model import Resolution, State
from cla_tui.core.panels import LEVELS, Kind, Layer, Ramp
from cla_tui.core.types import Array, Files
from cla_tui.core.user_code import user_code
from cla_tui.core.view import Panel
from cla_tui.kernels.randomness import Purpose, shares, stream, substream
from cla_tui.learning.action_grids import GraphGrid, TorusGrid, TorusParameters
from cla_tui.learning.automata import Automata
from cla_tui.learning.epochs import epoch_loop
from cla_tui.learning.graph_parameter import graph_resolution, graph_topology
from cla_tui.learning.graph_view import GraphView
from cla_tui.learning.grid import MAJORITY, REWARDED, Grid
from cla_tui.learning.parameters import with_scheme
from cla_tui.learning.plans import whole
from cla_tui.learning.schemes.scheme import Trial
from cla_tui.learning.view import GridView

_MOST_NEIGHBORS = 1 << 27  # in the array that a judge gets, as on the largest grid


class _UserJudged(Grid[TorusParameters]):
    name = "your own judge"
    parameters = TorusParameters
    metrics = (REWARDED, MAJORITY)

    def __init__(self, params: TorusParameters, files: Files) -> None:
        super().__init__(params, files)  # type: ignore[call-arg]  # the next base brings the topology
        self._code = user_code(files["problem"], params.problem)
        self.grades = self.layout.array(0, np.float32)  # what the judge said, from 0 to 1

    def state(self) -> State:
        return super().state() | {"grades": self.grades}

    @abstractmethod
    def _neighbor_actions(self) -> Array: ...

    @property
    def is_graded(self) -> bool:
        """Whether the last epoch had a grade between a penalty and a reward."""
        return bool((self.grades != self.rewards).any())

    def _reward(self, cells: Automata, links: object, evidence: object, epoch: int, *_: object) -> bool:
        actions = self.topology.of_cells(self.actions)
        grades = self._code.judge(actions, self._neighbor_actions(), self.params, epoch)
        self.topology.of_cells(self.grades)[:] = grades
        if grades.dtype == bool:
            self.topology.of_cells(self.rewards)[:] = grades
        else:
            key = substream(stream(self.params.seed, Purpose.ENVIRONMENT), epoch)
            self.rewards[:] = shares(key, len(self.rewards)) < self.grades
        return False

    def _learn(self, cells: Automata, memory: object, epoch: int, begin: int, end: int) -> None:
        if self.is_graded:
            self.scheme.learn_graded(cells, memory, epoch, self.grades)
        else:
            self.scheme.rule()(cells, memory, epoch, begin, end)

    def _advance(self, rows: Array) -> int:
        """The loop runs uncompiled, one epoch a call, so that a mistake in the judge leaves a whole epoch."""
        epochs = epoch_loop(self.topology.chooser(), self._reward, self._learn, lambda *_: None)
        memory, held = self.scheme.memory(self.params), self.actions.copy()
        (moves,) = whole(self.layout.begin, self.layout.end).stretches
        try:
            epochs(self.automata(), memory, self.topology.links, (), moves, 1, self.step, rows[:1])
        except InputError:
            self.actions[:] = held
            raise
        popularity = np.bincount(self.topology.of_cells(self.actions).ravel())
        rows[0] = self.grades.sum(dtype=float) / self.topology.size, popularity.max() / self.topology.size
        return 1

    def observe(self, name: Literal["actions", "probabilities", "rewards"]) -> Array:
        if name == "rewards" and self.step:
            return self.topology.of_cells(self.grades).astype(float)
        return super().observe(name)


class OwnJudge(_UserJudged, TorusGrid[TorusParameters]):
    @classmethod
    def resolve(cls, params: TorusParameters, files: Files, given: Set[str]) -> Resolution:
        return with_scheme(graph_resolution(params.graph, files) if params.graph else Resolution(), params, given)

    @classmethod
    def variant(cls, params: TorusParameters) -> type[_UserJudged]:
        return GraphOwnJudge if params.graph else OwnJudge

    def _neighbor_actions(self) -> Array:
        return np.array([self.layout.grid(self.actions, offset) for offset in self.topology.links.offsets])

    @classmethod
    def view(cls, params: TorusParameters, step: int) -> "type[OwnJudgeView]":
        return OwnJudgeView


class GraphOwnJudge(_UserJudged, GraphGrid[TorusParameters]):
    @classmethod
    def check(cls, params: TorusParameters, files: Files) -> None:
        super().check(params, files)
        degrees = graph_topology(params.graph, files).graph.degrees
        if degrees.max() * len(degrees) > _MOST_NEIGHBORS:
            raise InputError(
                f"{plain(params.graph)} has {len(degrees):,} nodes, and one with {degrees.max():,} neighbors. "
                f"For your own judge, their product can be at most {_MOST_NEIGHBORS:,}."
            )

    @cached_property
    def _slots(self) -> tuple[Array, Array]:
        """The row and the column of each neighbor."""
        graph = self.topology.graph
        nodes = np.repeat(np.arange(graph.nodes), graph.degrees)
        return np.arange(len(nodes)) - graph.firsts[nodes], nodes

    def _neighbor_actions(self) -> Array:
        graph = self.topology.graph
        neighbors = np.full((graph.degrees.max(), graph.nodes), -1, np.int8)
        neighbors[self._slots] = self.actions[graph.adjacent]
        return neighbors

    @classmethod
    def view(cls, params: TorusParameters, step: int) -> "type[OwnJudgeView]":
        return GraphOwnJudgeView


class OwnJudgeView(GridView[_UserJudged, TorusParameters]):
    @classmethod
    def charted(cls, params: TorusParameters) -> tuple[str, ...]:
        return "rewarded", "majority"

    @classmethod
    def judging(cls, params: TorusParameters) -> str:
        return read_lesson("cla_tui.learning", "own_judge")

    @classmethod
    def criterion(cls, params: TorusParameters) -> str:
        return "What your judge said."

    def score(self) -> Layer:
        if not self.model.is_graded:
            return super().score()
        legend = (Ramp("reward", tuple(range(LEVELS)), "penalty"),)
        return self.layer(Kind.AMOUNT, lambda cells: np.rint((1 - self.model.grades[cells]) * (LEVELS - 1)), legend)

    def reason(self, cell: int, before: _UserJudged) -> str:
        return "Your judge says"

    def account(self, trial: Trial, before: _UserJudged) -> list[str]:
        if (grade := float(self.model.grades[trial.cell])) == trial.reward:
            return super().account(trial, before)
        neighbors, _, *learning = super().account(trial._replace(grade=grade), before)
        return [neighbors, f"Your judge says: {grade:.3g} of a reward", *learning]


class GraphOwnJudgeView(GraphView[_UserJudged, TorusParameters], OwnJudgeView):
    @classmethod
    def panels(cls, params: TorusParameters) -> tuple[Panel, ...]:
        return super().panels(params)[0], *cls.as_networks(params, OwnJudgeView.panels(params)[2])
