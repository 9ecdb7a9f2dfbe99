"""Panels and answers as images."""

from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from cla_tui.core.panels import BLANK, EDGE, FAILED, RARE, Bars, Content, Diagram, Kind, Layer, Network
from cla_tui.core.types import Array
from cla_tui.core.view import View
from cla_tui.render.colors import TEXT, XTERM, TerminalAbilities, ink, look_up
from cla_tui.render.networks import is_legible
from cla_tui.render.stills import stacked, still_panels
from cla_tui.render.viewport import Picture, Viewport, fitting, picture

_PALETTE = np.array(XTERM, np.uint8)
_GAP, _LINE = 12, 18
_WIDEST_CELL = 4  # pixels, where rows are moments: more would leave little room for time


def whole(layer: Layer, width: int, height: int) -> Picture:
    return picture(layer, Viewport(0, 0), width, height)


def _paletted(codes: Array, kind: Kind) -> Image.Image:
    """In xterm's colors, which spares a GIF the slow search for a palette."""
    image = Image.fromarray(look_up(codes, kind, TerminalAbilities("256"))[0].astype(np.uint8))
    image.putpalette(_PALETTE.tobytes())
    return image


def _network(network: Network, side: int) -> Image.Image:
    image, radius = (
        _paletted(np.full((side, side), BLANK), Kind.ACTIONS),
        max(min(side / 6 / len(network.codes) ** 0.5, 8), 1),
    )
    draw, places = ImageDraw.Draw(image), network.places * (side - 1 - 2 * radius) + radius
    for edges, code in ((network.edges if is_legible(network, side * side) else (), EDGE), (network.marked, FAILED)):
        for ends in edges:
            draw.line(places[ends].ravel().tolist(), ink(network.kind, code).number)
    for place, code in zip(places.tolist(), network.codes.tolist(), strict=True):
        draw.circle(place, radius, ink(network.kind, code if code != BLANK else RARE).number)
    return image


def _drawn(content: Content, side: int) -> tuple[Image.Image, str]:
    """A panel within a square of this many pixels, and how it is framed."""
    if isinstance(content, Network):
        return _network(content, side), ""
    if isinstance(content, Bars):
        heights = np.repeat(content.shares, side // len(content.shares))
        actions = np.arange(len(heights)) * len(content.shares) // len(heights)
        return _paletted(np.where(np.linspace(1, 0, side)[:, None] < heights, actions, BLANK), Kind.ACTIONS), ""
    layer = stacked(content) if isinstance(content, Diagram) else content
    assert isinstance(layer, Layer)
    if layer.first_step is None:
        shown = whole(layer, side, side)
        return _paletted(shown.codes, shown.kind), shown.framing
    scale = fitting(layer, side, side)
    shown = picture(layer, Viewport(0, 0, scale._replace(zoom=min(scale.zoom, _WIDEST_CELL))), side, side)
    return _paletted(
        np.pad(shown.codes, ((0, side - len(shown.codes)), (0, 0)), constant_values=BLANK), shown.kind
    ), shown.framing


def panels(view: View[Any, Any], least: int, most: int) -> Image.Image:
    """The panels side by side, at a pixel a cell if that makes each from `least` to `most` pixels wide."""
    model, contents = view.model, still_panels(view)
    side = min(max(least, *(panel.width for panel, _ in contents)), most)
    drawn = [_drawn(content, side) for _, content in contents]
    width, height = max(112, *(part.width for part, _ in drawn)), max(part.height for part, _ in drawn)
    image = _paletted(
        np.full((height + 2 * _LINE + _GAP, max(len(drawn) * (width + _GAP) + _GAP, 256)), BLANK), Kind.ACTIONS
    )
    draw = ImageDraw.Draw(image)
    for number, ((panel, _), (part, framing)) in enumerate(zip(contents, drawn, strict=True)):
        left = _GAP + number * (width + _GAP)
        image.paste(part, (left, _LINE + _GAP // 2))
        draw.text((left, _GAP // 2), f"{panel.title} {framing}", TEXT.number)
    metric = model.metrics[0]
    status = f"{model.step_name} {model.step}   {metric.name} {metric.text(model.latest[0]).replace('–', '-')}"
    draw.text((_GAP, height + _LINE + _GAP), f"{status}   seed {model.params.seed}", TEXT.number)
    return image


def as_image(answer: Layer | Image.Image | Array) -> Image.Image | Array:
    """One pixel a cell."""
    if isinstance(answer, Layer):
        return _paletted(answer.read(np.arange(answer.height), np.arange(answer.width)), answer.kind)
    return answer
