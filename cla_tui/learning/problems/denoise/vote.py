"""Voting: a cell is rewarded for the level that its neighbors and its own noisy pixel vote for."""

from collections.abc import Set
from typing import TYPE_CHECKING, Any

import numpy as np

from cla_tui.core.metrics import Metric, percent
from cla_tui.core.model import Model, Resolution
from cla_tui.core.types import Array, Files
from cla_tui.core.view import View
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.randomness import Purpose, shares, stream, substream
from cla_tui.kernels.simd import BYTE_LANES, Vector, load_bytes, pack, store, total, where
from cla_tui.learning.automata import Automata
from cla_tui.learning.epochs import Judge
from cla_tui.learning.formats.pixels import Pixels, read_pixels
from cla_tui.learning.grid import REWARDED, Grid, check_size
from cla_tui.learning.problems.denoise.drawings import built_in
from cla_tui.learning.problems.denoise.levels import Levels, image_levels, nearest_levels
from cla_tui.learning.problems.denoise.parameters import KEEP_OR_TAKE, DenoiseParameters, check_clean, resolution
from cla_tui.learning.problems.denoise.photo import Photo
from cla_tui.learning.topologies.lattice import Lattice, LatticeLinks, Offsets, neighbors_on
from cla_tui.learning.topologies.padded_layout import NOBODY, PaddedLayout

if TYPE_CHECKING:
    from PIL.Image import Image

FIRST_PROBABILITY = 0.9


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


def _corrupted(picture: Levels, noise: float, seed: int) -> Array:
    """Each pixel takes another level with probability `noise`."""
    key, noisy, count = stream(seed, Purpose.NOISE), picture.levels.copy().reshape(-1), len(picture.palette)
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
        Metric("wrong", "The share of pixels that differ from the clean picture, if that is known."),
    )

    def __init__(self, params: DenoiseParameters, files: Files) -> None:
        super().__init__(params, files, Lattice(params.width, params.height), params.actions)
        in_gray_bytes, self._profile = params.colors == "gray", None
        if params.image:
            pixels = read_pixels(files["image"], params.image)
            self.picture = image_levels(pixels, params.actions, in_gray_bytes)
            self._profile = None if self.picture.notes else pixels.profile
        else:
            self.picture = built_in(params.picture, params.width, params.height, params.actions)
        clean = self.picture.levels
        if params.clean:
            values = read_pixels(files["clean"], params.clean).values
            clean = nearest_levels(values, self.picture.palette, in_gray_bytes)
        self.clean, self.noisy = self.layout.array(NOBODY), self.layout.array(NOBODY)
        self.layout.grid(self.clean)[:] = clean
        self.layout.grid(self.noisy)[:] = _corrupted(self.picture, params.noise, params.seed)
        self.weights = _weights(self.layout, self.noisy, params.weight)
        self._wrong_at_first = np.count_nonzero(self.clean != self.noisy) / clean.size
        self.scheme.probabilities.lean_all(self.noisy, FIRST_PROBABILITY)

    @classmethod
    def resolve(cls, params: DenoiseParameters, files: Files, given: Set[str]) -> Resolution:
        return resolution(params, files, given)

    @classmethod
    def variant(cls, params: DenoiseParameters) -> type[Model[Any]]:
        return Photo if params.method == KEEP_OR_TAKE else cls

    @classmethod
    def check(cls, params: DenoiseParameters, files: Files) -> None:
        check_size(params.width, params.height, params.actions)
        check_clean(params, files)

    def _advance(self, rows: Array) -> int:
        pictures = self.noisy, self.clean, self.weights
        rows[:] = self.run_epochs(Judge(_reward, is_local=True), pictures, len(rows), 3) / self.topology.size
        if not self.params.knows_clean:
            rows[:, 2] = np.nan
        return len(rows)

    def action_names(self) -> tuple[str, ...]:
        return ("Dark", "Light") if self.action_count == 2 else super().action_names()

    def notes(self) -> list[str]:
        notes = list(self.picture.notes)
        if self.params.knows_clean and self.step:
            notes.append(f"Wrong pixels: {percent(self._wrong_at_first)} at first, {percent(self.latest[2])} now.")
        return notes

    def answer(self) -> Array:
        return self.picture.palette.take(self.chosen(), axis=0, mode="clip")

    def answer_image(self) -> "Image | Array":
        return Pixels(self.answer(), profile=self._profile).image()

    @classmethod
    def view(cls, params: DenoiseParameters, step: int) -> type[View[Any, Any]]:
        from cla_tui.learning.problems.denoise.views import VoteView

        return VoteView
