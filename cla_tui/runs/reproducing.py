"""A run's settings as a preset, or as a command."""

import os
import shlex
from typing import Any

import tomli_w

from cla_tui.core.errors import plain
from cla_tui.core.parameters import spelled
from cla_tui.registry import is_own
from cla_tui.runs.presets import preset_path, preset_values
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


def as_arguments(recipe: Recipe) -> list[str]:
    """A SOURCE and its options. It leaves out the log, so it reproduces only a run with no edits."""
    params, implied = vars(recipe.params), recipe.resolution
    preset: dict[str, Any] = {} if is_own(params["problem"]) else preset_values(params["problem"])
    skipped = {"problem", "seed", "steps", "speed", "description", *implied.fixed, *implied.unused}
    kept = {key: value for key, value in preset.items() if not recipe.declarations[key].follows}
    keys = [key for key in params if key in {*recipe.given, *preset} - skipped and params[key] != kept.get(key)]
    words = [word for key in keys for word in ("--set", f"{key}={spelled(params[key])}")]
    return [params["problem"], "--seed", str(params["seed"]), *words]


def as_command(recipe: Recipe, step: int) -> str:
    return shlex.join(["cla-tui", "run", *as_arguments(recipe), "--steps", str(step)])
