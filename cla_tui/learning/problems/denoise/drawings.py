"""The built-in pictures, at any size and with any number of levels."""

import numpy as np

from cla_tui.core.types import Array
from cla_tui.learning.problems.denoise.levels import Levels, spaced_grays

# From dark to light, and far enough apart to tell by lightness alone.
HOUSE_COLORS = np.array(
    [(52, 36, 58), (184, 52, 58), (52, 150, 84), (112, 178, 240), (255, 204, 64), (250, 246, 236)], np.uint8
)
_DOOR, _ROOF, _GRASS, _SKY, _SUN, _WALL = range(len(HOUSE_COLORS))


def _disk(across: Array, down: Array, radius: float) -> Array:
    return across * across + down * down < radius * radius


def _face(x: Array, y: Array, count: int) -> Levels:
    """With more than two levels, it has cheeks and a striped background."""
    brightness = np.zeros((len(y), len(x)), np.float32) + np.floor((y + 0.5) * 3) * 0.2
    brightness[_disk(x, y, 0.46)] = 1
    brightness[_disk(np.abs(x) - 0.31, y - 0.02, 0.09)] = 0.7
    brightness[_disk(np.abs(x) - 0.17, y + 0.15, 0.095) | _disk(x, y - 0.04, 0.28) & (y > 0.11)] = 0
    return Levels(np.rint(brightness * (count - 1)).astype(np.uint8), spaced_grays(count))


def _house(x: Array, y: Array, count: int) -> Levels:
    """Noise of many colors seldom agrees with itself, so even a small picture comes out clean."""
    parts = np.full((len(y), len(x)), _SKY, np.uint8)
    across = np.abs(x + 0.09)
    parts[_disk(x - 0.28, y + 0.28, 0.155)] = _SUN
    parts[(y > 0.2)[:, 0]] = _GRASS
    parts[(across < 0.32) & (y > -0.04) & (y < 0.41)] = _WALL
    parts[(y <= -0.04) & (y > across - 0.4) & (y > -0.35)] = _ROOF
    parts[(across < 0.135) & (y > 0.1) & (y < 0.41)] = _DOOR
    if count >= len(HOUSE_COLORS):  # any further levels are only noise
        return Levels(parts, np.vstack([HOUSE_COLORS, spaced_grays(count - len(HOUSE_COLORS))[:, None].repeat(3, 1)]))
    return Levels(parts * np.uint8(count) // np.uint8(len(HOUSE_COLORS)), spaced_grays(count))


def built_in(name: str, width: int, height: int, count: int) -> Levels:
    x, y = (np.arange(width) + 0.5) / width - 0.5, (np.arange(height)[:, None] + 0.5) / height - 0.5
    return {"face": _face, "house": _house}[name](x, y, count)
