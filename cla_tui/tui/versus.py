"""The second of two runs that start side by side."""

from collections.abc import Sequence

from cla_tui.core.errors import InputError
from cla_tui.runs.settings import Setting, parse, restarted
from cla_tui.runs.storage.saved import SavedRun

SHARED = "seed", "speed", "steps", "description"


def rival(saved: SavedRun, differences: Sequence[Setting]) -> SavedRun:
    """A run that has begun can differ only from its current step on."""
    recipe, keys = saved.recipe, [setting.key for setting in differences]
    values = {setting.key: parse(setting, recipe.model) for setting in differences}
    for key in keys:
        if keys.count(key) > 1:
            raise InputError(f"--versus names {key} twice. Keep one.")
        if key in SHARED:
            raise InputError(f"--versus cannot change {key}: the two runs share it.")
    return saved.changed(values) if saved.has_begun else SavedRun(restarted(recipe, 0, differences))
