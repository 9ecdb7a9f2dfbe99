"""A grid whose judge is the function `judge(actions, neighbors)` in a user's file."""

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.types import Array, Files
from cla_tui.core.user_code import user_code
from cla_tui.learning.automata import Automata
from cla_tui.learning.epochs import epoch_loop
from cla_tui.learning.grid import MAJORITY, REWARDED
from cla_tui.learning.topologies.lattice import LatticeLinks
from cla_tui.learning.torus_grid import TorusGrid, TorusParameters
from cla_tui.learning.view import GridView


class OwnJudge(TorusGrid[TorusParameters]):
    name = "your own judge"
    parameters = TorusParameters
    metrics = (REWARDED, MAJORITY)

    def __init__(self, params: TorusParameters, files: Files) -> None:
        super().__init__(params, files)
        self._code = user_code(files["problem"], params.problem)

    def _reward(self, cells: Automata, links: LatticeLinks, *_: object) -> bool:
        actions = self.layout.grid(self.actions).astype(np.int16)
        neighbors = np.array([self.layout.grid(self.actions, offset) for offset in links.offsets], np.int16)
        self.layout.grid(self.rewards)[:] = self._code.shares("judge", actions.shape, actions, neighbors, bits=True)
        return False

    def _advance(self, rows: Array) -> int:
        """The loop runs uncompiled, one epoch a call, so that a mistake in the judge leaves a whole epoch."""
        epochs = epoch_loop(self.scheme.rule(), self.topology.chooser(), self._reward, lambda *_: None)
        memory = self.scheme.memory(self.params)
        epochs(self.automata(), memory, self.topology.links, (), self.layout.end, self.step, rows[:1])
        actions, rewards = self.layout.grid(self.actions), self.layout.grid(self.rewards)
        rows[0] = np.count_nonzero(rewards) / actions.size, np.bincount(actions.ravel()).max() / actions.size
        return 1

    @classmethod
    def view(cls, params: TorusParameters, step: int) -> "type[OwnJudgeView]":
        return OwnJudgeView


class OwnJudgeView(GridView[OwnJudge, TorusParameters]):
    @classmethod
    def charted(cls, params: TorusParameters) -> tuple[str, ...]:
        return "rewarded", "majority"

    @classmethod
    def judging(cls, params: TorusParameters) -> str:
        return read_lesson("cla_tui.learning", "own_judge")

    @classmethod
    def criterion(cls, params: TorusParameters) -> str:
        return "What your judge said."

    def reason(self, cell: int, before: OwnJudge) -> str:
        return "Your judge says"
