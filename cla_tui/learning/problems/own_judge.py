"""A grid whose judge is the function `judge(actions, neighbors)` in a user's file."""

from typing import Self

import numpy as np

from cla_tui.core.types import Array, Files
from cla_tui.core.user_code import user_code
from cla_tui.learning.grid import REWARDED
from cla_tui.learning.schemes.linear import learn
from cla_tui.learning.topologies.torus import MAJORITY, Torus, TorusParameters, choose_ahead_on_torus


class OwnJudge(Torus):
    name = "your own judge"
    note_lines = 0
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

    def reason(self, cell: int, before: Self) -> str:
        return "Your judge says"

    @classmethod
    def judging(cls, params: TorusParameters) -> str:
        return """\
## Your own problem

The function `judge` in your file says which cells are rewarded. The grid wraps at its edges.
The chart shows the share of cells **rewarded**, which is the global objective,
and the share on the most common action."""
