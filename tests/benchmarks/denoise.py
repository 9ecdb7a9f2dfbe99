"""How well pictures are cleaned."""

import numpy as np
from PIL import Image

import cla_tui
from tests.benchmarks.pictures import corrupt, median, picture
from tests.benchmarks.timing import row, table

FIRST_PICTURE = 1000  # the judge was tuned on lower seeds


def _wrong_pixels(kind, seed, noise, levels, **params):
    """Ours, a median filter's, and that filter's after 20 passes."""
    clean = picture(kind, seed, levels)
    noisy, grays = corrupt(clean, noise, seed, levels), np.linspace(0, 255, levels).round().astype(np.uint8)
    Image.fromarray(grays[noisy]).save("noisy.png")
    run = cla_tui.load("denoise", image="noisy.png", actions=levels, seed=seed, **params)
    run.step(run.params["steps"])
    return [
        (result != clean).sum() for result in (np.searchsorted(grays, run.answer), median(noisy), median(noisy, 20))
    ]


def denoise():
    table("Levels", "Noise", "Mix", "Its worst picture", "Shapes, `weight = 1`", "The same, beside 20 passes")
    seeds = range(FIRST_PICTURE, FIRST_PICTURE + 20)
    for levels in (2, 4, 8):
        for noise in (0.1, 0.2, 0.3):
            mix = np.array(
                [_wrong_pixels(kind, s, noise, levels) for kind in ("text", "lines", "blobs") for s in seeds[:10]]
            )
            shapes = np.sum([_wrong_pixels("shapes", seed, noise, levels, weight=1) for seed in seeds], axis=0)
            ratios = mix[:, 0].sum() / mix[:, 1].sum(), max(mix[:, 0] / mix[:, 1]), *(shapes[0] / shapes[1:])
            row(levels, f"{noise:.0%}", *(f"{ratio:.2f}x" for ratio in ratios))


BENCHMARKS = {"denoise": denoise}
