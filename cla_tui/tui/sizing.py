"""Fits a generated world to the terminal, unless the user has asked for one run in particular."""

import math
from collections.abc import Sequence
from contextlib import suppress

from cla_tui.core.errors import InputError
from cla_tui.core.parameters import Point
from cla_tui.core.view import Form
from cla_tui.render.cells import Area, usual_packing
from cla_tui.render.colors import TerminalAbilities
from cla_tui.runs.presets import preset_names
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.settings import Setting, restarted
from cla_tui.runs.sources import Source, is_saved, new_recipe, open_source
from cla_tui.runs.storage.saved import SavedRun
from cla_tui.tui.panels.frames import CAPTIONED_ROWS
from cla_tui.tui.panels.layout import body_of, lower_rows


def _fitted(recipe: Recipe, size: tuple[int, int], abilities: TerminalAbilities, runs: int) -> dict[str, int]:
    """For pictures in a row, at the zoom that gives about as many cells as the preset has."""
    view, body = recipe.model.view(recipe.params, 0), body_of(*size)
    panels = [panel for panel in view.panels(recipe.params) if panel.form is not Form.SUMMARY]
    if body is None or not panels[0].height:
        return {}
    count, rows = min(len(panels), 3) if runs == 1 else 2 if body.width < 120 else 4, body.height - lower_rows(body)
    width, height = Area(
        body.width // count - 2, rows - 2 - (rows >= CAPTIONED_ROWS), abilities, usual_packing(abilities)
    ).pixels
    wanted = panels[0].width * panels[0].height
    zooms = [zoom for zoom in range(1, 9) if zoom == 1 or (width % zoom / width + height % zoom / height < 0.15)]
    zoom = min(zooms, key=lambda zoom: abs(math.log(max((width // zoom) * (height // zoom), 1) / wanted)))
    return view.resized(recipe.params, width // zoom, height // zoom)


def open_fitted(
    source: Source, overrides: Sequence[Setting], size: tuple[int, int], abilities: TerminalAbilities, runs: int = 1
) -> SavedRun:
    saved = open_source(source, overrides)
    recipe = saved.recipe
    if is_saved(source) or not (sizes := _fitted(recipe, size, abilities, runs)):
        return saved
    is_built_in = str(source).lower() in preset_names()
    typed = {setting.key for setting in overrides} | (set() if is_built_in else recipe.given - {"seed"})
    has_seed = (
        "seed" in typed or new_recipe(source, overrides).params.seed == recipe.params.seed
    )  # a drawn one would differ
    if not has_seed and not any(key in sizes or isinstance(recipe.declarations[key].domain, Point) for key in typed):
        with suppress(InputError):  # the terminal may be too small for this world
            return SavedRun(restarted(recipe, 0, [Setting(*entry, "the terminal's size") for entry in sizes.items()]))
    return saved
