"""How much noise of each kind a photo has. This alone is guessed from the whole picture, once.

Values are codes from 0 to TOP, spread over the picture's own range, so its depth and brightness do not matter.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cla_tui.core.types import Array

TOP = 65535
LEVEL = TOP // 255  # one step of an 8-bit picture
ANY = 255  # the tolerance of a cell that cannot be a speck
_RARE = 0.001  # clean photos seem to have up to half as many specks
_FEW = 6  # so many specks may be points of the scene
_SAMPLES = 100_000
_FAINT = 4.5 * LEVEL  # every photo has up to this much grain of its own
# Orthogonal waves across 5 cells, from flat to the finest. Grain is as strong in each, and texture fades with fineness.
_WAVES = np.array([(1, 1, 1, 1, 1), (-2, -1, 0, 1, 2), (2, -1, -2, -1, 2), (-1, 2, 0, -2, 1), (1, -4, 6, -4, 1)])


class Noise(NamedTuple):
    pepper: float = 0.0  # the share of cells forced to the lowest value
    salt: float = 0.0  # to the highest
    strays: float = 0.0  # to any value
    grain: float = 0.0  # the standard deviation of what was added to all, in codes

    @property
    def has_specks(self) -> bool:
        return max(self.pepper, self.salt) + self.strays > _RARE


def _pepper_share(own: Array, ring: Array) -> tuple[float, bool]:
    """And whether it stands apart: grain that is cut off at black also leaves values just above black.

    Windows are picked by their rings alone, so their centers are a fair sample of the noise.
    """
    far_from_black = ring[:, 0] > 3 * (ring[:, 3] - ring[:, 0])
    if far_from_black.any():
        far_from_black &= ring[:, 0] >= np.median(ring[far_from_black, 0])
    own, darkest = own[far_from_black], ring[far_from_black, 0]
    black, nearly = int((own == 0).sum()), int(((own > 0) & (2 * own < darkest)).sum())
    return black / (len(own) + 20), black > 10 * nearly + _FEW  # a few windows prove little


def _stray_share(own: Array, ring: Array, variety: int = 0) -> float:
    """Centers far outside their ring, over how many there would be if every center were random.

    0 unless they have more than `variety` different values.
    """
    least, most = ring.min(axis=1), ring.max(axis=1)
    margin = np.maximum(3 * (most - least), TOP // 5)
    low, high = np.maximum(least - margin, 0), np.minimum(most + margin, TOP)
    found = (own > 0) & (own < low) | (own > high) & (own < TOP)
    return int(found.sum()) * (len(np.unique(own[found])) > variety) / (int((low + TOP - high).sum()) / TOP + 20)


def _grain(windows: Array) -> float:
    """Grain is as strong at a coarse scale as at the finest. Texture is stronger, and is discounted for that."""
    fine, coarse = (
        float(np.median(abs(windows @ taps @ taps))) / int(taps @ taps) / 0.6745  # the median size of a unit normal
        for taps in (_WAVES[-1], np.array((0, 1, 0, -1, 0)))
    )
    return sqrt(max(fine * fine - max(coarse * coarse - fine * fine, 0) / 2, 0))


def _is_white(windows: Array, side: float) -> bool:
    """Whether the finest waves are about as strong as the middling ones, in the calmest fifth of the picture."""
    norms, fineness = (_WAVES**2).sum(axis=1), np.add.outer(range(5), range(5))
    power = (_WAVES @ windows @ _WAVES.T) ** 2 / np.outer(norms, norms)
    # The even waves pick the windows and the odd ones are measured, so that the picking biases nothing.
    calm = power[power[:, (fineness > 0) & (fineness % 2 == 0)].sum(axis=1).argsort(kind="stable")[: len(power) // 5]]
    fine, middling = calm[:, (fineness == 5) | (fineness == 7)].mean(), calm[:, fineness == 3].mean() * (1 + 4 / side)
    return bool(fine - 2 * max(middling - fine, 0) > _FAINT**2)


def _added_grain(windows: Array, side: float, specks: Noise) -> float:
    """0 when in doubt. A small picture may be all grass or gravel, so it needs stronger grain, or a second sign."""
    usable = windows[((windows > 0) & (windows < TOP)).all(axis=(2, 3))]
    everywhere = windows.reshape(-1, 5, 5)
    is_flat = np.ptp(everywhere[:, 1:4, 1:4], axis=(1, 2)) == 0
    if 10 * len(usable) < len(everywhere) and not specks.pepper + specks.salt and is_flat.mean() < 0.02:
        usable = everywhere  # with no specks and no plain areas, it is grain that was cut off at black or white
    if len(usable) < 50 or (grain := _grain(usable)) <= _FAINT + 1.5 * TOP * specks.strays:  # they look like grain
        return 0.0
    if grain > _FAINT * (1 + 200 / side):
        return grain
    if len(windows) == 1:
        return grain * _is_white(usable, side)
    return grain * (_grain(windows[0] - windows[1]) > 0.85 * grain)  # channels share their texture, but not their grain


def _speck_shares(windows: Array) -> tuple[float, float, float]:
    own, ring = windows[:, 2, 2], np.sort(np.delete(windows[:, 1:4, 1:4].reshape(-1, 9), 4, axis=1))
    (pepper, is_pepper), (salt, is_salt) = _pepper_share(own, ring), _pepper_share(TOP - own, TOP - ring[:, ::-1])
    if 3 * min(pepper, salt) <= max(pepper, salt):  # alike shares vouch for each other
        pepper, salt = pepper * is_pepper, salt * is_salt
    # A ring made wholly of salt would make a sound center look stray.
    fair = (ring[:, 0] > 0) & (ring[:, -1] < TOP) | (pepper + salt < 0.05)
    strays = _stray_share(own[fair], ring[fair])
    return pepper, salt, strays * (strays > _RARE)


def guess_noise(codes: Array) -> Noise:
    if min(codes.shape[1:]) < 5:
        return Noise()
    step, pixels = max(int(sqrt(codes.size / _SAMPLES)), 1), codes[0].size
    sample = sliding_window_view(codes, (5, 5), (1, 2))[:, ::step, ::step]
    windows = sample.reshape(len(codes), -1, 5, 5).astype(np.int64)
    specks = Noise(*(share * (share * pixels > _FEW) for share in _speck_shares(windows.reshape(-1, 5, 5))))
    if grain := _added_grain(windows, sqrt(pixels), specks):
        return specks._replace(grain=grain)
    if specks.strays and max(specks.strays, specks.pepper + specks.salt) < 0.02:
        # Unlike the dots of small print, rare noise has many values, and strikes wide calm areas too.
        cells = windows.reshape(-1, 25)
        if 2 * _stray_share(cells[:, 12], np.delete(cells, 12, axis=1), _FEW) <= _RARE:
            return specks._replace(strays=0.0)
    return specks


def tolerance_table(noise: Noise) -> Array:
    """By kind of value (lowest, between, highest) and by how many of the 24 cells around have that very value."""
    table = np.full((3, 25), float(ANY))
    if noise.strays:
        table[1] = 16 / sqrt(sqrt(noise.strays))
    for kind, share in ((0, noise.pepper), (2, noise.salt)):
        if share + noise.strays > _RARE:
            # More company than chance explains means that the scene itself is pure black or white here.
            company = np.maximum(np.arange(25) - 24 * share - 2 * sqrt(24 * share * (1 - share)) - 0.4, 0)
            table[kind] = company * company + 53 * max(1 - sqrt(sqrt(share / 0.15)), 0)
    return table.clip(0, ANY).astype(np.uint8)
