"""Each kind of content, drawn on matplotlib axes."""

from typing import Any

import numpy as np

from cla_tui.core.metrics import Metric
from cla_tui.core.panels import BLANK, FAILED, Bars, Content, Diagram, Key, Kind, Layer, Legend, Network, Plot, Table
from cla_tui.core.types import Array
from cla_tui.render.figure_files import CURVE_COLORS, label_values
from cla_tui.render.figure_legends import completed, draw_legend, legend_height, paper_pixels
from cla_tui.render.images import whole
from cla_tui.render.networks import is_legible
from cla_tui.render.viewport import Picture

AXIS_ROOM = 0.48  # inches for the numbers and the name under an axis
_FRAME_ROOM = 0.12
_PIXELS = 1200
_MOST_ROWS = 12
_MOST_VECTOR_MARKS = 5000
_SHARE = Metric("share", "")


def _whole_numbers(axes: Any, across: int = 6) -> None:
    from matplotlib.ticker import MaxNLocator

    for axis, count in ((axes.xaxis, across), (axes.yaxis, 6)):
        axis.set_major_locator(MaxNLocator(count, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def _picture(layer: Layer, side: int = _PIXELS) -> Picture:
    return whole(layer, min(layer.width, side), min(layer.height, side) if layer.first_step is None else side)


def _network_legend(network: Network) -> Legend:
    is_listed = any(FAILED in part.codes for part in network.legend)
    return (*network.legend, Key((FAILED,) * (len(network.marked) > 0 and not is_listed), "clash"))


def room_below(content: Content | None) -> float:
    """In inches, for the axis and the legend. None stands for the chart."""
    match content:
        case Layer():
            shown = _picture(content, _PIXELS if content.kind is Kind.ACTIONS else 100)  # only those add to a legend
            return AXIS_ROOM + legend_height(completed(shown.legend, content.kind, shown.codes))
        case Network():
            return _FRAME_ROOM + legend_height(_network_legend(content))
        case Diagram():
            return AXIS_ROOM + legend_height(content.legend)
    return AXIS_ROOM if content else 2 * AXIS_ROOM


def _draw_layer(axes: Any, layer: Layer, step_name: str) -> str:
    scrolls, shown = layer.first_step is not None, _picture(layer)
    top, width = (layer.first_step or 0) + shown.top - 0.5, shown.codes.shape[1] * shown.scale.shrink
    height = len(shown.codes) * shown.scale.downward(layer).shrink
    if shown.codes.size:
        extent, aspect = (-0.5, width - 0.5, top + height, top), "auto" if scrolls else "equal"
        smoothing = "antialiased" if layer.kind in (Kind.GRAY, Kind.COLOR) and layer.width > 200 else "none"
        axes.imshow(paper_pixels(shown.codes, layer.kind), extent=extent, interpolation=smoothing, aspect=aspect)
    across, down = layer.axis_names or (("cell", step_name.lower()) if scrolls else ("x", "y"))
    axes.set(xlabel=across, ylabel=down)
    _whole_numbers(axes)
    draw_legend(axes, completed(shown.legend, layer.kind, shown.codes), layer.kind, shown.codes, AXIS_ROOM)
    return shown.framing


def draw_case(axes: Any, rows: Array, kind: Kind, strip: Array | None = None) -> None:
    """A space-time diagram, with each cell's rule as a band above it."""
    (ticks, cells), band = rows.shape, len(rows) / 25
    down, across = (-(-side // _PIXELS) | 1 for side in rows.shape)  # odd, so that a checkerboard stays one
    style = {"interpolation": "none", "aspect": "auto"}
    axes.imshow(paper_pixels(rows[::down, ::across], kind), extent=(-0.5, cells - 0.5, ticks - 0.5, -0.5), **style)
    if strip is not None and len(np.unique(strip)) > 1:
        extent = -0.5, cells - 0.5, -0.5 - band / 4, -0.5 - band * 1.25
        axes.imshow(paper_pixels(strip[None], Kind.ACTIONS), extent=extent, **style)
        axes.set_ylim(ticks - 0.5, extent[-1])
    axes.set_xlabel("cell")
    _whole_numbers(axes, 3)
    axes.set_yticks([tick for tick in axes.get_yticks() if 0 <= tick < ticks])


def _draw_diagram(axes: Any, diagram: Diagram) -> None:
    cases = [case for case in diagram.cases if case.verdict] or diagram.cases
    axes.set_axis_off()
    pitch = 1 / (len(cases) - 0.16)
    for number, case in enumerate(cases):
        its_axes = axes.inset_axes((number * pitch, 0, 0.84 * pitch, 0.88))
        draw_case(its_axes, case.rows, diagram.kind, diagram.strip)
        its_axes.set_title(f"{case.question}\n{case.verdict}", fontsize=8, pad=3)
        its_axes.set_ylabel("" if number else "tick")
    draw_legend(axes, diagram.legend, diagram.kind, np.empty(0, int), AXIS_ROOM)


def _draw_network(axes: Any, network: Network) -> str:
    from matplotlib.collections import LineCollection

    nodes, is_whole = len(network.codes), is_legible(network, _PIXELS**2)
    plain_edges = network.edges if is_whole else network.edges[:0]
    faintness = min(max(12 / max(len(plain_edges), 1) ** 0.5, 0.12), 0.8)
    clash = paper_pixels(np.array([FAILED]), network.kind)[0] / 255
    boldness = min(max(8 / max(len(network.marked), 1) ** 0.5, 0.25), 1.2)
    for edges, color, width in ((plain_edges, (0.3, 0.3, 0.35, faintness), 0.5), (network.marked, clash, boldness)):
        is_many = len(edges) > _MOST_VECTOR_MARKS
        lines = LineCollection(list(network.places[edges]), colors=[color], linewidths=0.2 if is_many else width)
        axes.add_collection(lines).set_rasterized(is_many)
    size = min(max(3500 / nodes, 0.5), 70)
    axes.scatter(
        *network.places.T,
        s=size,
        c=paper_pixels(network.codes, network.kind) / 255,
        edgecolors="0.2",
        linewidths=0.4 * (size > 5 or bool((network.codes == BLANK).all())),
        zorder=3,
        rasterized=nodes > _MOST_VECTOR_MARKS,
    )
    axes.set(xlim=(-0.04, 1.04), ylim=(1.04, -0.04), xticks=[], yticks=[], aspect="equal")
    draw_legend(axes, _network_legend(network), network.kind, network.codes, _FRAME_ROOM)
    return "" if is_whole else "most edges left out"


def _draw_table(axes: Any, table: Table) -> None:
    rows = table.rows[:_MOST_ROWS]
    axes.set(xlim=(0, 1), ylim=(_MOST_ROWS - 0.5, -0.5))
    axes.set_axis_off()
    colors = paper_pixels(np.array([row.code for row in rows], int), table.kind) / 255
    sizes = [50 * (row.code != BLANK) for row in rows]
    axes.scatter([0.03] * len(rows), range(len(rows)), s=sizes, c=colors, marker="s", edgecolors="0.4", linewidths=0.5)
    for place, row in enumerate(rows):
        first, *others = (word.strip() for word in row.words)
        words = "  ".join([first, *others[:-1]]).strip()
        axes.text(0.09, place, words if len(words) <= 28 else words[:25] + "...", va="center", fontsize=8)
        axes.text(1, place, "".join(others[-1:]), va="center", ha="right", fontsize=8)


def _frame_shares(axes: Any) -> None:
    axes.set_ylim(-0.03, 1.03)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.set_axisbelow(True)
    label_values(axes.yaxis, _SHARE)


def draw_content(axes: Any, content: Content, title: str, step_name: str) -> None:
    framing = ""
    match content:
        case Layer():
            framing = _draw_layer(axes, content, step_name)
        case Diagram():
            _draw_diagram(axes, content)
        case Network():
            framing = _draw_network(axes, content)
        case Table():
            _draw_table(axes, content)
        case Plot():
            known = np.isfinite(content.shares)
            axes.plot(content.x[known], content.shares[known], ".-", color=CURVE_COLORS[0], markersize=4)
            axes.set_xlabel(content.x_name)
            _frame_shares(axes)
        case Bars():
            places, stride = np.arange(len(content.shares)), -(-len(content.shares) // 8)
            axes.bar(places, content.shares, color=paper_pixels(places, Kind.ACTIONS) / 255)
            axes.set_xticks(places[::stride], content.labels[::stride])
            _frame_shares(axes)
            axes.set_ylim(0, 1)
    axes.set_title(f"{title}\n({framing})" if framing else title)
