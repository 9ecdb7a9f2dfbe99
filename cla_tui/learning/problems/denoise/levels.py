"""Pictures to vote on: a level from 0 for each pixel, and the value that each level stands for."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cla_tui.core.types import Array
from cla_tui.learning.formats.pixels import Pixels, color_planes
from cla_tui.learning.formats.tones import brightness, has_opacity, value_range

_SAMPLE = 4096


@dataclass(frozen=True)
class Levels:
    levels: Array
    palette: Array  # in the image's own type, with its channels if it has more than one
    notes: tuple[str, ...] = ()


def spaced_grays(count: int) -> Array:
    return np.rint(np.linspace(0, 255, count)).astype(np.uint8)


def _by_brightness(levels: Array, palette: Array) -> Levels:
    order = np.argsort(brightness(palette[None])[0], kind="stable")
    return Levels(np.argsort(order).astype(np.uint8)[levels], palette[order])


@lru_cache(maxsize=2)
def own_levels(pixels: Pixels, most: int) -> Levels | None:
    """None if it has more, which a small sample usually shows at once."""
    values = pixels.values
    bits = values.view(f"u{values.itemsize}").reshape(len(values) * values.shape[1], -1)  # so that NaN equals NaN
    levels, found, unmatched = np.full(len(bits), most, np.uint8), bits[:0], bits
    while len(unmatched):
        new = np.unique(unmatched[:: len(unmatched) // _SAMPLE | 1], axis=0)
        if len(found) + len(new) > most:
            return None
        for level, color in enumerate(new, len(found)):
            levels[np.logical_and.reduce([bits[:, channel] == part for channel, part in enumerate(color)])] = level
        found, unmatched = np.vstack([found, new]), bits[levels == most]
    return _by_brightness(levels.reshape(values.shape[:2]), found.view(values.dtype).reshape(-1, *values.shape[2:]))


def _with_spares(picture: Levels, count: int) -> Levels:
    """Levels that no pixel has are opaque grays."""
    palette = picture.palette
    low, high = (0, 255) if palette.dtype == np.uint8 else value_range(color_planes(palette[None]))
    grays = np.setdiff1d(spaced_grays(count), brightness(palette[None]))[: count - len(palette)]
    spares = np.empty((len(grays), *palette.shape[1:]), palette.dtype)
    spares.T[:] = low + grays * ((high - low) / 255)
    if has_opacity(palette[None]):
        spares[:, -1] = palette[:, -1].max()
    return _by_brightness(picture.levels, np.concatenate([palette, spares]))


def _typical_grays(light: Array, count: int) -> Array:
    """The grays with the least total distance to the pixels (k-medians), which specks of noise do not sway."""
    pixels, edges = np.histogram(light, 256)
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


def _gray_bytes(values: Array) -> Array:
    """From 0 for black to 255 for white, taking white to be the top of the values' type."""
    if values.dtype == np.uint16 and values.ndim == 3:
        values = values[..., 0] if values.shape[2] == 2 else (values >> 8).astype(np.uint8)
    if values.dtype == np.uint8:
        return brightness(values)
    light = np.nan_to_num(values.astype(np.float64)) if values.ndim == 2 else brightness(values)
    white = 65535 if values.dtype == np.uint16 else next((top for top in (1, 255) if light.max() <= top), 65535)
    return (light * (255 / max(white, light.max()))).clip(0, 255)


def _grays(light: Array, count: int, dtype: np.dtype) -> Levels:
    found = np.flatnonzero(np.bincount(light.ravel())) if light.dtype == np.uint8 else np.unique(light)
    notes: tuple[str, ...] = ()
    if len(found) > count:
        grays = _typical_grays(light, count)
        notes = (f"The image is reduced from {len(found):,} gray levels to {count}. Set actions to keep more.",)
    else:
        spare = np.setdiff1d(spaced_grays(count), found)
        grays = np.sort(np.concatenate([found, spare[: count - len(found)]]))
    levels = np.searchsorted((grays[:-1] + grays[1:]) / 2, light).astype(np.uint8)
    return Levels(levels, (grays if dtype.kind == "f" else np.rint(grays)).astype(dtype), notes)


@lru_cache(maxsize=2)
def image_levels(pixels: Pixels, count: int, in_gray_bytes: bool) -> Levels:
    values = pixels.values
    if in_gray_bytes:
        gray = _grays(_gray_bytes(values), count, np.dtype(np.uint8))
    elif own := own_levels(pixels, count):
        return own if len(own.palette) == count else _with_spares(own, count)
    else:
        gray = _grays(brightness(values), count, values.dtype)
    notes = [f"The image is read as gray{', on white' * has_opacity(values)}."] * (values.ndim == 3)
    notes += [f"Only the first of its {pixels.pages:,} pages is read."] * (pixels.pages > 1)
    return Levels(gray.levels, gray.palette, (*notes, *gray.notes))


def nearest_levels(values: Array, palette: Array, in_gray_bytes: bool) -> Array:
    """Another picture of the same kind, in these levels."""
    if palette.ndim == 1:
        values = _gray_bytes(values) if in_gray_bytes else brightness(values)
    values, palette = np.atleast_3d(values), palette.reshape(len(palette), -1).astype(np.float64)
    channels = min(values.shape[2], palette.shape[1])
    levels, least = np.zeros(values.shape[:2], np.uint8), np.full(values.shape[:2], np.inf)
    for level, color in enumerate(palette):
        distance = np.abs(values[..., :channels] - color[:channels]).sum(axis=2)
        levels[distance < least], least = level, np.fmin(least, distance)
    return levels
