"""Every combination of some parameters, for many seeds."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from cla_tui.core.abilities import Solvable, Testable
from cla_tui.core.errors import InputError, option, quoted
from cla_tui.core.metrics import Metric
from cla_tui.core.parameters import SEED, Whole, with_values
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.settings import Setting, refuse, refuse_unused, resolve
from cla_tui.runs.sources import Source, asks_for_steps, base_settings, source_name
from cla_tui.runs.sweeps import version_1
from cla_tui.runs.sweeps.varying import Axis, Vary, axes_of, combinations

MAX_ROWS = 1_000_000
RUNS = 20

Row = dict[str, Any]


@dataclass(frozen=True)
class Sweep:
    axes: tuple[Axis, ...]
    recipes: tuple[Recipe, ...]  # one for each combination, all with the first seed
    runs: int
    seed_is_given: bool
    stops_at_obstacles: bool  # a run that cannot be solved takes no steps
    is_version_1: bool = False  # it goes on with a file of that version

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(key for axis in self.axes for key in axis.keys)

    @property
    def seeds(self) -> range:
        return range(self.recipes[0].params.seed, self.recipes[0].params.seed + self.runs)

    def varied(self, combination: int) -> Row:
        """A key that has the name of a result, as `rules` does, is the value that the run starts from."""
        params, results = self.recipes[combination].params, self.results
        return {f"first_{key}" if key in results else key: getattr(params, key) for key in self.keys}

    @cached_property
    def metrics(self) -> list[Metric]:
        """Those that any of its runs has, since two methods may be compared."""
        return _by_name(metric for recipe in self.recipes for metric in recipe.model.metrics)

    @cached_property
    def findings(self) -> list[Metric]:
        return _by_name(its for recipe in self.recipes for its in recipe.model.swept_findings(recipe.params))

    @cached_property
    def results(self) -> list[str]:
        return ["seed", "step", *(its.name for its in (*self.metrics, *self.findings)), *_verdicts(self.recipes[0])]

    def columns(self) -> list[str]:
        return [*self.varied(0), *self.results]

    def shared_values(self) -> dict[str, Any]:
        """The parameters that are the same in all the runs that use them, with the range of seeds."""
        used = [recipe.values() for recipe in self.recipes]
        shared = {key: value for its in used for key, value in its.items() if key not in self.keys}
        shared = {key: value for key, value in shared.items() if all(its.get(key, value) == value for its in used)}
        return shared | {"seed": f"{self.seeds[0]} to {self.seeds[-1]}"}

    def from_seed(self, seed: int) -> "Sweep":
        return replace(self, recipes=tuple(seeded(recipe, seed) for recipe in self.recipes))


def _verdicts(recipe: Recipe) -> tuple[str, ...]:
    if issubclass(recipe.model, Testable):
        return "precision", "solved", "rules"
    return ("solved",) * issubclass(recipe.model, Solvable)


def _by_name(metrics: Iterable[Metric]) -> list[Metric]:
    return list({metric.name: metric for metric in metrics}.values())


def seeded(recipe: Recipe, seed: int) -> Recipe:
    return replace(recipe, params=replace(recipe.params, seed=seed))


def _recipes(name: str, base: Sequence[Setting], axes: Sequence[Axis], *, is_version_1: bool) -> tuple[Recipe, ...]:
    recipes, contents = [], dict[bytes, bytes]()  # one copy of each file
    for chosen in combinations(axes):
        layered = [*base, *(Setting(key, value, option("vary")) for key, (_, value) in chosen.items())]
        recipe = resolve(name, version_1.as_it_was(layered) if is_version_1 else layered, is_one_of_many=True)
        numbered = {  # objects in memory all have one name
            key: f"{getattr(recipe.params, key)} {place + 1}"
            for key, (place, value) in chosen.items()
            if key in recipe.files.keys() - {"problem"} and not isinstance(value, str | os.PathLike)
        }
        files = {key: contents.setdefault(data, data) for key, data in recipe.files.items()}
        recipes.append(replace(recipe, params=with_values(recipe.params, numbered), files=files))
    refuse_unused(layered, [recipe.resolution for recipe in recipes])
    return tuple(recipes)


def plan(source: Source, overrides: Sequence[Setting], vary: Vary, runs: Any, *, is_version_1: bool = False) -> Sweep:
    """Checks every combination before any is run."""
    axes, runs = axes_of(vary), Whole(1, MAX_ROWS).check("runs", RUNS if runs is None else runs)
    if (count := sum(1 for _ in combinations(axes))) * runs > MAX_ROWS:
        raise InputError(f"{count:,} combinations of {runs:,} runs are past the limit of {MAX_ROWS:,} runs in all.")
    refuse(["speed"], overrides, "a sweep")
    keys = [key for axis in axes for key in axis.keys]
    for key in keys:
        if key in ("seed", "speed", "description") or key in [setting.key for setting in overrides]:
            raise InputError(f"{quoted(key)} cannot be varied: it is also set, or it does not change a run's settings.")
    earlier = version_1.preset(source) if is_version_1 else []
    base = [*(earlier or base_settings(source, overrides)), *overrides]
    recipes = _recipes(source_name(source), base, axes, is_version_1=is_version_1)
    stops = not (is_version_1 or "steps" in keys or asks_for_steps(source, overrides))
    seed_is_given = any(setting.key == "seed" for setting in base)
    sweep = Sweep(axes, recipes, runs, seed_is_given, stops and issubclass(recipes[0].model, Solvable), is_version_1)
    sweep = sweep.from_seed(recipes[0].params.seed)
    SEED.check("the last seed", sweep.seeds[-1])
    if len(set(map(_verdicts, recipes))) > 1:
        raise InputError("These problems have results of different kinds. Sweep each of them alone.")
    if len({tuple(sweep.varied(combination).values()) for combination in range(count)}) < count:
        raise InputError("A varied key has the same value twice. Give each once.")
    return sweep
