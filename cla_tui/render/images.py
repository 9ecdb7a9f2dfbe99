"""Panels and answers as image files."""

import io
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import reason, replacing
from cla_tui.core.layers import Kind, Layer
from cla_tui.core.model import Model
from cla_tui.core.types import Array
from cla_tui.render.colors import PAPER, TEXT, XTERM, TerminalAbilities, look_up
from cla_tui.render.viewport import Picture, Viewport, fitting, picture

_LOOK = TerminalAbilities("256")
_PALETTE = np.array(XTERM, np.uint8)
_GAP, _LINE = 12, 18


def whole(layer: Layer, width: int, height: int) -> Picture:
    return picture(layer, Viewport(0, 0), width, height)


def indices(codes: Array, kind: Kind) -> Array:
    return look_up(codes, kind, _LOOK)[0].astype(np.uint8)


def colors(codes: Array, kind: Kind) -> Array:
    return _PALETTE[indices(codes, kind)]


def _paletted(pixels: Array) -> Image.Image:
    image = Image.fromarray(pixels)
    image.putpalette(_PALETTE.tobytes())
    return image


def panels(model: Model, side: int) -> Image.Image:
    """The three layers side by side, each within a square of this many pixels."""
    layers = model.layers(still=True)
    shown = [whole(layer, side, side) for layer in layers]
    scrolls = layers[0].first_moment is not None
    if scrolls and (scale := fitting(layers[0], side, side)).zoom > 4:  # leave room for time
        shown = [picture(layer, Viewport(0, 0, scale._replace(zoom=4)), side, side) for layer in layers]
    width, height = max(shown[0].codes.shape[1], 112), side if scrolls else shown[0].codes.shape[0]
    pixels = np.full((height + 2 * _LINE + _GAP, 3 * width + 4 * _GAP), PAPER.number, np.uint8)
    lefts = range(_GAP, pixels.shape[1] - _GAP, width + _GAP)
    for left, one in zip(lefts, shown, strict=True):
        pixels[_LINE + _GAP // 2 :, left:][: len(one.codes), : one.codes.shape[1]] = indices(one.codes, one.kind)
    image = _paletted(pixels)
    draw = ImageDraw.Draw(image)
    for left, title, one in zip(lefts, model.titles, shown, strict=False):
        draw.text((left, _GAP // 2), f"{title} {one.framing}", TEXT.number)
    metric = model.metrics[0]
    status = f"{model.step_name} {model.step}   {metric.name} {metric.text(model.latest[0]).replace('–', '-')}"
    draw.text((_GAP, height + _LINE + _GAP), f"{status}   seed {model.params.seed}", TEXT.number)
    return image


def image_format(path: str | Path) -> str:
    """Fails for a name that Pillow cannot write a picture to."""
    try:
        name = Image.registered_extensions()[Path(path).suffix.lower()]
        if name in ("ICO", "ICNS"):  # these would resize it
            raise ValueError
        Image.new("RGB", (16, 16)).save(io.BytesIO(), name)
    except (KeyError, OSError, ValueError):
        raise InputError(f"Cannot write an image to {plain(path)}: use a name that ends in .png, say.") from None
    return name


def write_image(path: str | Path, image: Image.Image) -> None:
    name = image_format(path)
    with replacing(path) as file:
        try:
            (image if name in ("PNG", "GIF") or image.mode == "L" else image.convert("RGB")).save(file, name)
        except ValueError as error:
            raise InputError(f"Cannot write {plain(path)}: {reason(error)}.") from None


def answer_image(model: Model, answer: Array) -> Image.Image:
    """One pixel a cell."""
    kind = model.layers()[0].kind
    if kind is Kind.GRAY:
        return Image.fromarray(answer)
    return _paletted(indices(np.arange(int(answer.max()) + 1), kind)[answer])


def write_animation(path: str | Path, frames: Iterable[Image.Image]) -> None:
    first, *others = frames
    with replacing(path) as file:
        durations = [80] * len(others) + [1500]
        first.save(file, "GIF", save_all=True, append_images=others, duration=durations, loop=0, optimize=False)
