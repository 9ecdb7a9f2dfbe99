"""Denoising: a cell is rewarded for the gray level that its neighbors and its own noisy pixel vote for."""

from collections.abc import Set
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.metrics import Metric, percent
from cla_tui.core.model import Resolution
from cla_tui.core.panels import Content, Key, Kind
from cla_tui.core.parameters import RATE, File, Whole, parameter
from cla_tui.core.types import Array, Files
from cla_tui.core.view import Panel
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.randomness import Purpose, shares, stream, substream
from cla_tui.kernels.simd import BYTE_LANES, Vector, load_bytes, pack, store, total, where
from cla_tui.learning.automata import Automata
from cla_tui.learning.epochs import Judge
from cla_tui.learning.problems.denoise.levels import GrayPicture, built_in, read_picture
from cla_tui.learning.grid import REWARDED, Grid, check_size
from cla_tui.learning.parameters import GridParameters, alpha_parameter, beta_parameter
from cla_tui.learning.topologies.lattice import Lattice, LatticeLinks, Offsets, neighbors_on
from cla_tui.learning.topologies.padded_layout import NOBODY, PaddedLayout
from cla_tui.learning.view import GridView, picture

if TYPE_CHECKING:
    from PIL.Image import Image

_FIRST_PROBABILITY = 0.9


@dataclass(frozen=True)
class DenoiseParameters(GridParameters):
    alpha: float = alpha_parameter(0.05)
    beta: float = beta_parameter(0.05)
    image: str = parameter("", File(), "Any image that Pillow opens. Without it, a built-in picture.")
    actions: int = parameter(2, Whole(2, 64), "How many gray levels there are.")
    weight: int = parameter(3, Whole(0, 8), "Votes for a cell's own noisy pixel. 1 suits large shapes.")
    noise: float = parameter(0.15, RATE, "The share of pixels to corrupt first. 0 for your own image.")


@inlined
def _votes(level: Vector, actions: Array, at: int, offsets: Offsets, pixel: Vector, weight: Vector) -> Vector:
    votes = neighbors_on(level, actions, at, offsets)
    return where(level == pixel, votes + weight, votes)


@inlined
def _wins_vote(cells: Automata, at: int, offsets: Offsets, pixel: Vector, weight: Vector) -> Vector:
    """Whether no level has more votes than the cell's own. With two levels, that is half of the votes."""
    own = load_bytes(cells.actions, at)
    votes = _votes(own, cells.actions, at, offsets, pixel, weight)
    nobody = own | NOBODY
    wins = votes + votes + neighbors_on(nobody, cells.actions, at, offsets) >= weight + len(offsets)
    if cells.action_count == 2 or pack(~wins & (own != NOBODY)) == 0:
        return wins
    wins = votes >= _votes(pixel, cells.actions, at, offsets, pixel, weight)
    for offset in offsets:
        rival = load_bytes(cells.actions, at + offset)
        wins &= (votes >= neighbors_on(rival, cells.actions, at, offsets)) | (rival == NOBODY)
    return wins


@inlined
def _reward(
    cells: Automata,
    links: LatticeLinks,
    pictures: tuple[Array, Array, Array],
    epoch: int,
    begin: int,
    end: int,
    tally: Array,
) -> bool:
    noisy, clean, weights = pictures
    rewarded = changed = wrong = 0
    for at in range(begin, end, BYTE_LANES):
        own, pixel = load_bytes(cells.actions, at), load_bytes(noisy, at)
        reward = _wins_vote(cells, at, links.offsets, pixel, load_bytes(weights, at)) & (own != NOBODY)
        store(cells.rewards, at, reward)
        rewarded += total(reward)
        changed += total(own != pixel)
        wrong += total(own != load_bytes(clean, at))
    tally[0] += rewarded
    tally[1] += changed
    tally[2] += wrong
    return False


def _corrupted(picture: GrayPicture, noise: float, seed: int) -> Array:
    """Each pixel takes another level with probability `noise`."""
    key, noisy, count = stream(seed, Purpose.NOISE), picture.levels.copy().reshape(-1), len(picture.grays)
    struck = np.flatnonzero(shares(substream(key, 0), noisy.size) < noise)
    noisy[struck] = (noisy[struck] + 1 + (shares(substream(key, 1), len(struck)) * (count - 1)).astype(int)) % count
    return noisy.reshape(picture.levels.shape)


def _weights(layout: PaddedLayout, noisy: Array, weight: int) -> Array:
    """A pixel in line with two like it is seldom noise, and needs more votes or thin strokes would wear away."""
    own, in_line = layout.grid(noisy), np.zeros((layout.height, layout.width), bool)
    for offset in layout.offsets(((1, 0), (0, 1), (1, 1), (1, -1))):
        in_line |= (layout.grid(noisy, offset) == own) & (layout.grid(noisy, -offset) == own)
    weights = layout.array(weight)
    layout.grid(weights)[:] += in_line * np.uint8(max(weight - 1, 0))
    return weights


