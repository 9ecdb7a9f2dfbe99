"""Opening a ring to evaluate, trace or search, rather than to evolve."""

from collections.abc import Iterator, Sequence
from typing import Any

from cla_tui.core.contract import Progress, no_progress
from cla_tui.core.errors import InputError, plain
from cla_tui.core.parallel import job_count
from cla_tui.core.randomness import Purpose, stream
from cla_tui.evolving.evaluation import Evaluation, sampling, test_cases
from cla_tui.evolving.exact import check_enumerable, every_start
from cla_tui.evolving.parameters import ONLY_FOR_EVOLVING
from cla_tui.evolving.ring import Ring
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.run import Run
from cla_tui.runs.settings import Setting, refuse
from cla_tui.runs.sources import Source, automaton_recipe, is_saved, new_recipe, open_source


def ring_recipe(source: Source, overrides: Sequence[Setting], command: str) -> Recipe:
    recipe = new_recipe(source, overrides)
    if not recipe.model.is_ring:
        raise InputError(f"{command} is for rings, such as density and sync, but {plain(source)} is a grid.")
    refuse(ONLY_FOR_EVOLVING, overrides, command)
    return recipe


def _values(recipe: Recipe) -> dict[str, Any]:
    return {key: value for key, value in recipe.values().items() if key not in (*ONLY_FOR_EVOLVING, "description")}


def open_automaton(
    source: Source, rules: Any, overrides: Sequence[Setting], command: str, progress: Progress = no_progress
) -> tuple[Ring, dict[str, Any]]:
    """A ring with these rules, or else with the source's own, and the parameters that matter for testing it."""
    problem = [setting for setting in overrides if setting.key == "problem"]
    ring_recipe(source, problem, command)
    refuse(ONLY_FOR_EVOLVING, overrides, command)
    if rules is None and is_saved(source) and all(setting.key != "rules" for setting in overrides):
        own = [setting for setting in problem if str(setting.value).endswith(".py")]
        rules = Run(open_source(source, own), whole_history=False, progress=progress).rules
    # Nothing evolves, so a preset's number of cases must not count against the limit on a generation's work.
    overrides = [Setting("cases", 1, command), *overrides]
    recipe = new_recipe(source, overrides) if rules is None else automaton_recipe(source, rules, overrides)
    if not recipe.params.rules:
        raise InputError(f"{command} needs an automaton: add --rules, or give a saved run.")
    return Ring(recipe.params, recipe.files), _values(recipe)


def open_search(source: Source, overrides: Sequence[Setting]) -> tuple[Ring, dict[str, Any]]:
    refuse(["rules"], overrides, "search, which starts from random rules")
    recipe = ring_recipe(source, overrides, "search")
    return Ring(recipe.params, recipe.files), {key: value for key, value in _values(recipe).items() if key != "rules"}


def evaluations(
    ring: Ring, cases: int | None, exact: bool, jobs: int | None, progress: Progress = no_progress
) -> Iterator[Evaluation]:
    """Figures that are valid so far. The last is the whole."""
    if exact and cases is not None:
        raise InputError("--test-cases has no effect with --exact, which runs every start. Leave one out.")
    if exact:
        yield every_start(check_enumerable(ring.task), ring.rules, progress, job_count(jobs))
        return
    cases, key = test_cases(cases), stream(ring.params.seed, Purpose.TESTING)
    for evaluation in sampling(ring.task, ring.rules, key, cases, job_count(jobs)):
        progress(evaluation.cases / cases)
        yield evaluation
