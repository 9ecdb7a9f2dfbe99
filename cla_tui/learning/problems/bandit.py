"""A bandit: each cell plays the same slot machine, alone."""

import re
from collections.abc import Set
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.metrics import Metric
from cla_tui.core.model import Resolution
from cla_tui.core.panels import Bars, Content, Key, Kind, Layer
from cla_tui.core.parameters import RATE, Domain, parameter, spelled
from cla_tui.core.types import Array, Files
from cla_tui.core.view import Form, Panel, Reference
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.randomness import Purpose, random_shares, stream, substream
from cla_tui.kernels.simd import LANES, Vector, convert, load, splat, store, total, where
from cla_tui.learning.action_grids import MAX_ACTIONS
from cla_tui.learning.automata import Automata, first_row
from cla_tui.learning.epochs import Judge
from cla_tui.learning.grid import REWARDED, Grid, check_size
from cla_tui.learning.parameters import SchemeParameters, with_scheme
from cla_tui.learning.schemes.probabilities import CERTAIN
from cla_tui.learning.schemes.scheme import Trial
from cla_tui.learning.topologies.isolated import Isolated
from cla_tui.learning.view import GridView

_UNIT = 1 << 26  # of a probability in a tally: 16 of them add up within 32 bits

Machine = tuple[Array, Array, int]  # each action's chance, the best actions, and the key of its luck


class _Chances(Domain):
    allowed = f"2 to {MAX_ACTIONS} numbers from 0 to 1, such as 0.7,0.4"

    def parse(self, value: Any) -> str:
        chances = re.split(r"\s*[,;]\s*|\s+", value.strip("()[] ")) if isinstance(value, str) else value
        if not 2 <= len(chances) <= MAX_ACTIONS:
            raise ValueError
        return ",".join(spelled(RATE.parse(chance)) for chance in chances)


@dataclass(frozen=True)
class BanditParameters(SchemeParameters):
    chances: str = parameter("0.7,0.4", _Chances(), "Each action's chance of a reward.")

    @property
    def reward_chances(self) -> Array:
        return np.array(self.chances.split(","), float)


@inlined
def _reward(cells: Automata, links: object, machine: Machine, epoch: int, begin: int, end: int, tally: Array) -> bool:
    chances, key, rewarded = machine[0], substream(machine[2], epoch), 0
    for at in range(begin, end, LANES):
        chosen, chance = load(cells.actions, at), splat(np.float32(0))
        for action in range(cells.action_count):
            chance = where(chosen == action, chances[action], chance)
        reward = random_shares(key, at) < chance
        store(cells.rewards, at, reward)
        rewarded += total(reward)
    tally[1] += rewarded
    return False


@inlined
def _units(probabilities: Array, cells: Automata, at: int, action: int) -> Vector:
    if probabilities.ndim == 1:
        of_one = load(probabilities, at - cells.begin)
        return ((of_one if action else CERTAIN - of_one) + 8) >> 4
    return convert(load(probabilities, first_row(cells, at) + action) * _UNIT + 0.5, np.int32)


@inlined
def _review(cells: Automata, machine: Machine, begin: int, end: int, tally: Array) -> None:
    units = 0
    for action in machine[1]:
        for at in range(begin, end, LANES):
            units += total(where(load(cells.absent, at) == 0, _units(cells.probabilities, cells, at, action), 0))
    tally[0] += units


