"""The parameters that grid problems share."""

from collections.abc import Set
from dataclasses import dataclass, replace
from typing import Any

from cla_tui.core.model import Resolution
from cla_tui.core.parameters import RATE, Change, Choice, Parameters, Whole, parameter
from cla_tui.learning.schemes import SCHEMES, scheme_named
from cla_tui.learning.topologies.padded_layout import NEIGHBORHOODS

MAX_DEPTH = 100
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

    # Constants here. A problem declares those that users may choose.
    scheme = "linear"
    depth = 1
    activity = 1.0
    graph = ""


@dataclass(frozen=True)
class SchemeParameters(GridParameters):
    scheme: str = parameter("linear", Choice(*SCHEMES), "The rule that a cell learns by.")
    depth: int = parameter(3, Whole(1, MAX_DEPTH), "Penalties in a row that turn a sure Tsetlin cell.", Change.STEERS)
    activity: float = parameter(1.0, RATE, "The chance that a cell acts in an epoch.", Change.STEERS)


def with_scheme(resolution: Resolution, params: SchemeParameters, given: Set[str]) -> Resolution:
    """Also leaves unused the parameters of the other schemes."""
    name = params.scheme if "scheme" in given else resolution.defaults.get("scheme", params.scheme)
    others = {key for scheme in SCHEMES for key in scheme_named(scheme).uses} - set(scheme_named(name).uses)
    causes = [resolution.cause] * bool(resolution.cause) + [f"scheme = {name}"] * bool(others & given)
    return replace(resolution, unused=(*resolution.unused, *sorted(others)), cause=" with ".join(causes))
