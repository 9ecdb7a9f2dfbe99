"""Photos: a cell is rewarded for keeping a value that fits among its neighbors, and for replacing one that does not."""

import math
from functools import cached_property, partial
from itertools import chain, pairwise, repeat
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from cla_tui.core.errors import InputError, quoted
from cla_tui.core.metrics import Metric, percent
from cla_tui.core.model import Model, State
from cla_tui.core.parallel import in_order
from cla_tui.core.types import Array, Files
from cla_tui.core.view import View
from cla_tui.kernels.randomness import Purpose, shares, stream, substream
from cla_tui.learning.formats.pixels import Pixels, color_planes, read_pixels
from cla_tui.learning.formats.tones import value_range
from cla_tui.learning.grid import REWARDED, check_begun, check_inside, check_size
from cla_tui.learning.problems.denoise import keep_or_take
from cla_tui.learning.problems.denoise.drawings import built_in
from cla_tui.learning.problems.denoise.keep_or_take import CERTAIN, FITS, Cells
from cla_tui.learning.problems.denoise.noise import guess_noise, tolerance_table
from cla_tui.learning.problems.denoise.parameters import DenoiseParameters, check_clean
from cla_tui.learning.problems.denoise.planes import Planes

if TYPE_CHECKING:
    from PIL.Image import Image

ACTIONS = ("keep", "take")
_FIRST_PROBABILITY = 0.4  # early takes break up clumps of noise, whose cells would vouch for each other
_BAND_CELLS = 1 << 19  # enough work to be worth a thread
_BEST_PSNR = 100.0  # stands for no error at all


def _full_range(values: Array) -> tuple[float, float]:
    return (0, 255) if values.dtype == np.uint8 else value_range(color_planes(values))


def _corrupted(values: Array, noise: float, seed: int) -> Array:
    """Each pixel takes a random color with probability `noise`."""
    key, noisy, (low, high) = stream(seed, Purpose.NOISE), values.copy(), _full_range(values)
    struck = shares(substream(key, 0), len(values) * values.shape[1]).reshape(values.shape[:2]) < noise
    for number, plane in enumerate(color_planes(noisy), 1):
        plane[struck] = low + (high - low) * shares(substream(key, number), int(struck.sum()))
    return noisy


