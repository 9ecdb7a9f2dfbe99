"""Test pictures for denoising, and the median filter to compare with."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

WORDS = ["cells", "learn", "reward", "penalty", "quick", "Grid 48", "Ring", "majority", "domain", "vote", "epoch"]
SIDE = 128


def picture(kind, seed, levels=2):
    rng = np.random.default_rng(seed)
    image = Image.new("L", (SIDE, SIDE))
    draw = ImageDraw.Draw(image)
    draw.fontmode = "1"

    def ink():
        return int(rng.integers(1, levels))

    if kind == "text":
        size = int(rng.integers(12, 30))
        for top in range(0, SIDE, size + 3):
            draw.text((2, top), " ".join(rng.choice(WORDS, 4)), ink(), ImageFont.load_default(size))
    elif kind == "lines":
        for _ in range(10):
            draw.line(rng.integers(0, SIDE, 4).tolist(), ink(), int(rng.integers(1, 4)))
    else:
        count, smallest, largest = (25, 3, 10) if kind == "blobs" else (4, 15, 35)
        for _ in range(count):
            center, reach = rng.integers(0, SIDE, 2), rng.integers(smallest, largest, 2)
            shape = draw.rectangle if kind == "shapes" and rng.random() < 0.5 else draw.ellipse
            shape([*(center - reach), *(center + reach)], ink())
    return np.asarray(image)


def corrupt(clean, noise, seed, levels=2):
    rng = np.random.default_rng(seed)
    return ((clean + (rng.random(clean.shape) < noise) * rng.integers(1, levels, clean.shape)) % levels).astype(
        np.uint8
    )


def median(noisy, times=1):
    for _ in range(times):
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(noisy, 1, "edge"), (3, 3))
        noisy = np.sort(windows.reshape(*noisy.shape, 9))[..., 4]
    return noisy
