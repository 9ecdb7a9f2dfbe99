"""What can be set for denoising, and what follows from the picture."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Any

from cla_tui.core.errors import InputError, plain
from cla_tui.core.model import Resolution
from cla_tui.core.parameters import RATE, Choice, Whole, parameter
from cla_tui.core.types import Array, Files
from cla_tui.learning.formats.pixels import ImageFile, color_planes, read_pixels
from cla_tui.learning.parameters import GridParameters, alpha_parameter, beta_parameter
from cla_tui.learning.problems.denoise.drawings import HOUSE_COLORS
from cla_tui.learning.problems.denoise.levels import own_levels

FEW_LEVELS = 8
KEEP_OR_TAKE = "keep-or-take"
_PHOTO_DEFAULTS = {"alpha": 0.4, "beta": 0.4, "steps": 30, "speed": 5}  # wrong choices have died out by epoch 20


@dataclass(frozen=True)
class DenoiseParameters(GridParameters):
    alpha: float = alpha_parameter(0.05)
    beta: float = beta_parameter(0.05)
    image: str = parameter("", ImageFile(), "Any image that Pillow opens. Without it, a built-in picture.")
    clean: str = parameter("", ImageFile(), "The image without noise, to measure the error by.")
    picture: str = parameter("face", Choice("face", "house"), "Which built-in picture.")
    method: str = parameter("vote", Choice("vote", KEEP_OR_TAKE), "An image of over 8 levels gets keep-or-take.")
    colors: str = parameter("gray", Choice("own", "gray"), "An image keeps its own, unless you ask for 8-bit gray.")
    actions: int = parameter(2, Whole(2, 64), "How many levels vote. An image with more is reduced to grays.")
    weight: int = parameter(3, Whole(0, 8), "Votes for a cell's own noisy pixel. 1 suits large shapes.")
    noise: float = parameter(0.15, RATE, "The share of pixels to corrupt first. 0 for your own image.")

    @property
    def knows_clean(self) -> bool:
        return bool(self.clean or self.noise or not self.image)


def _image_defaults(params: DenoiseParameters, files: Files, given: Set[str]) -> dict[str, Any]:
    pixels = read_pixels(files["image"], params.image)
    if "colors" in given and params.colors == "gray":
        return {"noise": 0.0}
    pixels.check_single(params.image)
    defaults: dict[str, Any] = {"noise": 0.0, "colors": "own"}
    if few := own_levels(pixels, FEW_LEVELS):
        return defaults | {"actions": max(len(few.palette), 2)}
    return defaults if {"actions", "weight"} & given else defaults | {"method": KEEP_OR_TAKE}


def resolution(params: DenoiseParameters, files: Files, given: Set[str]) -> Resolution:
    defaults: dict[str, Any] = {}
    size, unused, causes = {}, ["colors"], []
    if params.image:
        height, width = read_pixels(files["image"], params.image).values.shape[:2]
        size, unused, causes = {"width": width, "height": height}, ["picture"], ["image"]
        defaults = _image_defaults(params, files, given)
    elif params.picture == "house":
        defaults = {"actions": len(HOUSE_COLORS), "weight": 1, "noise": 0.1, "alpha": 0.2, "beta": 0.05}
    chosen = vars(params) | {key: value for key, value in defaults.items() if key not in given}
    if chosen["method"] == KEEP_OR_TAKE:
        defaults, unused = defaults | _PHOTO_DEFAULTS, [*unused, "colors", "actions", "weight"]
        causes.append(f"method = {KEEP_OR_TAKE}")
    elif chosen["actions"] > 2:
        defaults.setdefault("beta", 0.025)  # with many levels, equal rates would take thousands of epochs to settle
    return Resolution(defaults, size, tuple(unused), " with ".join(causes or ["no image"]))


def _described(values: Array) -> str:
    kind = "color" if len(color_planes(values)) == 3 else "gray"
    return f"{values.shape[1]}x{len(values)} {kind} of type {'float' if values.dtype.kind == 'f' else values.dtype}"


def check_clean(params: DenoiseParameters, files: Files) -> None:
    if not params.clean:
        return
    if not params.image:
        raise InputError(f"clean = {plain(params.clean)} needs an image to compare with.")
    noisy, clean = (_described(read_pixels(files[key], getattr(params, key)).values) for key in ("image", "clean"))
    if noisy != clean:
        raise InputError(f"{plain(params.clean)} is {clean}, but {plain(params.image)} is {noisy}. They must match.")
