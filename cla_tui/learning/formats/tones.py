"""How light the values of an image are."""

import numpy as np

from cla_tui.core.types import Array
from cla_tui.learning.formats.pixels import color_planes


def has_opacity(values: Array) -> bool:
    return values.shape[2:] in ((2,), (4,))


def value_range(values: Array) -> tuple[float, float]:
    finite = values[np.isfinite(values)] if values.dtype.kind == "f" else values
    return (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)


def as_bytes(values: Array, within: tuple[float, float] | None = None) -> Array:
    """For showing. Deeper values are spread over their own range, since few fill the range of their type."""
    if values.dtype == np.uint8:
        return values
    low, high = within or value_range(values)
    spread = np.nan_to_num((values.astype(np.float64) - low) * (255 / (high - low or 1)))
    return np.rint(spread.clip(0, 255)).astype(np.uint8)


def brightness(values: Array) -> Array:
    """In the image's own units, with transparent parts on white paper."""
    if values.dtype == np.uint8:
        from PIL import Image

        image = Image.fromarray(values)
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        return np.asarray(image.convert("L"))
    low, high = value_range(color_planes(values))
    planes = np.nan_to_num(color_planes(values).astype(np.float64), nan=low, posinf=high, neginf=low)
    light = planes[0] if len(planes) == 1 else np.tensordot((0.299, 0.587, 0.114), planes, 1)
    if has_opacity(values):
        opaque = value_range(values[..., -1])[1] or 1
        light = opaque + (light - opaque) * np.nan_to_num(values[..., -1] / opaque)
    return light
