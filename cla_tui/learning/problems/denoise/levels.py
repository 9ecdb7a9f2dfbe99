"""Pictures to denoise, as levels from 0 and the gray that each level stands for."""

import io
import warnings
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import reason
from cla_tui.core.types import Array
from cla_tui.learning.grid import MAX_CELLS, check_size


@dataclass(frozen=True)
class GrayPicture:
    levels: Array
    grays: Array
    note: str = ""


def _spaced(low: float, high: float, count: int) -> Array:
    return np.rint(np.linspace(low, high, count)).astype(np.uint8)


def built_in(width: int, height: int, count: int) -> GrayPicture:
    """A smiling face. With more than two levels, it has cheeks and a striped background."""
    x, y = (np.arange(width) + 0.5) / width - 0.5, (np.arange(height)[:, None] + 0.5) / height - 0.5

    def disk(across: Array, down: Array, radius: float) -> Array:
        return across * across + down * down < radius * radius

    brightness = np.zeros((height, width), np.float32) + np.floor((y + 0.5) * 3) * 0.2
    brightness[disk(x, y, 0.46)] = 1
    brightness[disk(np.abs(x) - 0.31, y - 0.02, 0.09)] = 0.7
    brightness[disk(np.abs(x) - 0.17, y + 0.15, 0.095) | disk(x, y - 0.04, 0.28) & (y > 0.11)] = 0
    return GrayPicture(np.rint(brightness * (count - 1)).astype(np.uint8), _spaced(0, 255, count))


def _brightness(image: Any) -> Array:
    """0 for black and 255 for white, with transparent parts on white paper."""
    from PIL import Image

    if image.mode.startswith(("I", "F")):  # Pillow would clip these at 255 instead of scaling them
        values = np.nan_to_num(np.asarray(image, np.float64))
        white = (
            65535 if image.mode.startswith("I;16") else next((top for top in (1, 255) if values.max() <= top), 65535)
        )
        return (values * (255 / max(white, values.max()))).clip(0, 255)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image.convert("L"))


def _open(data: bytes, name: str, count: int) -> tuple[Array, bool]:
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data)) as image:
            check_size(*image.size, count, f"The image {plain(name)}")
            return _brightness(ImageOps.exif_transpose(image)), Image.getmodebase(image.mode) != "L"
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"The image {plain(name)} is past the limit of {MAX_CELLS:,} pixels.") from None
    except UnidentifiedImageError:
        raise InputError(f"{plain(name)} is not an image that Pillow can open.") from None
    except Exception as error:  # Pillow's decoders raise errors of many kinds
        raise InputError(f"The image {plain(name)} is damaged: {reason(error)}.") from None


def _typical_grays(brightness: Array, count: int) -> Array:
    """The grays with the least total distance to the pixels (k-medians), which specks of noise do not sway."""
    pixels, edges = np.histogram(brightness, 256)
    bins = np.arange(256)
    distance = np.abs(bins[:, None] - bins)
    below, above = (np.where(side, distance, 0) @ pixels for side in (bins < bins[:, None], bins > bins[:, None]))
    moment, mass = np.cumsum(pixels * bins), np.cumsum(pixels)
    low, high = bins[:, None], bins
    middle = (low + high) // 2
    between = moment[middle] - moment[low] - low * (mass[middle] - mass[low])
    between += high * (mass[high] - mass[middle]) - (moment[high] - moment[middle])
    between = np.where(low < high, between, np.inf)  # the distance of the pixels between two neighboring grays
    best, earlier = below, []
    for _ in range(count - 1):
        earlier.append((best[:, None] + between).argmin(axis=0))
        best = (best[:, None] + between).min(axis=0)
    chosen = [int((best + above).argmin())]
    for choices in reversed(earlier):
        chosen.insert(0, choices[chosen[0]])
    return np.linspace(edges[0], edges[-1], 256)[chosen]


@lru_cache(maxsize=2)
def read_picture(data: bytes, name: str, count: int) -> GrayPicture:
    brightness, may_have_color = _open(data, name, count)
    found = np.flatnonzero(np.bincount(brightness.ravel())) if brightness.dtype == np.uint8 else np.unique(brightness)
    note = "The image is read as gray." if may_have_color else ""
    if len(found) > count:
        grays = _typical_grays(brightness, count)
        note = f"The image is reduced from {len(found):,} gray levels to {count}. Set actions to keep more."
    else:
        spare = np.setdiff1d(_spaced(0, 255, count), found)
        grays = np.sort(np.concatenate([found, spare[: count - len(found)]]))
    levels = np.searchsorted((grays[:-1] + grays[1:]) / 2, brightness).astype(np.uint8)
    return GrayPicture(levels, np.rint(grays).astype(np.uint8), note)
