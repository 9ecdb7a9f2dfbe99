"""How well and how fast photos are cleaned. They are those that scikit-image ships."""

import subprocess
import sys
from importlib.resources import files

import numpy as np
from PIL import Image
from scipy.ndimage import median_filter

import cla_tui
from tests.benchmarks.timing import best_seconds, row, table

# The constants were tuned on camera, astronaut, coffee, grass, page, moon, coins, hubble_deep_field and cell,
# and on seven photos that other libraries ship.
HELD_OUT = {
    "gray": ("brick.png", "gravel.png", "text.png", "clock_motion.png", "microaneurysms.png"),
    "color": ("chelsea.png", "rocket.jpg", "ihc.png", "motorcycle_left.png", "retina.jpg"),
}
NOISES = {
    "Salt and pepper, {}%": ("salt", (10, 30, 50)),
    "Random values, {}%": ("random", (10, 30)),
    "Gaussian, σ {}": ("gauss", (20,)),
}


def read(name, most=800):
    photo = np.asarray(Image.open(files("skimage") / "data" / name))
    top, left = (max(side - most, 0) // 2 for side in photo.shape[:2])
    return photo[top : top + most, left : left + most]


def crop(photo, side, rng):
    top, left = (rng.integers(length - side + 1) for length in photo.shape[:2])
    return photo[top : top + side, left : left + side]


def spoil(photo, kind, level, seed=0):
    rng = np.random.default_rng([seed, level, photo.size])
    if kind == "gauss":
        return np.rint(photo + rng.normal(0, level, photo.shape)).clip(0, 255).astype(np.uint8)
    values = rng.integers(0, 2, photo.shape) * 255 if kind == "salt" else rng.integers(0, 256, photo.shape)
    return np.where(rng.random(photo.shape) < level / 100, values, photo).astype(np.uint8)


def psnr(result, clean, peak=255):
    return 10 * np.log10(peak**2 / max(np.mean((result.astype(float) - clean) ** 2), peak**2 * 1e-10))


def best_median(noisy, clean):
    return max(psnr(median_filter(noisy, size, axes=(0, 1)), clean) for size in (3, 5))


def cleaned(noisy):
    run = cla_tui.load("denoise", image=noisy, seed=1)
    run.step(run.params["steps"])
    return run.answer


def photos():
    table("Noise", "Gray", "Color", "Worst photo", "Least gain over the noisy photo")
    groups = [[read(name) for name in names] for names in HELD_OUT.values()]
    for label, (kind, levels) in NOISES.items():
        for level in levels:
            gains = np.empty((2, len(groups[0]), 2))
            for place in np.ndindex(gains.shape[:2]):
                noisy = spoil(clean := groups[place[0]][place[1]], kind, level)
                gains[place] = psnr(cleaned(noisy), clean) - np.array([best_median(noisy, clean), psnr(noisy, clean)])
            figures = *gains[..., 0].mean(axis=1), *gains.min(axis=(0, 1))
            row(label.format(level), *(f"{gain:+.1f}" for gain in figures))
    unchanged = [np.array_equal(cleaned(clean), clean) for group in groups for clean in group]
    print(f"\nClean photos that come back unchanged: {sum(unchanged)} of {len(unchanged)}.")
    rng = np.random.default_rng(0)
    for side in (32, 64, 100):
        crops = [crop(clean, side, rng) for group in groups for clean in group for _ in range(30)]
        harmed = sum(psnr(cleaned(clean), clean) < 40 for clean in crops)
        print(f"Clean {side}x{side} crops that fall under 40 dB: {harmed} of {len(crops)}.")


def large_photo():
    table("12 megapixels in color", "From the command to the written file")
    photo = np.asarray(Image.fromarray(read("motorcycle_left.png")).resize((4000, 3000), Image.Resampling.BICUBIC))
    for label, kind, level in (("Salt and pepper, 10%", "salt", 10), ("Gaussian, σ 20", "gauss", 20)):
        Image.fromarray(spoil(photo, kind, level)).save("photo.png", compress_level=1)
        command = [sys.executable, "-m", "cla_tui", "run", "photo.png", "--output", "clean.png"]
        seconds = best_seconds(lambda words=command: subprocess.run(words, check=True, capture_output=True), 2)
        row(label, f"{seconds:.1f} s")


BENCHMARKS = {"photos": photos, "large-photo": large_photo}
