"""Opening a SOURCE: a preset's name, a preset file, a saved run or a user's own problem."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cla_tui.core.errors import InputError, plain
from cla_tui.core.parameters import File
from cla_tui.registry import is_own
from cla_tui.runs.presets import preset_path, preset_values
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.settings import Setting, parse, resolve, settings, settings_of
from cla_tui.runs.storage.saved import SavedRun, read_saved

Source = str | os.PathLike[str]


def is_saved(source: Source) -> bool:
    return str(source).lower().endswith(".npz")


def _named_problem(overrides: Sequence[Setting]) -> Setting | None:
    return next((setting for setting in overrides if setting.key == "problem" and is_own(setting.value)), None)


def base_settings(source: Source, overrides: Sequence[Setting]) -> list[Setting]:
    """A saved run counts as a preset of the parameters that it ended with."""
    name = File().check("source", source)
    if is_own(name):
        return [Setting("problem", name, "SOURCE")]
    if is_saved(name):
        saved = read_saved(name, _named_problem(overrides))
        return settings_of(saved.recipe, saved.step)
    preset = settings(preset_values(name), plain(name), explicit=False, folder=preset_path(name).parent)
    if all(setting.key != "problem" for setting in (*preset, *overrides)):
        raise InputError(f'{plain(name)} does not say which problem it is for: add problem = "consensus", say.')
    return preset


def new_recipe(source: Source, overrides: Sequence[Setting] = ()) -> Recipe:
    return resolve(Path(File().check("source", source)).stem, [*base_settings(source, overrides), *overrides])


def open_source(source: Source, overrides: Sequence[Setting] = ()) -> SavedRun:
    """A saved run goes on from where it was. Anything else is a run at step 0."""
    if not is_saved(source):
        return SavedRun(new_recipe(source, overrides))
    saved = read_saved(os.fspath(source), _named_problem(overrides))
    return saved.changed({setting.key: parse(setting, saved.recipe.model) for setting in overrides})


def automaton_recipe(source: Source | None, rules: Any, overrides: Sequence[Setting] = ()) -> Recipe:
    """A ring that shows these rules at work, without evolving them. Named rules need no source."""
    from cla_tui.evolving.notation import named_rules

    chosen = [
        Setting("steps", 0, "--rules", explicit=False),
        Setting("speed", 30, "--rules", explicit=False),
        *overrides,
        Setting("rules", rules, "--rules"),
    ]
    if source is None and (named := named_rules().get(str(rules).lower())):
        return resolve(str(rules).lower(), [*settings(named["settings"], "its name", explicit=False), *chosen])
    return new_recipe(source or "density", chosen)
