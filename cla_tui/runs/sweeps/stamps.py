"""The stamp on each row of a sweep file, which keeps rows of different settings from being mixed."""

import hashlib
import re

from cla_tui.runs.recipe import Recipe
from cla_tui.runs.sweeps import version_1
from cla_tui.runs.sweeps.plan import Sweep

COLUMN = "sweep"


def is_version_1(stamp: str) -> bool:
    return bool(re.fullmatch(r"\d+/[0-9a-f]{12}", stamp))


def is_whole(stamp: str) -> bool:
    return bool(re.fullmatch(r"\d+/(2-)?[0-9a-f]{12}", stamp))


def _decisive(recipe: Recipe, sweep: Sweep) -> list[tuple[str, object]]:
    """Values at their declared defaults are left out, so that adding a parameter changes no stamp."""
    parameters, ignored = recipe.model.parameters, {"seed", "speed", "description", *recipe.files.keys() - sweep.keys}
    always = version_1.KEYS - set(getattr(parameters, "own_keys", ())) if sweep.is_version_1 else ()
    values = ((key, value) for key, value in recipe.values().items() if key not in ignored)
    return sorted((key, value) for key, value in values if key in always or value != getattr(parameters, key))


def stamp(sweep: Sweep) -> str:
    """The first seed, and a digest of all else that a row depends on."""
    digest = hashlib.sha256(repr((sweep.keys, sweep.runs if sweep.is_version_1 else sweep.stops_at_obstacles)).encode())
    for recipe in sweep.recipes:
        digest.update(repr(_decisive(recipe, sweep)).encode())
    for contents in {data: None for recipe in sweep.recipes for data in recipe.files.values()}:
        digest.update(contents)
    return f"{sweep.seeds.start}/{'' if sweep.is_version_1 else '2-'}{digest.hexdigest()[:12]}"
