"""A grid whose judge is the function `judge(actions, neighbors)` in a user's file."""

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.types import Array, Files
from cla_tui.core.user_code import user_code
from cla_tui.learning.grid import REWARDED
from cla_tui.learning.schemes.linear import learn
from cla_tui.learning.topologies.torus import MAJORITY, Torus, TorusParameters, choose_ahead_on_torus
from cla_tui.learning.view import GridView


class OwnJudge(Torus[TorusParameters]):
    name = "your own judge"
    parameters = TorusParameters
    metrics = (REWARDED, MAJORITY)

    def __init__(self, params: TorusParameters, files: Files) -> None:
        super().__init__(params, files)
        self._code = user_code(files["problem"], params.problem)

    def _advance(self, rows: Array) -> int:
        """One epoch a call, so that a mistake in the judge leaves the run at a whole epoch."""
        cells, layout = self.automata(), self.layout
        choose_ahead_on_torus(cells, layout.width, layout.height, self.step + 1, layout.begin, layout.end)
        actions = layout.grid(self.actions)
        neighbors = np.array([layout.grid(self.actions, offset) for offset in self.offsets], np.int16)
        rewards = self._code.shares("judge", actions.shape, actions.astype(np.int16), neighbors, bits=True)
        layout.grid(self.rewards)[:] = rewards
        learn(cells, layout.begin, layout.end)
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
