"""The linear reward-penalty scheme."""

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.simd import LANES, Vector, convert, load, store, where
from cla_tui.learning.automata import Automata, acting, first_row
from cla_tui.learning.epochs import Part
from cla_tui.learning.parameters import GridParameters
from cla_tui.learning.schemes.probabilities import CERTAIN, NEGLIGIBLE
from cla_tui.learning.schemes.scheme import Scheme, Trial, in_proportion, moved


@inlined
def _learn_of_two(cells: Automata, at: int, active: Vector) -> None:
    """Either verdict shrinks one action's probability, by alpha or by beta, and the other action gets the rest."""
    old, rewards = load(cells.probabilities, at - cells.begin), load(cells.rewards, at)
    favors_one = load(cells.actions, at) == rewards
    kept = where(rewards != 0, np.float32(1 - cells.alpha), 1 - cells.beta)
    shrunk = convert(convert(where(favors_one, CERTAIN - old, old), np.float32) * kept, np.int32)
    store(cells.probabilities, at - cells.begin, where(active, where(favors_one, CERTAIN - shrunk, shrunk), old))


@inlined
def learn_of_many(cells: Automata, at: int, active: Vector) -> None:
    """Both halves of the rule move each probability toward a target, by alpha or by beta."""
    first = first_row(cells, at)
    chosen = convert(load(cells.actions, at), np.uint32)
    rewarded = load(cells.rewards, at) != 0
    rate = where(active, where(rewarded, np.float32(cells.alpha), cells.beta), 0)
    chosen_target = where(rewarded, np.float32(1), 0)
    other_target = where(rewarded, np.float32(0), 1 / (cells.action_count - 1))
    for action in range(cells.action_count):
        probability = load(cells.probabilities, first + action)
        probability += rate * (where(chosen == action, chosen_target, other_target) - probability)
        store(cells.probabilities, first + action, where(probability < NEGLIGIBLE, 0, probability))


@inlined
def _learn_some(probabilities: Array, cells: Automata, at: int, active: Vector) -> None:
    if probabilities.ndim == 1:
        _learn_of_two(cells, at, active)
    else:
        learn_of_many(cells, at, active)


@kernel
def _learn(cells: Automata, memory: object, epoch: int, begin: int, end: int) -> None:
    for at in range(begin, end, LANES):
        _learn_some(cells.probabilities, cells, at, acting(cells, epoch, at))


class Linear(Scheme):
    uses = ("alpha", "beta")

    def rule(self) -> Part:
        return _learn

    def learn_graded(self, cells: Automata, memory: object, epoch: int, grades: Array) -> None:
        """The S-model: that share of a reward's update, and the rest of a penalty's."""
        table, grades = cells.probabilities, grades[cells.begin : cells.end]
        penalized, rewarded = table.copy(), table.copy()
        for reward, outcome in enumerate((penalized, rewarded)):
            supposed = cells._replace(probabilities=outcome, rewards=np.full_like(cells.rewards, reward))
            _learn(supposed, memory, epoch, cells.begin, cells.end)
        if table.ndim == 1:
            table[:] = penalized + np.rint(grades * (rewarded - penalized))
        else:
            table[:] = penalized + grades.reshape(-1, LANES).repeat(self.action_count, axis=0) * (rewarded - penalized)

    @classmethod
    def label(cls, params: GridParameters) -> str:
        if params.alpha == params.beta:
            return "L_R-P" if params.alpha else "no learning"
        return "L_R-I" if not params.beta else "L_R-εP" if params.beta < params.alpha else "linear"

    @classmethod
    def lesson(cls, params: GridParameters) -> str:
        return read_lesson("cla_tui.learning", "linear", alpha=params.alpha, beta=params.beta)

    @classmethod
    def limit(cls, params: GridParameters, chances: Array) -> Array | None:
        """With equal rates, each action's probability is in inverse proportion to its chance of a penalty."""
        if not params.alpha == params.beta > 0:
            return None
        return in_proportion(np.ones(len(chances)), 1 - chances)

    def explain(self, params: GridParameters, trial: Trial) -> list[str]:
        chances, others = self.probabilities[np.array(trial.cell)], self.action_count - 1
        if trial.grade is not None:
            old, grade, name = float(chances[trial.action]), trial.grade, trial.names[trial.action]
            up, down = old + params.alpha * (1 - old), old - params.beta * old
            mixed = f"{grade:.3g}×{up:.3f} + {1 - grade:.3g}×{down:.3f} = {grade * up + (1 - grade) * down:.3f}"
            return [f"From {old:.3f}: reward {up:.3f}, penalty {down:.3f}", f"P({name}) = {mixed}"]
        rate = params.alpha if trial.reward else params.beta
        share = 1 / others, f"1/{others}".removesuffix("/1")
        targets = ((1, "1"), (0, "0")) if trial.reward else ((0, "0"), share)
        actions = trial.action, max((a for a in range(others + 1) if a != trial.action), key=lambda a: chances[a])
        return [
            moved(trial.names[action], float(chances[action]), rate, *target)
            for action, target in zip(actions, targets, strict=True)
        ]
