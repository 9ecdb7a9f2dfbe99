"""Tasks whose cases are dealt and marked by kernels."""

from typing import ClassVar

import numpy as np

from cla_tui.core.types import Array, Files
from cla_tui.evolving.engine.one_rule_scoring import OneRuleScoring
from cla_tui.evolving.engine.scoring import deal_kernel, mark_by_answers, play_kernel, tally_kernel
from cla_tui.evolving.engine.starts import chances_of_ones, deal_by_ones, thresholds
from cla_tui.evolving.engine.ticking import BLOCK, cases_in, from_row, new_program, to_row
from cla_tui.evolving.engine.workspace import COUNTED, SOLVED, Deal, Mark, ScoringWorkspace, new_workspace
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.tasks.task import ENDLESS, Cases, Outcomes, Tally, Task


class CompiledTask(Task):
    deal: Deal
    mark: Mark = staticmethod(mark_by_answers)
    extra_ticks: ClassVar[int] = 1  # how far past `ticks` a verdict looks
    earlier_ticks: ClassVar[int] = 0  # and how far before
    answer_rows: int

    def workspace(self) -> ScoringWorkspace:
        return new_workspace(
            self.space, self.ticks, self.ticks + self.extra_ticks, self.answer_rows, self.points_a_cell
        )

    def program(self, tables: Array) -> Array:
        return new_program(tables, self.space.height)

    def _dealt(self, workspace: ScoringWorkspace, key: int, block: int, count: int) -> Cases:
        deal_kernel(self.deal)(workspace, key, block, count)
        size = min(count - block * BLOCK, BLOCK)
        return Cases(from_row(workspace.rows[0], size), from_row(workspace.answers, size))

    def cases(self, key: int, block: int, count: int) -> Cases:
        return self._dealt(self.workspace(), key, block, count)

    def outcomes(self, tables: Array, cases: Cases) -> Outcomes:
        workspace, count = self.workspace(), len(cases.starts)
        workspace.rows[0], workspace.answers[:] = to_row(cases.starts), to_row(cases.answers)
        workspace.flags[COUNTED] = to_row(np.ones((count, 1)))
        play_kernel(self.mark)(workspace, self.program(tables))
        points = from_row(workspace.marks, count).reshape(count, -1, self.cells).sum(axis=1, dtype=np.uint8)
        return Outcomes(points, from_row(workspace.flags[SOLVED], count))

    def tally(self, tables: Array, key: int, blocks: range, count: int) -> Tally:
        if self.space.radius == 3 and (tables == tables[0]).all():  # smaller tables are as quick bit-sliced
            sums = self.uniform_sums(tables[:1], key, blocks, count)[0].tolist()
        else:
            tally = tally_kernel(self.deal, self.mark)
            sums = tally(self.workspace(), self.program(tables), key, blocks.start, blocks.stop, count)
        return Tally(cases_in(blocks, count), *sums)

    def uniform_sums(self, rules: Array, key: int, blocks: range, count: int) -> Array:
        if self.space.is_torus:
            return np.array([self.tally(np.tile(rule, (self.cells, 1)), key, blocks, count)[1:] for rule in rules])
        first_tick = self.ticks - self.earlier_ticks
        scoring = OneRuleScoring(self.workspace(), self.deal, self.mark, self.space.radius, first_tick)
        return scoring.sums(rules, key, blocks, count)


class CountingTask(CompiledTask):
    """Its starts are those of the parameter `starts`, and its answers go by their number of ones."""

    deal: Deal = staticmethod(deal_by_ones)
    has_ties: ClassVar[bool] = True  # whether a start of half ones has an answer

    def __init__(self, params: RingParameters, files: Files) -> None:
        super().__init__(params, files)
        self.chances = chances_of_ones(params.starts, self.cells, self.has_ties)
        self.has_answer = (2 * np.arange(self.cells + 1) != self.cells) | self.has_ties
        self._thresholds, self._bars = thresholds(self.chances), np.array(self.bars(), np.float32)
        self.answer_rows = len(self._bars)

    def bars(self) -> list[float]:
        """For each column of the answers: it is 1 if the start has more ones than this."""
        return []

    def workspace(self) -> ScoringWorkspace:
        return super().workspace()._replace(thresholds=self._thresholds, bars=self._bars)

    def given(self, starts: Array) -> Cases:
        return Cases(starts, (starts.sum(axis=1, keepdims=True) > self._bars).view(np.uint8))

    def answerable(self, starts: Array) -> Array:
        return self.has_answer[starts.sum(axis=1, dtype=int)]

    def varied_cases(self, block: int) -> Cases:
        uniform = thresholds(chances_of_ones("uniform", self.cells, self.has_ties))
        return self._dealt(self.workspace()._replace(thresholds=uniform), 0, block, ENDLESS)
