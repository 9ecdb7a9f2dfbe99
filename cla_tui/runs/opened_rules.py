"""Opening a task to evaluate, trace or search, rather than to evolve."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cla_tui.core.abilities import Evaluation
from cla_tui.core.errors import InputError, option, plain
from cla_tui.core.progress import Progress, no_progress
from cla_tui.evolving.abilities import Searchable
from cla_tui.evolving.algorithms.search import Search
from cla_tui.evolving.evaluation.exact import check_enumerable, every_start
from cla_tui.evolving.evaluation.given import answerable_starts
from cla_tui.evolving.evaluation.sampling import testing
from cla_tui.evolving.given_starts import GivenStart, are_starts, read_starts
from cla_tui.evolving.notation import Rules, named_rules
from cla_tui.evolving.parameters import CONDITIONS, ONLY_FOR_EVOLVING, RingParameters, given_rules
from cla_tui.evolving.tasks.task import Task
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.run import Run
from cla_tui.runs.settings import Setting, names_own_problem, parse, refuse, resolve, settings
from cla_tui.runs.sources import Source, is_saved, new_recipe, open_source


@dataclass(frozen=True)
class OpenedAutomaton:
    task: Task
    rules: Rules
    values: dict[str, Any]  # the parameters that matter when nothing evolves
    paths: list[str]  # of the files that were read
    notes: list[str]


@dataclass(frozen=True)
class OpenedSearch:
    task: Task
    search: Search
    values: dict[str, Any]
    paths: list[str]


def _searchable(recipe: Recipe, command: str) -> type[Searchable]:
    if not issubclass(recipe.model, Searchable):
        raise InputError(f"{command} is for rings, such as density and sync, but {plain(recipe.name)} has no rules.")
    return recipe.model


def _source_recipe(source: Source, overrides: Sequence[Setting], command: str) -> Recipe:
    recipe = new_recipe(source, [setting for setting in overrides if setting.key == "problem"])
    _searchable(recipe, command)
    return recipe


def _values(recipe: Recipe, *left_out: str) -> dict[str, Any]:
    return {key: value for key, value in recipe.values().items() if key not in (*ONLY_FOR_EVOLVING, *left_out)}


def _named_recipe(name: str, overrides: Sequence[Setting]) -> Recipe:
    own = {**named_rules()[name]["settings"], "rules": name}
    return resolve(name, [*settings(own, "its name", explicit=False), *overrides])


def _other_conditions(recipe: Recipe, overrides: Sequence[Setting], draws_starts: bool) -> list[str]:
    """A named automaton was made for one task, size and kind of start. What the user set is no surprise."""
    if (name := recipe.params_as(RingParameters).rules.lower()) not in named_rules():
        return []
    chosen = [s for s in overrides if s.key in CONDITIONS and s.key != "problem"]
    sizes = [replace(s, explicit=True) for s in chosen if s.key in ("cells", "rows")]
    own, here = _named_recipe(name, [Setting("cases", 1, name), *sizes]).values(), recipe.values()
    differing = (key for key in CONDITIONS if key in own and key in here and own[key] != here[key])
    keys = [key for key in differing if all(s.key != key for s in chosen)]
    if not (keys := [key for key in keys if draws_starts or key != "starts"]):
        return []
    made_for, used = (" ".join(f"{key}={values[key]}" for key in keys) for values in (own, here))
    return [f"{name} was made for {made_for}, but this is {used}. Leave the source out to use its own conditions."]


def _base_recipe(source: Source | None, overrides: Sequence[Setting], command: str) -> Recipe:
    """Without a source, named rules give the task."""
    if source is not None:
        return new_recipe(source, overrides)
    name = next((str(s.value).strip().lower() for s in overrides if s.key == "rules"), "")
    if name not in named_rules():
        raise InputError(
            f"{command} needs a source such as density, or else {option('rules')} with a name such as gkl."
        )
    return _named_recipe(name, overrides)


def open_automaton(
    source: Source | None,
    overrides: Sequence[Setting],
    command: str,
    progress: Progress = no_progress,
    start: GivenStart | None = None,
) -> OpenedAutomaton:
    """The rules that the overrides give, or else the source's own. A start that is given sets the size."""
    base = _base_recipe(None, overrides, command) if source is None else _source_recipe(source, overrides, command)
    if source is not None and is_saved(source) and all(setting.key != "rules" for setting in overrides):
        own = [s for s in overrides if s.key == "keep" or names_own_problem(s)]
        rules = Run(open_source(source, own), whole_history=False, progress=progress).rules
        overrides = [*(s for s in overrides if s.key != "keep"), Setting("rules", rules, plain(source))]
    refuse([*ONLY_FOR_EVOLVING, "method"], overrides, command)
    # Nothing evolves, so neither a preset's method nor its number of cases may stand in the way.
    overrides = [*settings({"cases": 1, "method": "cellular"}, command, explicit=False), *overrides]
    if start:
        rows = next((parse(s, base.model) for s in overrides if s.key == "rows"), base.params_as(RingParameters).rows)
        overrides = [*settings(start.size(rows), "the size of the start"), *overrides]
    recipe = _base_recipe(source, overrides, command)
    params = recipe.params_as(RingParameters)
    task = _searchable(recipe, command).new_task(params, recipe.files)
    if (given := given_rules(params, recipe.files)) is None:
        raise InputError(f"{command} needs an automaton: add {option('rules')}, or give a saved run.")
    notes = [] if source is None else _other_conditions(recipe, overrides, start is None)
    paths = [path for path in (str(source or ""), start and start.path, *recipe.paths()) if path]
    return OpenedAutomaton(task, given, _values(recipe, "method"), paths, notes)


