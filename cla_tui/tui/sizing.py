"""Fits a generated world to the terminal, unless the user has asked for one run in particular."""

import math
from collections.abc import Sequence
from contextlib import suppress

from cla_tui.core.errors import InputError
from cla_tui.core.parameters import Point
from cla_tui.core.view import Form
from cla_tui.render.cells import Area, usual_packing
from cla_tui.render.colors import TerminalAbilities
from cla_tui.runs.presets import is_preset, preset_names, preset_values
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.settings import Setting, restarted
from cla_tui.runs.sources import Source, is_saved, open_source
from cla_tui.runs.storage.saved import SavedRun
from cla_tui.tui.panels.frames import CAPTIONED_ROWS
from cla_tui.tui.panels.layout import body_of, lower_rows


def _fitted(recipe: Recipe, size: tuple[int, int], abilities: TerminalAbilities, runs: int) -> dict[str, int]:
    """For pictures in a row, at the zoom that gives about as many cells as the preset has."""
    view, body = recipe.model.view(recipe.params, 0), body_of(*size)
    panels = [panel for panel in view.panels(recipe.params) if panel.form is not Form.SUMMARY]
    if body is None or not panels[0].height:
        return {}
    count = min(len(panels), 3) if runs == 1 else 2 if body.width < 120 else 4
    rows, packing = body.height - lower_rows(body), usual_packing(abilities)
    width, height = Area(body.width // count - 2, rows - 2 - (rows >= CAPTIONED_ROWS), abilities, packing).pixels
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
    in_preset = {key.lower() for key in preset_values(str(source))} if is_preset(str(source)) else set()
    if str(source).lower() in preset_names():
        in_preset &= {"seed"}  # a built-in preset's size is only what a seed falls back on
    chosen = in_preset | {setting.key for setting in overrides}
    places = {key for key, declared in recipe.declarations.items() if isinstance(declared.domain, Point)}
    if not chosen & {"seed", *sizes, *places}:
        with suppress(InputError):  # the terminal may be too small for this world
            return SavedRun(restarted(recipe, 0, [Setting(*entry, "the terminal's size") for entry in sizes.items()]))
    return saved
