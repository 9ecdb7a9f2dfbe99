"""How denoising is shown."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.panels import CONFIDENCES, Bars, Content, Key, Kind, Layer, Legend
from cla_tui.core.types import Array
from cla_tui.core.view import Inspection, Panel, Reference, View
from cla_tui.learning.formats.pixels import color_planes
from cla_tui.learning.formats.tones import as_bytes, has_opacity, value_range
from cla_tui.learning.problems.denoise.keep_or_take import CERTAIN, FITS, GRAINY, SPECK
from cla_tui.learning.problems.denoise.levels import spaced_grays
from cla_tui.learning.problems.denoise.parameters import DenoiseParameters
from cla_tui.learning.problems.denoise.photo import ACTIONS, Photo
from cla_tui.learning.problems.denoise.vote import FIRST_PROBABILITY, Denoise
from cla_tui.learning.schemes.linear import Linear
from cla_tui.learning.schemes.scheme import moved
from cla_tui.learning.view import GridView, picture, two_action_ramp

_VERDICTS = {FITS: "Fits its neighbors", SPECK: "Stands out", GRAINY: "More grain than detail"}


def _codes(values: Array, within: tuple[float, float], opaque: float) -> Array:
    """Some pixels as the codes of gray or of color, on white paper."""
    planes = as_bytes(color_planes(values), within).astype(np.int32)
    if has_opacity(values):
        planes = 255 - ((255 - planes) * np.nan_to_num(values[..., -1] / (opaque or 1)).clip(0, 1)).astype(np.int32)
    return planes[0] if len(planes) == 1 else planes[0] << 16 | planes[1] << 8 | planes[2]


def _opaque(values: Array) -> float:
    return 255 if values.dtype == np.uint8 or not has_opacity(values) else value_range(values[..., -1])[1]


def _pictures(params: DenoiseParameters, caption: str) -> tuple[Panel, Panel]:
    noisy = picture(params, "noisy", "Noisy picture", "What the cells were given.")
    return noisy, picture(params, "cleaned", "Cleaned picture", caption)


def _square(params: DenoiseParameters, width: int, height: int) -> dict[str, int]:
    return {} if params.image else dict.fromkeys(("width", "height"), min(width, height))


class VoteView(GridView[Denoise, DenoiseParameters]):
    chart_title = "Pixels"
    whole_picture_matters = True

    @classmethod
    def panels(cls, params: DenoiseParameters) -> tuple[Panel, ...]:
        return *_pictures(params, "The level that each cell chose."), super().panels(params)[2]

    @classmethod
    def charted(cls, params: DenoiseParameters) -> tuple[str, ...]:
        return ("wrong", "changed") if params.knows_clean else ("changed",)

    @classmethod
    def judging(cls, params: DenoiseParameters) -> str:
        in_line = max(2 * params.weight - 1, 0)
        return read_lesson("cla_tui.learning", "denoise", params=params, sure=FIRST_PROBABILITY, in_line=in_line)

    @classmethod
    def criterion(cls, params: DenoiseParameters) -> str:
        return "Rewarded if its level wins the vote."

    @classmethod
    def resized(cls, params: DenoiseParameters, width: int, height: int) -> dict[str, int]:
        return _square(params, width, height)

    def _shades(self) -> tuple[Kind, Array, Legend]:
        """A code for each level. Grays are at full contrast, which 16 colors need."""
        palette = self.model.picture.palette[None]
        planes = color_planes(palette)
        if (planes == planes[0]).all() or len(planes) == 1:
            return Kind.GRAY, spaced_grays(palette.shape[1]), (Key((0,), "dark"), Key((255,), "light"))
        codes = _codes(palette, value_range(planes), _opaque(palette))[0]
        return Kind.COLOR, codes, (Key(tuple(codes.tolist()), f"{len(codes)} colors"),)

    def content(self, panel: str) -> Content | None:
        if panel == "score":
            return self.score()
        model, (kind, shades, legend) = self.model, self._shades()
        levels = model.shown_actions if panel == "cleaned" and model.step else model.noisy.take
        return self.layer(kind, lambda cells: shades.take(levels(cells), mode="clip"), legend)

    def surroundings(self, cell: int) -> Layer | None:
        around, (kind, shades, _) = super().surroundings(cell), self._shades()
        assert around
        levels = around.read(np.arange(3), np.arange(3))
        return Layer.of(kind, np.where(levels < 0, levels, shades.take(levels, mode="clip")))

    def reason(self, cell: int, before: Denoise) -> str:
        model = self.model
        votes = model.neighbor_counts(cell)
        votes[model.noisy[cell]] += model.weights[cell]
        return (
            f"Pixel {model.action_names()[model.noisy[cell]]}, so {votes[model.actions[cell]]} of {votes.sum()} votes"
        )


class PhotoView(View[Photo, DenoiseParameters]):
    chart_title = "Pixels"
    phases = GridView.phases
    stops_at_steps = True
    whole_picture_matters = True
    brush_size = GridView.brush_size

    @classmethod
    def panels(cls, params: DenoiseParameters) -> tuple[Panel, ...]:
        probabilities = picture(params, "probabilities", "Keep or take", "Which pixels the cells distrust.", 2)
        return *_pictures(params, "What each cell shows now."), probabilities

    @classmethod
    def charted(cls, params: DenoiseParameters) -> tuple[str, ...]:
        return ("psnr", "changed") if params.knows_clean else ("changed", "rewarded")

    @classmethod
    def lesson(cls, params: DenoiseParameters) -> str:
        return f"{read_lesson('cla_tui.learning', 'photo')}\n{Linear.lesson(params)}"

    @classmethod
    def size_label(cls, params: DenoiseParameters) -> str:
        return GridView.size_label(params)

    @classmethod
    def method_label(cls, params: DenoiseParameters) -> str:
        return Linear.label(params)

    @classmethod
    def resized(cls, params: DenoiseParameters, width: int, height: int) -> dict[str, int]:
        return _square(params, width, height)

    def references(self) -> list[Reference]:
        return [Reference("noisy", self.model.noisy_psnr)] if self.model.params.knows_clean else []

    def _window(self, flat: Array, rows: Array, columns: Array) -> Array:
        return self.model.planes.grid(flat)[:, rows[:, None], columns]

    def _picture(self, is_cleaned: bool) -> Layer:
        planes = self.model.planes

        def read(rows: Array, columns: Array) -> Array:
            values = planes.values[rows[:, None], columns]
            if is_cleaned:
                color_planes(values)[:] = planes.decoded(self._window(self.model.shown, rows, columns))
            return _codes(values, (planes.low, planes.high), self._opaque)

        return Layer(Kind.COLOR if planes.channels > 1 else Kind.GRAY, planes.height, planes.width, read)

    @cached_property
    def _opaque(self) -> float:
        return _opaque(self.model.planes.values)

    def content(self, panel: str) -> Content | None:
        if panel != "probabilities":
            return self._picture(panel == "cleaned")

        def read(rows: Array, columns: Array) -> Array:
            taking = self._window(self.model.cells.probabilities, rows, columns).max(axis=0).clip(max=CERTAIN) / CERTAIN
            return (taking > 0.5) * CONFIDENCES + np.rint(abs(2 * taking - 1) * (CONFIDENCES - 1)).astype(np.int32)

        ramp = two_action_ramp(*ACTIONS)
        return Layer(Kind.PROBABILITIES, self.model.planes.height, self.model.planes.width, read, (ramp,))

    def _cell(self, x: int, y: int) -> tuple[int, int, int]:
        """Of a pixel's channels, the likeliest to take."""
        return int(self.model.planes.grid(self.model.cells.probabilities)[:, y, x].argmax()), y, x

    def chances(self, x: int, y: int) -> Bars:
        taking = int(self.model.planes.grid(self.model.cells.probabilities)[self._cell(x, y)]) / CERTAIN
        return Bars(ACTIONS, (1 - taking, taking))

    def inspect(self, x: int, y: int, before: Callable[[], Photo]) -> Inspection:
        model, planes, cell = self.model, self.model.planes, self._cell(x, y)
        title = f"Cell {x},{y}" + (f" ({('red', 'green', 'blue')[cell[0]]})" if planes.channels > 1 else "")
        cleaned = self._picture(is_cleaned=True)
        rows, columns = (
            np.arange(at - 1, at + 2).clip(0, side - 1) for at, side in ((y, planes.height), (x, planes.width))
        )
        around = Layer.of(cleaned.kind, cleaned.read(rows, columns))
        if not model.step:
            return Inspection(title, ("It has not chosen yet.",), around)
        action, verdict = int(planes.grid(model.cells.actions)[cell] > 0), int(planes.grid(model.cells.verdicts)[cell])
        earlier, is_right = before(), action == (verdict != FITS)
        taking = int(planes.grid(earlier.cells.probabilities)[cell]) / CERTAIN
        rate, right = earlier.params.alpha if is_right else earlier.params.beta, int(verdict != FITS)
        own, shown = color_planes(planes.values)[cell], planes.decoded(planes.grid(model.shown)[cell])
        lines = (
            f"Its value is {own:.5g}, and it shows {shown if action else own:.5g}",
            f"{_VERDICTS.get(verdict, _VERDICTS[SPECK])}, so {ACTIONS[right]}: {'reward' if is_right else 'penalty'}",
            *(moved(ACTIONS[a], (1 - taking, taking)[a], rate, a == right, "1") for a in (action, 1 - action)),
        )
        return Inspection(f"{title} chose {ACTIONS[action]}", lines, around)
