"""Between a photo's own values and the flat arrays of codes that its cells work on."""

from collections.abc import Iterator

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.simd import LANES, aligned_zeros
from cla_tui.learning.formats.pixels import color_planes
from cla_tui.learning.formats.tones import value_range
from cla_tui.learning.problems.denoise.noise import TOP

_BLOCK = 64  # rows converted at a time, to keep temporary arrays small


class Planes:
    def __init__(self, values: Array) -> None:
        self.values = values
        self.channels, self.height, self.width = color_planes(values).shape
        self.low, self.high = value_range(color_planes(values))
        self.code = (self.high - self.low or 1) / TOP  # what one is worth
        self.step = self.code if values.dtype.kind == "f" else max(self.code, 1)  # the least change that can show
        self.stride = self.width + -self.width % LANES + LANES

    def zeros(self, dtype: type) -> Array:
        return aligned_zeros((self.channels * self.height * self.stride + LANES,), dtype)

    def grid(self, flat: Array) -> Array:
        """A view as channels x height x width."""
        return flat[LANES:].reshape(self.channels, self.height, -1)[:, :, : self.width]

    def _blocks(self) -> Iterator[tuple[int, slice]]:
        return (
            (channel, slice(y, y + _BLOCK)) for y in range(0, self.height, _BLOCK) for channel in range(self.channels)
        )

    def _counted(self, values: Array, unit: float, lowest: int, highest: int, dtype: type) -> Array:
        flat, planes = self.zeros(dtype), color_planes(values)
        for block in self._blocks():
            exact = (planes[block].astype(np.float64) - self.low) / unit
            self.grid(flat)[block] = np.fmin(np.fmax(np.rint(exact), lowest), highest)  # unlike clip, drops NaN
        return flat

    def codes(self) -> Array:
        return self._counted(self.values, self.code, 0, TOP, np.uint16)

    def steps(self, other: Array) -> Array:
        """Another picture, which may reach beyond this one's range."""
        return self._counted(other, self.step, -TOP, 2 * TOP, np.int32)

    def decoded(self, codes: Array) -> Array:
        values = codes * self.code + self.low
        return (values if self.values.dtype.kind == "f" else np.rint(values)).astype(self.values.dtype)

    def replaced(self, codes: Array, chosen: Array) -> Array:
        """The photo with the chosen cells at these codes. All else stays exactly as it was."""
        result = self.values.copy()
        for block in self._blocks():
            where = self.grid(chosen)[block] != 0
            np.copyto(color_planes(result)[block], self.decoded(self.grid(codes)[block]), where=where)
        return result
