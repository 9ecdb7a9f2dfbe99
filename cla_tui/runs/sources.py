"""Opening a SOURCE: a preset's name, a preset file, a saved run, a data file or a user's own problem."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import located
from cla_tui.core.user_functions import FunctionFile, Functions
from cla_tui.registry import natural_problem
from cla_tui.runs.presets import is_preset, preset_names, preset_path, preset_values
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.settings import Setting, names_own_problem, parse, resolve, settings, settings_of
from cla_tui.runs.storage.saved import SavedRun, read_saved

Source = str | os.PathLike[str] | Functions


def is_saved(source: Source) -> bool:
    return str(source).lower().endswith(".npz")


def _named_problem(overrides: Sequence[Setting]) -> Setting | None:
    return next(filter(names_own_problem, overrides), None)


def _preset_settings(name: str) -> list[Setting]:
    return settings(preset_values(name), plain(name), explicit=False, folder=preset_path(name).parent)


def _data_settings(path: str, overrides: Sequence[Setting]) -> list[Setting]:
    """A graph, a map or an image, with the preset of its natural problem, or of the problem that was set."""
    problem, key = natural_problem(path)
    if any(setting.key == key for setting in overrides):
        raise InputError(f"{key} is given twice: as {plain(path)}, and as a parameter. Leave one out.")
    problem = next((str(setting.value).lower() for setting in overrides if setting.key == "problem"), problem)
    return [*(_preset_settings(problem) if problem in preset_names() else ()), Setting(key, path, "SOURCE")]


def base_settings(source: Source, overrides: Sequence[Setting]) -> list[Setting]:
    """A saved run counts as a preset of the parameters that it ended with."""
    if names_own_problem(own := Setting("problem", source, "SOURCE")):
        return [own]
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"The source must be a preset's name, a path or your own functions, not a {type(source).__name__}. "
            'Data in memory goes in the parameter graph, image or map, as in ("coloring", graph=...).'
        )
    name = os.fspath(source)
    if is_saved(name):
        saved = read_saved(name, _named_problem(overrides))
        return settings_of(saved.recipe, saved.step)
    if not is_preset(name) and (Path(name).suffix or located(name).is_file()):
        return _data_settings(name, overrides)
    preset = _preset_settings(name)
    if all(setting.key != "problem" for setting in (*preset, *overrides)):
        raise InputError(f'{plain(name)} does not say which problem it is for: add problem = "consensus", say.')
    return preset


def source_name(source: Source) -> str:
    return Path(source).stem if isinstance(source, str | os.PathLike) else FunctionFile.of(source).name


def new_recipe(source: Source, overrides: Sequence[Setting] = ()) -> Recipe:
    layered = [*base_settings(source, overrides), *overrides]
    return resolve(source_name(source), layered)


def asks_for_steps(source: Source, overrides: Sequence[Setting]) -> bool:
    """Whether the user chose `steps`, just now or in a preset of their own."""
    in_preset = map(str.lower, preset_values(str(source))) if str(source).lower().endswith(".toml") else ()
    return "steps" in (*in_preset, *(setting.key for setting in overrides))


def open_source(source: Source, overrides: Sequence[Setting] = ()) -> SavedRun:
    """A saved run goes on from where it was. Anything else is a run at step 0."""
    if not is_saved(source):
        return SavedRun(new_recipe(source, overrides))
    saved = read_saved(str(source), named := _named_problem(overrides))
    changes = [setting for setting in overrides if setting is not named or "problem" not in saved.recipe.files]
    return saved.changed({setting.key: parse(setting, saved.recipe.model) for setting in changes})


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
