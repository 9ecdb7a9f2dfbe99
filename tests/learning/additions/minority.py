"""A cell is rewarded when fewer than half of its neighbors chose what it chose."""

from cla_tui.kernels.jit import inlined
from cla_tui.kernels.simd import BYTE_LANES, load_bytes, store, total
from cla_tui.learning.action_grids import TorusGrid, TorusParameters
from cla_tui.learning.epochs import Judge
from cla_tui.learning.grid import REWARDED
from cla_tui.learning.topologies.lattice import neighbors_on
from cla_tui.learning.view import GridView


@inlined
def _reward(cells, links, evidence, epoch, begin, end, tally):
    for at in range(begin, end, BYTE_LANES):
        alike = neighbors_on(load_bytes(cells.actions, at), cells.actions, at, links.offsets)
        reward = (alike < len(links.offsets) // 2) & (load_bytes(cells.absent, at) == 0)
        store(cells.rewards, at, reward)
        tally[0] += total(reward)
    return False


class Minority(TorusGrid):
    name = "minority"
    parameters = TorusParameters
    metrics = (REWARDED,)

    def _advance(self, rows):
        rows[:] = self.run_epochs(Judge(_reward, is_local=True), (), len(rows), 1) / self.topology.size
        return len(rows)

    @classmethod
    def view(cls, params, step):
        return MinorityView


class MinorityView(GridView):
    @classmethod
    def criterion(cls, params):
        return "Rewarded if in the minority."

    def reason(self, cell, before):
        return "It wants to differ"
