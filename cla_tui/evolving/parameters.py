"""The parameters of a ring."""

from dataclasses import dataclass
from importlib import import_module

from cla_tui.core.errors import InputError
from cla_tui.core.model import Resolution
from cla_tui.core.parameters import RATE, Change, Choice, Parameters, Whole, one_two_five, parameter
from cla_tui.core.types import Files
from cla_tui.evolving.notation import MAX_CELLS, Rules, RulesDomain, read_rules
from cla_tui.evolving.space import Space
from cla_tui.evolving.tasks import TASKS
from cla_tui.evolving.tasks.task import Task

MAX_UPDATES = 10**12
TICKS = Whole(1, 100_000)
RADIUS = Whole(1, 3)
CONDITIONS = ("problem", "cells", "rows", "ticks", "starts")
ONLY_FOR_EVOLVING = ("description", "steps", "speed", "cases", "mutation", "keep")


@dataclass(frozen=True)
class RingParameters(Parameters):
    cells: int = parameter(29, Whole(3, MAX_CELLS, (9, 19, 29, 49, 79, 99, 149, 299, 599, 999)), "Cells in the ring.")
    ticks: int = parameter(29, TICKS, "How long each case runs. Follows cells.", follows="cells")
    cases: int = parameter(100, Whole(1, 10**7, one_two_five(0, 5)), "Fresh starts that each generation is scored on.")
    mutation: float = parameter(0.01, RATE, "The chance that each bit of a new rule flips.", Change.STEERS)
    radius: int = parameter(1, RADIUS, "How many cells a rule sees on each side.")
    starts: str = parameter("skewed", Choice("skewed", "uniform", "coin"), "How starts are drawn. coin for sync.")
    keep: str = parameter("best", Choice("best", "last"), "Which generation is the result.", Change.FREE)
    rules: str = parameter("", RulesDomain(), "Rules to evolve from. Without them, random ones.")
    method: str = parameter("cellular", Choice("cellular", "genetic"), "A rule for each cell, or one for all.")

    @property
    def space(self) -> Space:
        return Space(self.cells, 1, self.radius)


def task_class(params: RingParameters) -> type[Task]:
    module, name = TASKS.get(params.problem, "own:OwnTask").split(":")
    return getattr(import_module(f"cla_tui.evolving.tasks.{module}"), name)


def resolve(params: RingParameters, files: Files) -> Resolution:
    fixed = {}
    if params.rules:
        written = read_rules(params.rules, files.get("rules"))
        fixed = {key: value for key in ("cells", "radius") if (value := getattr(written, key))}
    defaults: dict[str, object] = {"ticks": fixed.get("cells", params.cells)}
    if starts := task_class(params).usual_starts:
        return Resolution(defaults | {"starts": starts}, fixed, cause="rules")
    return Resolution(defaults, fixed, ("starts",), "your own problem or rules")


def given_rules(params: RingParameters, files: Files) -> Rules | None:
    return read_rules(params.rules, files.get("rules")).on(params.cells, params.radius) if params.rules else None


def check(params: RingParameters, files: Files) -> None:
    if params.cells <= 2 * params.radius:
        least = 2 * params.radius + 1
        raise InputError(f"cells = {params.cells} is too few for radius {params.radius}: use at least {least}.")
    if params.cells * params.ticks * params.cases > MAX_UPDATES:
        raise InputError(
            f"cells × ticks × cases = {params.cells:,} × {params.ticks:,} × {params.cases:,} is past the limit of "
            f"{MAX_UPDATES:,} updates a generation. Lower one of them."
        )
    given_rules(params, files)
