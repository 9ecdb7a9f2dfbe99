"""What consensus and a user's judge share: cells on a torus, whose answer is their actions."""

from dataclasses import dataclass
from typing import TypeVar

from cla_tui.core.panels import Kind, Layer
from cla_tui.core.parameters import Whole, parameter
from cla_tui.core.types import Files
from cla_tui.learning.grid import Grid, check_size
from cla_tui.learning.parameters import SchemeParameters, neighborhood_parameter
from cla_tui.learning.topologies.padded_layout import NEIGHBORHOODS
from cla_tui.learning.topologies.torus import Torus, check_wraps


@dataclass(frozen=True)
class TorusParameters(SchemeParameters):
    neighborhood: str = neighborhood_parameter()
    actions: int = parameter(2, Whole(2, 64), "How many actions a cell chooses from.")


T = TypeVar("T", bound=TorusParameters)


class TorusGrid(Grid[T]):
    topology: Torus

    def __init__(self, params: T, files: Files) -> None:
        torus = Torus(params.width, params.height, NEIGHBORHOODS[params.neighborhood])
        super().__init__(params, files, torus, params.actions)

    @classmethod
    def check(cls, params: T, files: Files) -> None:
        check_size(params.width, params.height, params.actions)
        check_wraps(params.width, params.height)

    def answer_image(self) -> Layer:
        return Layer.of(Kind.ACTIONS, self.chosen())