class Bandit(Grid[BanditParameters]):
    name = "bandit"
    parameters = BanditParameters
    metrics = (Metric("best_action", "The mean probability of the action that pays most often."), REWARDED)

    def __init__(self, params: BanditParameters, files: Files) -> None:
        self.chances = params.reward_chances
        super().__init__(params, files, Isolated(params.width, params.height), len(self.chances))
        self.best = np.flatnonzero(self.chances == self.chances.max())
        self._machine = self.chances.astype(np.float32), self.best, stream(params.seed, Purpose.ENVIRONMENT)

    @classmethod
    def resolve(cls, params: BanditParameters, files: Files, given: Set[str]) -> Resolution:
        return with_scheme(Resolution(), params, given)

    @classmethod
    def check(cls, params: BanditParameters, files: Files) -> None:
        check_size(params.width, params.height, len(params.reward_chances))

    def _advance(self, rows: Array) -> int:
        tallies = self.run_epochs(Judge(_reward, _review, is_local=True), self._machine, len(rows), 2)
        rows[:] = np.minimum(tallies / (_UNIT * self.topology.size, self.topology.size), 1)
        return len(rows)

    def theory(self) -> float | None:
        """What `best_action` tends to, where that is known."""
        limit = self.scheme.limit(self.params, self.chances) if self.params.activity else None
        return None if limit is None else float(limit[self.best].sum())

    def notes(self) -> list[str]:
        theory = self.theory()
        return [] if theory is None else [f"In theory, best_action averages {self.metrics[0].text(theory)} in the end."]

    def answer_image(self) -> Layer:
        return Layer.of(Kind.ACTIONS, self.chosen())

    @classmethod
    def view(cls, params: BanditParameters, step: int) -> "type[BanditView]":
        return BanditView if params.width * params.height > 1 else OneCellView


def _percent(chance: float) -> str:
    return f"{100 * chance:g}%"


class BanditView(GridView[Bandit, BanditParameters]):
    chart_title = "The best action"

    @classmethod
    def charted(cls, params: BanditParameters) -> tuple[str, ...]:
        return ("best_action",)

    @classmethod
    def screen(cls, params: BanditParameters) -> str:
        return super().screen(params) + "\n\nNo cell sees another, so the pictures never form a pattern."

    @classmethod
    def judging(cls, params: BanditParameters) -> str:
        *others, last = map(_percent, params.reward_chances)
        return read_lesson("cla_tui.learning", "bandit", chances=f"{', '.join(others)} and {last}")

    @classmethod
    def criterion(cls, params: BanditParameters) -> str:
        return "Whether the machine paid."

    def references(self) -> list[Reference]:
        theory = self.model.theory()
        return [] if theory is None else [Reference("theory", theory)]

    def notes(self) -> list[str]:
        return []  # the chart draws the theory

    def actions(self) -> Layer:
        """The legend says what each lever pays, where that fits."""
        layer = super().actions()
        keys = tuple(Key((action,), _percent(chance)) for action, chance in enumerate(self.model.chances))
        return replace(layer, legend=(Key((0,), f"pays {keys[0].label}"), *keys[1:])) if len(keys) < 4 else layer

    def surroundings(self, cell: int) -> Layer | None:
        return None

    def account(self, trial: Trial, before: Bandit) -> list[str]:
        return super().account(trial, before)[1:]  # it has no neighbors

    def reason(self, cell: int, before: Bandit) -> str:
        return f"That pays {_percent(self.model.chances[self.model.actions[cell]])} of the time"


class OneCellView(BanditView):
    brush_size = 1

    @classmethod
    def panels(cls, params: BanditParameters) -> tuple[Panel, ...]:
        return (Panel("probabilities", "One automaton", "How likely it is to choose each.", Form.NETWORK, 1, 1, 2),)

    @classmethod
    def screen(cls, params: BanditParameters) -> str:
        return "Each bar is the probability that this one cell chooses an action. The frame says what it chose last."

    @classmethod
    def size_label(cls, params: BanditParameters) -> str:
        return "1 cell"

    @classmethod
    def resized(cls, params: BanditParameters, width: int, height: int) -> dict[str, int]:
        return {}

    def content(self, panel: str) -> Content | None:
        model = self.model
        labels = (f"{name} pays {_percent(c)}" for name, c in zip(model.action_names(), model.chances, strict=True))
        return Bars(tuple(labels), tuple(model.probabilities(np.array(0)).tolist()))

    def remark(self, panel: str) -> str:
        model = self.model
        if not model.step:
            return ""
        return f"Chose {model.action_names()[model.actions[0]]}: {self.verdicts[1 - model.rewards[0]]}"
