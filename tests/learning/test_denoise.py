"""Denoising."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import cla_tui
from tests.benchmarks.pictures import corrupt, median, picture
from tests.samples import grid, solve


def denoised(noisy, **params):
    Image.fromarray(noisy * 255).save("noisy.png")
    return solve("denoise", image="noisy.png", seed=1, **params).answer // 255


@pytest.mark.parametrize("noise", [0.1, 0.2, 0.3])
def test_denoising_beats_a_median_filter(noise):
    def ratio(kind, **params):
        pairs = [(clean := picture(kind, seed), corrupt(clean, noise, seed)) for seed in range(6)]
        ours = sum((denoised(noisy, **params) != clean).sum() for clean, noisy in pairs)
        return ours / sum((median(noisy) != clean).sum() for clean, noisy in pairs)

    assert max(map(ratio, ("text", "lines", "blobs"))) <= 0.9
    assert ratio("shapes", weight=1) <= 0.5


def test_images_of_every_kind_read_alike():
    bits = picture("text", 1)[:30, :50]
    gray = Image.fromarray(bits * 255)
    turned = Image.Exif()
    turned[0x0112] = 6
    transparent = Image.new("RGBA", gray.size, "black")
    transparent.putalpha(Image.fromarray(255 - bits * 255))
    gray.convert("RGB").save("rgb.bmp")
    gray.convert("P").save("palette.gif")
    gray.convert("1").save("bits.png")
    transparent.save("transparent.png")
    Image.fromarray(bits.astype(np.uint16) * 3000 + 1000).save("deep.png")
    gray.transpose(Image.Transpose.ROTATE_90).save("turned.png", exif=turned)
    for path in Path().glob("*.*"):
        assert (grid(cla_tui.load("denoise", image=path), "noisy") == bits).all(), path


def test_reducing_an_image_is_said_and_its_own_levels_are_kept(cli):
    Image.linear_gradient("L").save("ramp.png")
    assert "reduced from 256 gray levels to 4" in cli("run denoise --set image=ramp.png --set actions=4 --steps 1").out
    Image.fromarray(picture("blobs", 1) * 90 + 30).save("two.png")
    assert "reduced" not in cli("run denoise --set image=two.png --output out.png").out
    assert np.unique(Image.open("out.png")).tolist() == [30, 120]


def test_specks_do_not_decide_the_gray_levels():
    clean, specks = picture("shapes", 1) * 80 + 30, np.random.default_rng(0).random((128, 128))
    Image.fromarray(np.where(specks < 0.05, (specks < 0.025) * 255, clean).astype(np.uint8)).save("specks.png")
    assert (solve("denoise", image="specks.png", seed=1).answer == clean).mean() > 0.99


@pytest.mark.parametrize("side", [22, 23, 31, 48, 90])
def test_the_built_in_picture_ends_clean(side):
    for seed in range(4):
        run = solve("denoise", width=side, height=side, seed=seed, steps=150)
        levels = np.pad(run.actions, 1, mode="edge")
        alike = sum(np.roll(levels, (dy, dx), (0, 1)) == levels for dy in (-1, 0, 1) for dx in (-1, 0, 1)) - 1
        assert alike[1:-1, 1:-1].min() >= 2  # no speck is left
        assert (len(np.unique(levels)), run.metrics["wrong"] < 1 / side) == (6, True)
