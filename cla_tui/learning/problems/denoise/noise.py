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
_SAMPLES = 100_000


class Noise(NamedTuple):
    pepper: float = 0.0  # the share of cells forced to the lowest value
    salt: float = 0.0  # to the highest
    strays: float = 0.0  # to any value
    grain: float = 0.0  # the standard deviation of what was added to all, in codes

    @property
    def has_specks(self) -> bool:
        return max(self.pepper, self.salt) + self.strays > _RARE


def _pepper_share(own: Array, ring: Array) -> float:
    """Windows are picked by their rings alone, so their centers are a fair sample of the noise."""
    far_from_black = ring[:, 0] > 3 * (ring[:, 3] - ring[:, 0])
    if far_from_black.any():
        far_from_black &= ring[:, 0] >= np.median(ring[far_from_black, 0])
    return int((own[far_from_black] == 0).sum()) / (int(far_from_black.sum()) + 20)  # a few windows prove little


def _stray_share(own: Array, ring: Array) -> float:
    """Centers far outside their ring, over how many there would be if every center were random."""
    margin = np.maximum(3 * (ring[:, -1] - ring[:, 0]), TOP // 5)
    low, high = np.maximum(ring[:, 0] - margin, 0), np.minimum(ring[:, -1] + margin, TOP)
    found = (own > 0) & (own < low) | (own > high) & (own < TOP)
    return int(found.sum()) / (int((low + TOP - high).sum()) / TOP + 20)


def _grain(windows: Array) -> float:
    """Grain is as strong at a coarse scale as at the finest. Texture is stronger, and is discounted for that."""
    windows = windows[((windows > 0) & (windows < TOP)).all(axis=(1, 2))]
    if len(windows) < 50:
        return 0.0
    fine, coarse = (
        float(np.median(abs(windows @ taps @ taps))) / int(taps @ taps) / 0.6745  # the median size of a unit normal
        for taps in np.array([(1, -4, 6, -4, 1), (0, 1, 0, -1, 0)])
    )
    return sqrt(max(fine * fine - max(coarse * coarse - fine * fine, 0) / 2, 0))


def guess_noise(codes: Array) -> Noise:
    if min(codes.shape[1:]) < 5:
        return Noise()
    step = max(int(sqrt(codes.size / _SAMPLES)), 1)
    windows = sliding_window_view(codes, (5, 5), (1, 2))[:, ::step, ::step].reshape(-1, 5, 5).astype(np.int64)
    own, ring = windows[:, 2, 2], np.sort(np.delete(windows[:, 1:4, 1:4].reshape(-1, 9), 4, axis=1))
    pepper, salt = _pepper_share(own, ring), _pepper_share(TOP - own, TOP - ring[:, ::-1])
    # A ring made wholly of salt would make a sound center look stray.
    fair = (ring[:, 0] > 0) & (ring[:, -1] < TOP) | (pepper + salt < 0.05)
    strays, grain = _stray_share(own[fair], ring[fair]), _grain(windows)
    # Every photo has a little grain of its own, and strays look like more.
    is_grainy = grain > 4.5 * LEVEL + 1.5 * TOP * strays
    return Noise(pepper, salt, strays if strays > _RARE else 0.0, grain if is_grainy else 0.0)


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
