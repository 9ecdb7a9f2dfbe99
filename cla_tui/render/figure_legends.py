"""Legends under a figure's panels. They hang in inches from the axes, so they suit axes of any size."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cla_tui.core.panels import BLANK, CONFIDENCES, START, WALL, Key, Kind, Legend, Ramp
from cla_tui.core.types import Array
from cla_tui.render.colors import pixels

_BAR, _BAR_ROOM, _KEY_ROW = 0.11, 0.36, 0.17  # inches
_START, _REWARD, _PENALTY = (0, 190, 230), (221, 238, 228), (200, 35, 55)
_LETTERS_A_ROW = 44
_MOST_SWATCHES = 2  # more codes than this make a bar


def paper_pixels(codes: Array, kind: Kind) -> Array:
    """Red, green and blue bytes. The page is white: so is what is blank, and what should recede is pale."""
    colors = pixels(codes, kind)
    colors[codes == BLANK] = 255
    colors[codes == START] = _START
    if kind is Kind.SCORE:
        colors[codes == 0], colors[codes == 1] = _PENALTY, _REWARD
    return colors


def below(axes: Any) -> Any:
    """Across, the share of the axes' width. Upward, inches from their bottom."""
    from matplotlib.transforms import ScaledTranslation, blended_transform_factory

    inches = axes.figure.dpi_scale_trans + ScaledTranslation(0, 0, axes.transAxes)
    return blended_transform_factory(axes.transAxes, inches)


def _bar(axes: Any, depth: float, colors: Array, labels: Sequence[str]) -> None:
    """One label goes in the middle, and two at the ends."""
    height = min(_BAR * len(colors), 2 * _BAR)
    bar = axes.inset_axes((0.06, -depth - height, 0.88, height), transform=below(axes))
    bar.imshow(colors, aspect="auto", interpolation="nearest", extent=(0, 1, 0, 1))
    bar.set_yticks([])
    bar.set_xticks([0.5] if len(labels) == 1 else [0, 1], labels, fontsize=8)
    bar.tick_params(length=0 if len(labels) == 1 else 2, pad=2)


def _ramp_codes(ramp: Ramp, kind: Kind, shown: Array) -> Array:
    """A ramp of sureness gives only the first action's hue, so it gets a row for each action in the picture."""
    codes = np.array([ramp.codes])
    if kind is Kind.PROBABILITIES and codes.max() < CONFIDENCES and (shown >= 0).any():
        return codes + CONFIDENCES * np.unique(shown[shown >= 0] // CONFIDENCES)[:, None]
    return codes


def completed(legend: Legend, kind: Kind, shown: Array) -> Legend:
    """With the colors of the picture that a terminal's legend has no room for."""
    left = sorted(set(np.unique(shown).tolist()) - {code for part in legend for code in part.codes})
    others = tuple(code for code in left if code >= 0 and kind is Kind.ACTIONS)
    return (*legend, Key((WALL,) * (WALL in left), "wall"), Key(others, "others"))


def _parts(legend: Legend) -> tuple[list[Key | Ramp], list[Key], int]:
    """The bars, the swatches, and how many swatches go in a row."""
    bars = [part for part in legend if isinstance(part, Ramp) or len(part.codes) > _MOST_SWATCHES]
    keys = [part for part in legend if isinstance(part, Key) and 0 < len(part.codes) <= _MOST_SWATCHES]
    return bars, keys, max(_LETTERS_A_ROW // (max((len(key.label) for key in keys), default=0) + 5), 1)


def legend_height(legend: Legend) -> float:
    bars, keys, across = _parts(legend)
    return len(bars) * _BAR_ROOM + -(-len(keys) // across) * _KEY_ROW


def swatches(keys: Sequence[Key], kind: Kind) -> dict[str, Any]:
    """The arguments for a matplotlib legend."""
    from matplotlib.legend_handler import HandlerTuple
    from matplotlib.patches import Patch

    colors = (paper_pixels(np.array(key.codes), kind) / 255 for key in keys)
    handles = [tuple(Patch(facecolor=color, edgecolor="0.4", linewidth=0.5) for color in its) for its in colors]
    look = {"fontsize": 8, "frameon": False, "columnspacing": 1, "handlelength": 1.2, "handletextpad": 0.4}
    handlers = {tuple: HandlerTuple(ndivide=None, pad=0)}
    return {"handles": handles, "labels": [key.label for key in keys], "handler_map": handlers, **look}


def draw_legend(axes: Any, legend: Legend, kind: Kind, shown: Array, depth: float) -> None:
    """From `depth` inches under the axes. `shown` holds the codes in the picture."""
    bars, keys, across = _parts(legend)
    for part in bars:
        if isinstance(part, Ramp):
            _bar(axes, depth, paper_pixels(_ramp_codes(part, kind, shown), kind), (part.low, part.high))
        else:
            _bar(axes, depth, paper_pixels(np.array([part.codes]), kind), (part.label,))
        depth += _BAR_ROOM
    if keys:
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, -depth), "bbox_transform": below(axes)}
        axes.legend(**swatches(keys, kind), **place, ncols=across, borderpad=0, borderaxespad=0)
