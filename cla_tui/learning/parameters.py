"""The parameters that grid problems share."""

from dataclasses import dataclass
from typing import Any

from cla_tui.core.parameters import RATE, Change, Choice, Parameters, Whole, parameter
from cla_tui.learning.topologies.padded_layout import NEIGHBORHOODS

MAX_SIDE = 16_384
SIDE = Whole(1, MAX_SIDE, (1, 8, 16, 24, 32, 48, 64, 96, 128, 256, 512, 1024, 2048, 4096))


def alpha_parameter(default: float) -> Any:
    return parameter(default, RATE, "How far a reward moves a cell's probabilities.", Change.STEERS)


def beta_parameter(default: float) -> Any:
    return parameter(default, RATE, "How far a penalty moves a cell's probabilities.", Change.STEERS)


def neighborhood_parameter() -> Any:
    return parameter("moore", Choice(*NEIGHBORHOODS), "A cell's neighbors: the 8 around it, or the 4 beside it.")


@dataclass(frozen=True)
class GridParameters(Parameters):
    alpha: float = alpha_parameter(0.1)
    beta: float = beta_parameter(0.1)
    width: int = parameter(48, SIDE, "Cells across.")
    height: int = parameter(48, SIDE, "Cells down.")

    # Constants here. `SchemeParameters` lets users choose them.
    scheme = "linear"
    activity = 1.0


@dataclass(frozen=True)
class SchemeParameters(GridParameters):
    activity: float = parameter(1.0, RATE, "The chance that a cell acts in an epoch.", Change.STEERS)