def open_search(source: Source, overrides: Sequence[Setting], jobs: int | None) -> OpenedSearch:
    """The source's own rules give only the size and the radius."""
    refuse(["rules"], overrides, "search, which starts from random rules")
    refuse(ONLY_FOR_EVOLVING, overrides, "search")
    implied = {**_source_recipe(source, overrides, "search").resolution.fixed, "rules": "", "cases": 1}
    recipe = new_recipe(source, [*settings(implied, plain(source), explicit=False), *overrides])
    model = _searchable(recipe, "search")
    task = model.new_task(recipe.params_as(RingParameters), recipe.files)
    search = Search(task, model.new_searcher(task), jobs)
    return OpenedSearch(task, search, _values(recipe), [str(source), *recipe.paths()])


def open_evaluation(
    source: Source | None, overrides: Sequence[Setting], cases: object, exact: bool, progress: Progress = no_progress
) -> OpenedAutomaton:
    """`cases` is a number, an array of starts, or None."""
    for name, is_given in ("test_cases", cases is not None), ("seed", any(s.key == "seed" for s in overrides)):
        if exact and is_given:
            raise InputError(
                f"{option(name)} has no effect with {option('exact')}, which runs every start. Leave one out."
            )
    if not are_starts(cases):
        return open_automaton(source, overrides, "evaluate", progress)
    refuse(["seed", "starts"], overrides, "a test on given starts")
    starts = read_starts(cases)
    opened = open_automaton(source, overrides, "evaluate", progress, GivenStart(np.atleast_2d(starts[0])))
    if ties := len(starts) - len(answerable_starts(opened.task, starts)):
        opened.notes.append(f"{ties:,} of the {len(starts):,} starts are ties, which have no answer and are left out.")
    return opened


def evaluations(
    opened: OpenedAutomaton, cases: object, exact: bool, jobs: int | None, progress: Progress = no_progress
) -> Iterator[Evaluation]:
    """Figures that are valid so far. The last is the whole."""
    task, tables = opened.task, opened.rules.tables()
    if exact:
        yield every_start(check_enumerable(task), tables, progress, task.threads(jobs))
    else:
        yield from testing(task, tables, task.params.seed, cases, jobs, progress)