class Denoise(Grid[DenoiseParameters]):
    name = "denoise"
    parameters = DenoiseParameters
    metrics = (
        REWARDED,
        Metric("changed", "The share of pixels that differ from the noisy picture."),
        Metric("wrong", "The share of pixels that differ from the picture before `noise`, if that is known."),
    )

    def __init__(self, params: DenoiseParameters, files: Files) -> None:
        super().__init__(params, files, Lattice(params.width, params.height), params.actions)
        if params.image:
            self.picture = read_picture(files["image"], params.image, params.actions)
        else:
            self.picture = built_in(params.width, params.height, params.actions)
        self.clean, self.noisy = self.layout.array(NOBODY), self.layout.array(NOBODY)
        self.layout.grid(self.clean)[:] = self.picture.levels
        self.layout.grid(self.noisy)[:] = _corrupted(self.picture, params.noise, params.seed)
        self.weights = _weights(self.layout, self.noisy, params.weight)
        self._clean_is_known = not params.image or params.noise > 0
        self._wrong_at_first = np.count_nonzero(self.clean != self.noisy) / self.picture.levels.size
        self.scheme.probabilities.lean_all(self.noisy, _FIRST_PROBABILITY)

    @classmethod
    def resolve(cls, params: DenoiseParameters, files: Files, given: Set[str]) -> Resolution:
        # With many levels, equal rates would take thousands of epochs to settle.
        defaults = {"beta": 0.05 if params.actions == 2 else 0.025}
        if not params.image:
            return Resolution(defaults)
        height, width = read_picture(files["image"], params.image, params.actions).levels.shape
        return Resolution(defaults | {"noise": 0.0}, fixed={"width": width, "height": height}, cause="image")

    @classmethod
    def check(cls, params: DenoiseParameters, files: Files) -> None:
        check_size(params.width, params.height, params.actions)

    def _advance(self, rows: Array) -> int:
        pictures = self.noisy, self.clean, self.weights
        rows[:] = self.run_epochs(Judge(_reward), pictures, len(rows), 3) / self.topology.size
        if not self._clean_is_known:
            rows[:, 2] = np.nan
        return len(rows)

    def action_names(self) -> tuple[str, ...]:
        return ("Dark", "Light") if self.action_count == 2 else super().action_names()

    def notes(self) -> list[str]:
        notes = [self.picture.note] if self.picture.note else []
        if self._clean_is_known and self.step:
            notes.append(
                f"Wrong pixels: {percent(self._wrong_at_first)} in the noisy picture, {percent(self.latest[2])} now."
            )
        return notes

    def answer(self) -> Array:
        return self.picture.grays.take(self.chosen(), mode="clip")

    def answer_image(self) -> "Image":
        from PIL import Image

        return Image.fromarray(self.answer())

    @classmethod
    def view(cls, params: DenoiseParameters, step: int) -> "type[DenoiseView]":
        return DenoiseView


class DenoiseView(GridView[Denoise, DenoiseParameters]):
    chart_title = "Pixels"
    whole_picture_matters = True

    @classmethod
    def panels(cls, params: DenoiseParameters) -> tuple[Panel, ...]:
        return (
            picture(params, "noisy", "Noisy picture", "What the cells were given."),
            picture(params, "cleaned", "Cleaned picture", "The level that each cell chose."),
            super().panels(params)[2],
        )

    @classmethod
    def charted(cls, params: DenoiseParameters) -> tuple[str, ...]:
        return ("changed",) if params.image and not params.noise else ("wrong", "changed")

    @classmethod
    def judging(cls, params: DenoiseParameters) -> str:
        return read_lesson(
            "cla_tui.learning", "denoise", params=params, sure=_FIRST_PROBABILITY, in_line=max(2 * params.weight - 1, 0)
        )

    @classmethod
    def criterion(cls, params: DenoiseParameters) -> str:
        return "Rewarded if its level wins the vote."

    @classmethod
    def resized(cls, params: DenoiseParameters, width: int, height: int) -> dict[str, int]:
        return {} if params.image else super().resized(params, min(width, height), min(width, height))

    def content(self, panel: str) -> Content | None:
        if panel == "score":
            return self.score()
        model = self.model
        grays = np.linspace(0, 255, model.action_count).round()  # at full contrast, which 16 colors need

        def levels(cells: Array) -> Array:
            return grays.take(
                model.shown_actions(cells) if panel == "cleaned" and model.step else model.noisy[cells], mode="clip"
            )

        return self.layer(Kind.GRAY, levels, (Key((0,), "dark"), Key((255,), "light")))

    def reason(self, cell: int, before: Denoise) -> str:
        model = self.model
        votes = np.bincount(model.actions[model.neighbors(cell)], minlength=model.action_count)
        votes[model.noisy[cell]] += model.weights[cell]
        return (
            f"Pixel {model.action_names()[model.noisy[cell]]}, so {votes[model.actions[cell]]} of {votes.sum()} votes"
        )
