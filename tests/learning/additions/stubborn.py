from cla_tui.kernels.jit import kernel
from cla_tui.kernels.simd import LANES, load, store, where
from cla_tui.learning.automata import acting
from cla_tui.learning.schemes.probabilities import CERTAIN
from cla_tui.learning.schemes.scheme import Scheme


@kernel
def _learn(cells, memory, epoch, begin, end):
    for at in range(begin, end, LANES):
        old = load(cells.probabilities, at - cells.begin)
        sure = where(load(cells.actions, at) == 1, CERTAIN, old & 0)
        decides = acting(cells, epoch, at) & (load(cells.rewards, at) != 0)
        store(cells.probabilities, at - cells.begin, where(decides, sure, old))


class Stubborn(Scheme):
    """For two actions."""

    uses = ()

    def rule(self):
        return _learn

    @classmethod
    def label(cls, params):
        return "stubborn"

    @classmethod
    def lesson(cls, params):
        return "A cell keeps the first action that is rewarded."

    def explain(self, params, trial):
        return ["It is sure now" if trial.reward else "Nothing changes"]
