"""Keep or take."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from scipy.ndimage import gaussian_filter

import cla_tui
from cla_tui.kernels.randomness import Purpose, stream
from cla_tui.learning.problems.denoise import photo
from cla_tui.learning.problems.denoise.noise import guess_noise
from cla_tui.learning.problems.denoise.planes import Planes
from tests import naive_photo
from tests.benchmarks.photos import best_median, cleaned, psnr, spoil
from tests.samples import solve, state

RATES = [(0.4, 0.4), (0.4, 0.4), (0.1, 0.7), (1, 0)]
DEPTHS = {
    "8 bits": lambda values: values,
    "12 bits": lambda values: values.astype(np.uint16) * 16,
    "floats": lambda values: values.astype(np.float32) / 255 - 0.5,
}


def scene(height=96, width=96):
    """Slopes, ripples and a sharp edge, in color."""
    y, x, channel = np.ogrid[:height, :width, :3]
    disk = (x - 40) ** 2 + (y - 30) ** 2 < 600
    return (80 + (x + y) % 200 / 4 + 25 * np.sin(x / 3 + channel) * np.cos(y / 4) + 70 * disk).astype(np.uint8)


@pytest.mark.parametrize(("kind", "level"), [("salt", 0), ("salt", 30), ("random", 20), ("gauss", 20)])
@pytest.mark.parametrize(
    ("shape", "depth"),
    [((1, 1, 1), "8 bits"), ((2, 7, 3), "floats"), ((9, 17, 3), "8 bits"), ((16, 32, 1), "12 bits")],
)
def test_the_kernel_matches_the_reference(kind, level, shape, depth):
    clean = scene()[: shape[0], : shape[1], : shape[2]]
    noisy, clean = DEPTHS[depth](spoil(clean, kind, level)), DEPTHS[depth](clean)
    run = cla_tui.load("denoise", image=noisy, clean=clean, method="keep-or-take", seed=5)
    expected = naive_photo.epochs(noisy, stream(5, Purpose.ACTIONS), RATES)
    for (alpha, beta), (answer, rewarded) in zip(RATES, expected, strict=True):
        run.set(alpha=alpha, beta=beta)
        run.step()
        assert run.answer.tobytes() == answer.tobytes()
        assert run.metrics["rewarded"] == rewarded == run.model.observe("rewards").mean()
        assert run.metrics["changed"] == pytest.approx((answer != noisy).mean(), abs=0.005)
        peak = 255 if depth == "8 bits" else float(np.ptp(clean))
        assert run.metrics["psnr"] == pytest.approx(psnr(answer, clean, peak), abs=0.01) or (
            depth == "floats" and not level
        )


def test_threads_give_the_same_bits(monkeypatch):
    params = {"image": spoil(scene(), "gauss", 20), "seed": 1, "steps": 5}
    alone = state(solve("denoise", **params))
    monkeypatch.setattr(photo, "_BAND_CELLS", 1000)
    monkeypatch.setattr(photo.Photo, "jobs", 3)
    assert state(solve("denoise", **params)) == alone


@pytest.mark.parametrize(
    ("kind", "level", "gain"),
    [("salt", 10, 6), ("salt", 50, 6), ("random", 10, 1.5), ("random", 30, 1.5), ("gauss", 20, 0)],
)
def test_it_beats_the_better_median_with_no_setting(kind, level, gain):
    noisy = spoil(scene(), kind, level)
    assert psnr(cleaned(noisy), scene()) > best_median(noisy, scene()) + gain


def test_a_clean_picture_is_left_alone_and_a_page_keeps_its_text():
    page = Image.new("L", (200, 90), 215)
    for top in range(0, 80, 14):
        ImageDraw.Draw(page).text((3, top), "A scanned page of thin, small print", 40, ImageFont.load_default(11))
    page = np.asarray(page.filter(ImageFilter.GaussianBlur(0.4)))
    assert all(np.array_equal(cleaned(clean), clean) for clean in (scene(), page))
    assert (cleaned(spoil(page, "salt", 10))[page < 130] < 170).mean() > 0.95


def test_the_dots_of_small_print_are_not_taken_for_specks():
    page = Image.new("L", (300, 100), 255)
    for top in range(0, 100, 10):
        ImageDraw.Draw(page).text((0, top), "no one. one more. so. on. " * 4, 0, ImageFont.load_default(10))
    assert np.array_equal(cleaned(page), page)


@pytest.mark.parametrize("channels", [1, 3])
def test_fine_texture_is_not_taken_for_grain(channels):
    rng = np.random.default_rng(1)
    leaves = gaussian_filter(rng.normal(0, 20, (64, 64)), 0.45)[..., None]
    clean = (scene(64, 64)[..., :channels] + leaves).astype(np.uint8).squeeze()
    assert np.array_equal(cleaned(clean), clean)
    assert psnr(cleaned(noisy := spoil(clean, "gauss", 25)), clean) > psnr(noisy, clean) + 3


@pytest.mark.parametrize("level", [20, 35, 50])
def test_grain_that_is_cut_off_at_black_is_not_taken_for_pepper(level):
    night = scene(160, 160)[..., 0] // 30
    assert psnr(cleaned(noisy := spoil(night, "gauss", level)), night) > psnr(noisy, night) + 8


@pytest.mark.parametrize("dimming", [1, 30])
@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize(("kind", "level"), [("salt", 5), ("random", 1), ("gauss", 3), ("gauss", 6), ("gauss", 40)])
def test_the_guess_matches_the_reference(kind, level, channels, dimming):
    planes = Planes(spoil(scene(30, 30)[..., :channels] // dimming, kind, level))
    codes = planes.grid(planes.codes())
    assert guess_noise(codes) == pytest.approx(naive_photo.guess(codes.tolist()))


def test_added_noise_is_measured_and_the_note_agrees_with_the_answer():
    run = solve("denoise", image=scene(), noise=0.2, seed=1)
    assert run.metrics["psnr"] == pytest.approx(psnr(run.answer, scene()))
    assert f"{psnr(run.model.planes.values, scene()):.1f} dB at first" in run.model.notes()[-1]
    assert solve("denoise", image=scene(), steps=1).metrics["psnr"] is None


def test_a_painted_run_rewinds_saves_and_resumes():
    run = solve("denoise", image=spoil(scene(), "salt", 20), seed=1, steps=3)
    run.paint(5, 5, "take", size=3)
    assert (run.model.observe("probabilities")[4:7, 4:7, :, 1] == 1).all()
    run.step(2)
    run.save("run.npz")
    run.step(3)
    expected, resumed = run.answer, cla_tui.load("run.npz")
    run.go_to(1)
    for other in (run, resumed):
        other.go_to(8)
        assert np.array_equal(other.answer, expected)


def test_the_view_shows_the_colors_and_the_inspector_the_rule():
    noisy = scene()
    noisy[::4, ::4, 1] = 255
    run = solve("denoise", image=noisy, seed=1, steps=2)
    view, everything = run.view(), np.arange(96)
    for panel, values in (("noisy", noisy), ("cleaned", run.answer)):
        assert np.array_equal(view.content(panel).read(everything, everything), values @ [1 << 16, 1 << 8, 1])
    inspection = view.inspect(8, 4, lambda: solve("denoise", image=noisy, seed=1, steps=1).model)
    assert "Cell 8,4 (green)" in inspection.title
    assert inspection.lines[1].startswith("Stands out, so take")
    assert any(
        line.startswith("P(take)") and line.endswith(f"{view.chances(8, 4).shares[1]:.3f}") for line in inspection.lines
    )
