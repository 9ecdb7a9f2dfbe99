"""The parameters of a ring."""

from collections.abc import Set
from dataclasses import dataclass

from cla_tui.core.errors import InputError
from cla_tui.core.lazy_imports import imported
from cla_tui.core.model import Resolution
from cla_tui.core.parameters import RATE, Change, Choice, Parameters, Whole, one_two_five, parameter
from cla_tui.core.types import Files
from cla_tui.evolving.notation import Rules, RulesDomain, read_rules
from cla_tui.evolving.space import MAX_CELLS, Space
from cla_tui.evolving.tasks import TASKS
from cla_tui.evolving.tasks.task import Task

MAX_UPDATES = 10**12
TICKS = Whole(1, 100_000)
ROWS = Whole(1, MAX_CELLS // 3, (1, 5, 9, 15, 21, 29, 49, 99))
RADIUS = Whole(1, 3)
CONDITIONS = ("problem", "cells", "rows", "ticks", "starts")
_GENETIC_STEPS = ("population", "elite", "crossover", "training", "warmup")
ONLY_FOR_GENETIC = (*_GENETIC_STEPS, "symmetric")
ONLY_FOR_EVOLVING = ("description", "steps", "speed", "cases", "mutation", "keep", *_GENETIC_STEPS)


@dataclass(frozen=True)
class RingParameters(Parameters):
    cells: int = parameter(29, Whole(3, MAX_CELLS, (9, 19, 29, 49, 79, 99, 149, 299, 599, 999)), "Cells in the ring.")
    rows: int = parameter(1, ROWS, "Above 1, a torus of so many rows of `cells`.")
    ticks: int = parameter(29, TICKS, "How long each case runs. Follows cells.", follows="cells")
    cases: int = parameter(100, Whole(1, 10**7, one_two_five(0, 5)), "Fresh starts that each generation is scored on.")
    mutation: float = parameter(0.01, RATE, "The chance that each bit of a new rule flips.", Change.STEERS)
    radius: int = parameter(1, RADIUS, "How many cells a rule sees on each side.")
    starts: str = parameter("skewed", Choice("skewed", "uniform", "coin"), "How starts are drawn. coin for sync.")
    keep: str = parameter("best", Choice("best", "last"), "Which generation is the result.", Change.FREE)
    rules: str = parameter("", RulesDomain(), "Rules to evolve from. Without them, random ones.")
    method: str = parameter("cellular", Choice("cellular", "genetic"), "A rule for each cell, or one for all.")
    population: int = parameter(100, Whole(2, 10_000, one_two_five(1, 3)), "How many rules compete.")
    elite: float = parameter(0.2, RATE, "The share of the rules that stay and breed.", Change.STEERS)
    crossover: str = parameter("uniform", Choice("uniform", "one-point"), "How two parents mix.", Change.STEERS)
    symmetric: str = parameter("no", Choice("no", "yes"), "Only rules that treat 0 and 1 alike, in mirror image.")
    training: str = parameter(
        "same", Choice("same", "skewed", "uniform", "coin", "close"), "The starts that give fitness.", Change.STEERS
    )
    warmup: int = parameter(0, Whole(0, 10**9, (0, 15, 30, 60, 90, 150, 300)), "Generations on smaller rings.")

    @property
    def space(self) -> Space:
        return Space(self.cells, self.rows, 2 if self.rows > 1 else self.radius)


def task_class(params: RingParameters) -> type[Task]:
    return imported("cla_tui.evolving.tasks", TASKS.get(params.problem, "own:OwnTask"))


def resolve(params: RingParameters, files: Files, given: Set[str]) -> Resolution:
    fixed, unused, causes, is_torus = {}, [], [], params.space.is_torus
    if params.rules:
        written = read_rules(params.rules, files.get("rules"))
        if written.cells and written.cells % params.rows == 0:
            fixed["cells"] = written.cells // params.rows
        if written.radius and not is_torus:
            fixed["radius"] = written.radius
        causes.append("rules")
    defaults: dict[str, object] = {"ticks": Space(fixed.get("cells", params.cells), params.rows).usual_ticks}
    if is_torus:
        unused += ["radius", "warmup"]
        causes.append("rows")
    if starts := task_class(params).usual_starts:
        defaults["starts"] = starts
    else:
        unused += ["starts", "training"]
        causes.append("a problem with its own starts")
    if params.method != "genetic":
        unused += ONLY_FOR_GENETIC
        causes += [f"method = {params.method}"] * (not given.isdisjoint(ONLY_FOR_GENETIC))
    return Resolution(defaults, fixed, tuple(unused), " or ".join(causes))


def given_rules(params: RingParameters, files: Files) -> Rules | None:
    return read_rules(params.rules, files.get("rules")).on(params.space) if params.rules else None


def check(params: RingParameters, files: Files) -> None:
    space = params.space
    space.check()
    if not space.is_torus and params.cells <= 2 * params.radius:
        least = 2 * params.radius + 1
        raise InputError(f"cells = {params.cells} is too few for radius {params.radius}: use at least {least}.")
    if space.cells * params.ticks * params.cases > MAX_UPDATES:
        raise InputError(
            f"cells × ticks × cases = {space.cells:,} × {params.ticks:,} × {params.cases:,} is past the limit of "
            f"{MAX_UPDATES:,} updates a generation. Lower one of them."
        )
    task_class(params).check(params)
    given_rules(params, files)
