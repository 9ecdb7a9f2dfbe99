"""What all figures share: their style, their caption and their files. matplotlib loads slowly, so only when used."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import replacing
from cla_tui.core.metrics import Metric
from cla_tui.core.parameters import spelled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CURVE_COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")  # Okabe and Ito's
_STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.linewidth": 0.6,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "legend.fontsize": 8,
    "text.parse_math": False,  # users' text stays text
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "svg.hashsalt": "cla-tui",
}
_CAPTION_LINE = 0.15  # inches
_LETTERS_AN_INCH = 15


def figure_format(path: str | Path) -> str:
    if (suffix := Path(path).suffix.lower()) not in (".png", ".svg", ".pdf"):
        raise InputError(f"Cannot write a figure to {plain(path)}: use a name that ends in .png, .svg or .pdf.")
    return suffix[1:]


@contextmanager
def house_style() -> Iterator[None]:
    """In place of the user's, which may ask for LaTeX or for white text."""
    from matplotlib import style

    with style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):  # of glyphs that the font lacks
        yield


@cache
def _figure_class() -> "type[Figure]":
    from matplotlib.figure import Figure

    class ShownFigure(Figure):
        """Jupyter shows a plain one only once pyplot is in use."""

        def _repr_png_(self) -> bytes:
            return as_png(self)

    return ShownFigure


def new_figure(width: float, height: float, values: Mapping[str, Any], *, is_constrained: bool = False) -> "Figure":
    """Sizes are in inches. The parameters go in a caption, above that height."""
    shown = {key: plain(spelled(value)) for key, value in values.items() if key not in ("description", "speed")}
    words = [f"{key}={value if len(value) <= 40 else value[:37] + '...'}" for key, value in shown.items()]
    lines = textwrap.wrap(", ".join(words), int(width * _LETTERS_AN_INCH))
    height += (len(lines) + 1) * _CAPTION_LINE * bool(lines)
    figure = _figure_class()((width, height), layout="constrained" if is_constrained else None)
    if lines:
        place: Any = {} if is_constrained else {"y": 1 - 0.08 / height}
        figure.suptitle("\n".join(lines), fontsize=8, color="0.35", **place)
    return figure


def label_of(metric: Metric) -> str:
    return metric.name.replace("_", " ")


def label_values(axis: Any, metric: Metric) -> None:
    """The numbers along an axis that shows a metric, once its data is drawn. It gets none that the metric cannot be."""
    lowest = 0 if axis.get_data_interval()[0] >= 0 else -math.inf

    def text(value: float, place: int) -> str:
        if not lowest <= round(value, 9) <= (1 if metric.is_share else math.inf):
            return ""
        return f"{round(value * 100, 7) + 0:g}%" if metric.is_share else f"{round(value, 9) + 0:,.10g}"

    axis.set_major_formatter(text)


def label_steps(axes: Any, step_name: str) -> None:
    from matplotlib.ticker import MaxNLocator, StrMethodFormatter

    axes.set_xlabel(step_name.lower())
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def as_png(figure: "Figure") -> bytes:
    with house_style():
        figure.savefig(data := io.BytesIO(), format="png", dpi=100, bbox_inches="tight")
    return data.getvalue()


def write(path: str | Path, figure: "Figure") -> None:
    with replacing(path) as file, house_style():
        figure.savefig(file, format=figure_format(path), dpi=200, bbox_inches="tight")
