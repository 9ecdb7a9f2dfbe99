"""Opening a ring to evaluate, trace or search, rather than to evolve."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cla_tui.core.abilities import Evaluation, Testable
from cla_tui.core.errors import InputError, plain
from cla_tui.core.progress import Progress, no_progress
from cla_tui.evolving.evaluation.exact import check_enumerable, every_start
from cla_tui.evolving.parameters import ONLY_FOR_EVOLVING
from cla_tui.evolving.ring import Ring
from cla_tui.registry import is_own
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.run import Run
from cla_tui.runs.settings import Setting, refuse, settings
from cla_tui.runs.sources import Source, is_saved, new_recipe, open_source


def _source_recipe(source: Source, overrides: Sequence[Setting], command: str) -> Recipe:
    recipe = new_recipe(source, [setting for setting in overrides if setting.key == "problem"])
    if not issubclass(recipe.model, Testable):
        raise InputError(f"{command} is for rings, such as density and sync, but {plain(source)} is a grid.")
    return recipe


@dataclass(frozen=True)
class Opened:
    ring: Ring
    values: dict[str, Any]  # the parameters that matter when nothing evolves
    paths: list[str]  # of the files that were read


def _opened(source: Source, recipe: Recipe) -> Opened:
    values = {key: value for key, value in recipe.values().items() if key not in ONLY_FOR_EVOLVING}
    return Opened(Ring(recipe.params, recipe.files), values, [str(source), *recipe.paths()])


def open_automaton(
    source: Source, overrides: Sequence[Setting], command: str, progress: Progress = no_progress
) -> Opened:
    """A ring with the rules that the overrides give, or else with the source's own."""
    _source_recipe(source, overrides, command)
    if is_saved(source) and all(setting.key != "rules" for setting in overrides):
        own = [s for s in overrides if s.key == "keep" or (s.key == "problem" and is_own(s.value))]
        rules = Run(open_source(source, own), whole_history=False, progress=progress).rules
        overrides = [*(s for s in overrides if s.key != "keep"), Setting("rules", rules, plain(source))]
    refuse(ONLY_FOR_EVOLVING, overrides, command)
    # Nothing evolves, so a preset's number of cases must not count against the limit on a generation's work.
    recipe = new_recipe(source, [Setting("cases", 1, command), *overrides])
    if not recipe.params.rules:
        raise InputError(f"{command} needs an automaton: add --rules, or give a saved run.")
    return _opened(source, recipe)


def open_search(source: Source, overrides: Sequence[Setting]) -> Opened:
    """The source's own rules give only the size and the radius."""
    refuse(["rules"], overrides, "search, which starts from random rules")
    refuse(ONLY_FOR_EVOLVING, overrides, "search")
    implied = {**_source_recipe(source, overrides, "search").resolution.fixed, "rules": ""}
    return _opened(source, new_recipe(source, [*settings(implied, plain(source), explicit=False), *overrides]))


def evaluations(
    ring: Ring, cases: int | None, exact: bool, jobs: int | None, progress: Progress = no_progress
) -> Iterator[Evaluation]:
    """Figures that are valid so far. The last is the whole."""
    if exact and cases is not None:
        raise InputError("--test-cases has no effect with --exact, which runs every start. Leave one out.")
    if exact:
        yield every_start(check_enumerable(ring.task), ring.result(), progress, ring.task.threads(jobs))
    else:
        yield from ring.testing(cases, jobs, progress)
