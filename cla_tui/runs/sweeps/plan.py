"""Every combination of some parameters, for many seeds."""

import hashlib
import itertools
import math
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, replace
from typing import Any

from cla_tui.core.abilities import Solvable, Testable
from cla_tui.core.errors import InputError, quoted
from cla_tui.core.parameters import SEED, Whole
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.run import Run
from cla_tui.runs.settings import Setting, refuse, resolve
from cla_tui.runs.sources import Source, base_settings
from cla_tui.runs.storage.saved import SavedRun

MAX_COMBINATIONS = 10_000
MAX_ROWS = 1_000_000
RUNS = 20
_JOB_SECONDS = 0.05

Row = dict[str, Any]


@dataclass(frozen=True)
class Sweep:
    keys: tuple[str, ...]
    recipes: tuple[Recipe, ...]  # one for each combination, all with the first seed
    runs: int
    seed_is_given: bool

    @property
    def seeds(self) -> range:
        return range(self.recipes[0].params.seed, self.recipes[0].params.seed + self.runs)

    def varied(self, combination: int) -> Row:
        """A ring's result is in the column `rules`, so the rules that it starts from get another name."""
        params = self.recipes[combination].params
        return {"first_rules" if key == "rules" else key: getattr(params, key) for key in self.keys}

    def columns(self) -> list[str]:
        model = self.recipes[0].model
        results = (
            ["precision", "solved", "rules"]
            if issubclass(model, Testable)
            else ["solved"] * issubclass(model, Solvable)
        )
        return [*self.varied(0), "seed", "step", *(metric.name for metric in model.metrics), *results]

    def fingerprint(self) -> str:
        """Of all that the rows depend on, but for the seed."""
        digest = hashlib.sha256(repr((self.keys, self.runs)).encode())
        for recipe in self.recipes:
            ignored = {"seed", "speed", "description", *recipe.files.keys() - self.keys}
            digest.update(repr(sorted(item for item in recipe.values().items() if item[0] not in ignored)).encode())
        for contents in {data: None for recipe in self.recipes for data in recipe.files.values()}:
            digest.update(contents)
        return digest.hexdigest()[:12]

    def from_seed(self, seed: int) -> "Sweep":
        return replace(self, recipes=tuple(_seeded(recipe, seed) for recipe in self.recipes))


def _seeded(recipe: Recipe, seed: int) -> Recipe:
    return replace(recipe, params=replace(recipe.params, seed=seed))


def plan(source: Source, overrides: Sequence[Setting], vary: Mapping[str, Sequence[Any]], runs: Any) -> Sweep:
    """Checks every combination before any is run."""
    for key, values in vary.items():
        if not isinstance(values, Collection) or isinstance(values, str) or not len(values):
            raise InputError(f"{quoted(key)} must be varied over a list of one value or more.")
    runs, count = Whole(1, MAX_ROWS).check("runs", RUNS if runs is None else runs), math.prod(map(len, vary.values()))
    if count > MAX_COMBINATIONS or count * runs > MAX_ROWS:
        raise InputError(
            f"{count:,} combinations of {runs:,} runs are past the limit of {MAX_COMBINATIONS:,} combinations "
            f"and {MAX_ROWS:,} runs in all."
        )
    refuse(["speed"], overrides, "a sweep")
    for key in vary:
        if key in ("seed", "speed", "description") or key in [setting.key for setting in overrides]:
            raise InputError(f"{quoted(key)} cannot be varied: it is also set, or it does not change a run's settings.")
    base, recipes, contents = [*base_settings(source, overrides), *overrides], [], dict[bytes, bytes]()
    for combination in itertools.product(*vary.values()):
        recipe = resolve(
            str(source), [*base, *(Setting(*pair, "--vary") for pair in zip(vary, combination, strict=True))]
        )
        recipes.append(replace(recipe, files={k: contents.setdefault(data, data) for k, data in recipe.files.items()}))
    sweep = Sweep(tuple(vary), tuple(recipes), runs, any(setting.key == "seed" for setting in base))
    sweep = sweep.from_seed(recipes[0].params.seed)
    SEED.check("the last seed", sweep.seeds[-1])
    if len({recipe.model for recipe in recipes}) > 1:
        raise InputError("The problems of one sweep must have the same metrics, as density and sync do.")
    if len({tuple(sweep.varied(combination).values()) for combination in range(count)}) < count:
        raise InputError("A varied key has the same value twice. Give each once.")
    return sweep


def _run(recipe: Recipe, seed: int, steps: int) -> Run:
    try:
        return Run(SavedRun(_seeded(recipe, seed), steps), whole_history=False)
    except InputError as error:
        raise InputError(f"In the run with seed {seed}: {error}") from None


def outcome(recipe: Recipe, seed: int) -> Row:
    """What `run` reports for this seed."""
    run = _run(recipe, seed, recipe.params.steps)
    row: Row = {"seed": seed, "step": run.steps, **run.metrics}
    if run.solved is not None:
        row["solved"] = run.solved
    if isinstance(run.model, Testable):
        test = run.test(jobs=1)
        row |= {"precision": test.precision, "solved": test.solved, "rules": str(run.rules)}
    return row


def _job(recipe: Recipe, combination: int, seeds: Sequence[int]) -> tuple[int, list[Row], float]:
    began = time.perf_counter()
    return combination, [outcome(recipe, seed) for seed in seeds], (time.perf_counter() - began) / len(seeds)


def results(
    sweep: Sweep, done: Collection[tuple[int, int]], executor: Executor | None, jobs: int
) -> Iterator[tuple[int, list[Row]]]:
    """Combinations and some of their rows, as they finish. Quick runs go out in batches, to keep every core busy."""
    pending: set[Future[tuple[int, list[Row], float]]] = set()
    paces: dict[int, float] = {}

    def collect(leaving: int) -> Iterator[tuple[int, list[Row]]]:
        while len(pending) > leaving:
            for future in wait(pending, return_when=FIRST_COMPLETED).done:
                pending.remove(future)
                combination, rows, paces[combination] = future.result()
                yield combination, rows

    for combination, recipe in enumerate(sweep.recipes):
        seeds = (seed for seed in sweep.seeds if (combination, seed) not in done)
        while batch := list(itertools.islice(seeds, max(int(_JOB_SECONDS / paces.get(combination, 1)), 1))):
            if executor is None:
                _, rows, paces[combination] = _job(recipe, combination, batch)
                yield combination, rows
            else:
                pending.add(executor.submit(_job, recipe, combination, batch))
                yield from collect(3 * jobs)
    yield from collect(0)