class Photo(Model[DenoiseParameters]):
    name = "denoise"
    step_name = "Epoch"
    parameters = DenoiseParameters
    metrics = (
        REWARDED,
        Metric("changed", "The share of values that differ from the noisy picture."),
        Metric("psnr", "The peak signal-to-noise ratio in dB, if the clean picture is known.", is_share=False),
    )

    def __init__(self, params: DenoiseParameters, files: Files) -> None:
        super().__init__(params, files)
        if params.image:
            self._given = read_pixels(files["image"], params.image)
        else:
            drawing = built_in(params.picture, params.width, params.height, params.actions)
            self._given = Pixels(drawing.palette[drawing.levels])
        values = self._given.values
        clean = read_pixels(files["clean"], params.clean).values if params.clean else values
        self.planes = planes = Planes(_corrupted(values, params.noise, params.seed) if params.noise else values)
        codes = planes.codes()
        self.noise = guess_noise(planes.grid(codes))
        self.cells = Cells(
            noisy=codes,
            tolerances=planes.zeros(np.uint8),
            probabilities=planes.zeros(np.uint16),
            actions=planes.zeros(np.uint8),
            verdicts=planes.zeros(np.uint8),
            clean=planes.steps(clean) if params.knows_clean else np.zeros(0, np.int32),
            width=planes.width,
            height=planes.height,
            stride=planes.stride,
            grain=self.noise.grain,
            # Following a line's curve restores more detail, but amplifies any noise that the neighbors still show.
            bend=0.0 if self.noise.grain or self.noise.strays else 0.125,
            steps_per_code=planes.code / planes.step,
        )
        keep_or_take.prepare(self.cells, tolerance_table(self.noise), planes.channels * planes.height)
        self.cells.probabilities.fill(int(_FIRST_PROBABILITY * CERTAIN))
        self.shown, self._spare = planes.zeros(np.uint16), planes.zeros(np.uint16)
        self.shown[:] = codes
        low, high = _full_range(clean)
        self._peak, self._key = (high - low or 1) / planes.step, stream(params.seed, Purpose.ACTIONS)

    @classmethod
    def check(cls, params: DenoiseParameters, files: Files) -> None:
        check_size(params.width, params.height, len(ACTIONS))
        check_clean(params, files)

    def state(self) -> State:
        cells = self.cells
        arrays = {"probabilities": cells.probabilities, "actions": cells.actions, "verdicts": cells.verdicts}
        return super().state() | arrays | {"shown": self.shown}

    def _advance(self, rows: Array) -> int:
        lines = self.planes.channels * self.planes.height
        size, rates = lines * self.planes.width, (float(self.params.alpha), float(self.params.beta))
        count = max(size // _BAND_CELLS, 1)
        bands = list(pairwise(lines * band // count for band in range(count + 1)))
        for epoch, row in enumerate(rows, self.step + 1):
            work = partial(keep_or_take.epoch, self.cells, self.shown, self._spare, substream(self._key, epoch), *rates)
            rewarded, changed, error = map(sum, zip(*in_order(work, bands, min(self.jobs, count)), strict=True))
            row[:] = rewarded / size, changed / size, self._psnr(error / size) if self.params.knows_clean else np.nan
            self.shown, self._spare = self._spare, self.shown
        return len(rows)

    def _psnr(self, mean_square: float) -> float:
        return min(10 * math.log10(self._peak**2 / mean_square), _BEST_PSNR) if mean_square else _BEST_PSNR

    @cached_property
    def noisy_psnr(self) -> float:
        noisy, clean = (chain(*self.planes.grid(flat)) for flat in (self.cells.noisy, self.cells.clean))
        errors = list(map(keep_or_take.squared_error, noisy, clean, repeat(self.cells.steps_per_code)))
        return self._psnr(sum(errors) / len(errors) / self.planes.width)

    def observe(self, name: Literal["actions", "probabilities", "rewards"]) -> Array:
        """A photo in color has an axis for the channels after the width."""

        def shaped(flat: Array) -> Array:
            cells = self.planes.grid(flat).transpose(1, 2, 0)
            return cells if self.planes.channels > 1 else cells[..., 0]

        if name == "probabilities":
            taking = shaped(self.cells.probabilities) / CERTAIN
            return np.stack([1 - taking, taking], axis=-1)
        check_begun(self.step)
        actions = shaped(self.cells.actions).astype(np.int16)
        return actions if name == "actions" else (actions == (shaped(self.cells.verdicts) != FITS)).astype(float)

    def brushes(self) -> tuple[str, ...]:
        return ACTIONS

    def paint(self, x: int, y: int, size: int, brush: str) -> None:
        if brush.lower() not in ACTIONS:
            raise InputError(f"Cannot paint {quoted(brush)}: use keep or take.")
        check_inside(x, y, self.planes.width, self.planes.height, "picture")
        rows, columns = (slice(max(middle - size // 2, 0), middle + size // 2 + 1) for middle in (y, x))
        self.planes.grid(self.cells.probabilities)[:, rows, columns] = ACTIONS.index(brush.lower()) * CERTAIN

    def notes(self) -> list[str]:
        noise, found = self.noise, []
        if noise.has_specks:
            found.append(f"specks in {percent(noise.pepper + noise.salt + noise.strays)} of values")
        if noise.grain:
            found.append(f"grain with a standard deviation of {noise.grain * self.planes.code:.3g}")
        notes = [
            f"Noise found: {', and '.join(found)}." if found else "No noise was found, so the cells learn to keep."
        ]
        if self.params.knows_clean and self.step:
            notes.append(f"PSNR: {self.noisy_psnr:.1f} dB at first, {self.latest[2]:.1f} dB now.")
        return notes

    def answer(self) -> Array:
        check_begun(self.step)
        return self.planes.replaced(self.shown, self.cells.actions)

    def answer_image(self) -> "Image | Array":
        return Pixels(self.answer(), profile=self._given.profile).image()

    @classmethod
    def view(cls, params: DenoiseParameters, step: int) -> type[View[Any, Any]]:
        from cla_tui.learning.problems.denoise.views import PhotoView

        return PhotoView
