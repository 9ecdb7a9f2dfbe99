"""A run's settings as a preset, or as a command."""

import os
import shlex
from typing import Any

import tomli_w

from cla_tui.core.errors import plain
from cla_tui.core.parameters import spelled
from cla_tui.registry import is_own
from cla_tui.runs.presets import preset_names, preset_path, preset_values
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.settings import settings_of
from cla_tui.runs.sources import new_recipe


def as_preset(recipe: Recipe, step: int) -> str:
    """A preset's files are relative to it, and it may be moved, so their paths are written in full."""
    values = {s.key: os.path.abspath(s.value) if s.contents else s.value for s in settings_of(recipe, step)}  # noqa: PTH100
    return tomli_w.dumps(values)


def as_template(name: str) -> str:
    """A preset with every key and its help. The keys that it leaves to their defaults are comments."""
    preset_path(name)
    recipe, given = new_recipe(name), {key.lower() for key in preset_values(name)}
    lines = []
    for key, declared in recipe.declarations.items():
        value = 1 if key == "seed" and key not in given else getattr(recipe.params, key)
        line = ("" if key in given else "# ") + plain(tomli_w.dumps({key: value}).strip())
        lines.append(line if key in ("problem", "description") else f"{line:<27} # {declared.help}")
    return "\n".join(lines) + "\n"


def _source(recipe: Recipe) -> tuple[str, dict[str, Any]]:
    """The built-in preset that the run came from, or else its problem, and the values that it holds."""
    problem = recipe.params.problem
    if is_own(problem):
        return problem, {}
    if recipe.name in preset_names() and not recipe.files:  # a file's run has the file's name
        values = preset_values(recipe.name)
        if values["problem"] == problem:
            return recipe.name, values
    return problem, preset_values(problem)


def as_arguments(recipe: Recipe, *, with_steps: bool = False) -> list[str]:
    """A SOURCE and its options. It leaves out the log, so it reproduces only a run with no edits."""
    params, implied, (source, preset) = vars(recipe.params), recipe.resolution, _source(recipe)
    skipped = {"problem", "seed", "speed", "description", *implied.fixed, *implied.unused}
    changed = {key for key in {*recipe.given, *preset} - skipped if params[key] != preset.get(key)}
    changed |= {key for key in preset if recipe.declarations[key].follows in changed}
    keys = [key for key in params if key in changed and (with_steps or key != "steps")]
    words = [word for key in keys for word in ("--set", f"{key}={spelled(params[key])}")]
    return [source, "--seed", str(params["seed"]), *words]


def as_command(recipe: Recipe, step: int) -> str:
    return shlex.join(["cla-tui", "run", *as_arguments(recipe), "--steps", str(step)])
