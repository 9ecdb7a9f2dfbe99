"""Images go in and come out with their colors, depth and transparency."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms

import cla_tui
from cla_tui.learning.formats.pixels import ImageFile, read_pixels
from cla_tui.render.image_files import write_image
from tests.benchmarks.photos import spoil
from tests.learning.test_photos import scene
from tests.samples import solve, state

HALVES = np.arange(24).repeat(24).reshape(24, 24) >= 12
PHOTO = scene(24, 40)
OPACITY = np.linspace(0, 255, 40).astype(np.uint8)[None].repeat(24, axis=0)
KINDS = {
    "dim": np.where(HALVES, 120, 20).astype(np.uint16),
    "twelve bits": (np.arange(24) // 3 * 500 + 200).astype(np.uint16)[None].repeat(24, axis=0),
    "two colors": np.array([(255, 0, 0), (0, 130, 0)], np.uint8)[HALVES * 1],
    "two opacities": np.array([(0, 0), (0, 255)], np.uint8)[HALVES * 1],
    "photo": PHOTO,
    "translucent": np.dstack([PHOTO, OPACITY]),
    "deep gray": PHOTO[..., 0] * np.uint16(16),
    "deep color": PHOTO * np.uint16(7),
    "deep and translucent": np.dstack([PHOTO * np.uint16(250), OPACITY * np.uint16(257)]),
    "floats": PHOTO[..., 0] / np.float32(100) - 1,
    "signed": PHOTO[..., 0] * np.int32(1000) - 90_000,
}


def read(name):
    return read_pixels(Path(name).read_bytes(), name).values


def write(name, values):
    write_image(name, Image.fromarray(values) if values.dtype == np.uint8 else values)


@pytest.mark.parametrize("kind", KINDS)
def test_a_clean_image_comes_out_as_it_went_in(cli, kind):
    values = KINDS[kind]
    for ending in ("tif", "png")[: 1 + (values.dtype.kind == "u")]:
        write(f"in.{ending}", values)
        assert cli(f"run denoise --set image=in.{ending} --seed 1 --output out.{ending}").status == 0
        assert (read(f"out.{ending}").dtype, read(f"out.{ending}").tolist()) == (values.dtype, values.tolist())
    assert np.array_equal(tifffile.imread("out.tif"), values)


def test_compressed_and_big_endian_colors_keep_their_low_bytes():
    for options in ({"compression": "zlib"}, {"byteorder": ">"}, {"tile": (16, 16)}):
        tifffile.imwrite("deep.tif", KINDS["deep color"], **options)
        assert np.array_equal(read("deep.tif"), KINDS["deep color"])


def test_a_format_that_holds_less_gets_a_picture_that_can_be_seen():
    for kind, name in (("floats", "a.png"), ("dim", "a.bmp"), ("signed", "a.jpg")):
        write(name, KINDS[kind])
        assert np.ptp(read(name)) > np.iinfo(read(name).dtype).max / 3
    write("a.jpg", KINDS["two opacities"])
    assert np.array_equal(read("a.jpg") < 128, HALVES)


def test_a_reduced_image_keeps_its_range():
    for kind in ("twelve bits", "floats"):
        values, answer = KINDS[kind], solve("denoise", image=KINDS[kind], actions=2, seed=1, steps=1).answer
        assert answer.dtype == values.dtype
        assert values.min() <= answer.min() < values.mean() < answer.max() <= values.max()


def test_a_16_bit_png_keeps_its_transparent_value():
    Image.fromarray(KINDS["dim"]).save("in.png", transparency=20)
    assert np.array_equal(solve("denoise", image="in.png", seed=1).answer, np.dstack([KINDS["dim"], HALVES * 65535]))


def test_other_color_spaces_are_read_as_the_colors_that_they_stand_for():
    for mode in ("LAB", "CMYK", "YCbCr"):
        Image.fromarray(PHOTO).convert(mode).save("in.tif")
        assert np.abs(read("in.tif") - PHOTO.astype(int)).max() <= 3


@pytest.mark.parametrize("name", ["stack.tif", "moving.gif", "moving.png"])
def test_other_pages_are_not_lost_in_silence(cli, name):
    first, *others = (Image.fromarray(np.roll(PHOTO, shift, axis=0)) for shift in range(3))
    first.save(name, save_all=True, append_images=others)
    assert "3 pages or frames" in cli(f"run denoise --set image={name}").err
    assert "first of its 3 pages" in cli(f"run denoise --set image={name} --set colors=gray --steps 1").out


@pytest.mark.parametrize("params", [{}, {"actions": 3}, {"colors": "gray"}])
def test_a_saved_run_holds_the_pixels_alone_and_replays_alike(params):
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "A private name"
    Image.fromarray(spoil(PHOTO, "salt", 10)).save("in.jpg", exif=exif, comment="A private name", xmp=b"private")
    run = solve("denoise", image="in.jpg", clean="in.jpg", seed=1, steps=4, **params)
    run.save("run.npz")
    assert b"private" not in Path("run.npz").read_bytes()
    kept = np.load("run.npz")["file_image"].tobytes()
    assert ImageFile().shareable(kept, "in.jpg") == kept
    resumed = cla_tui.load("run.npz")
    resumed.go_to(0)
    resumed.step(4)
    assert state(resumed) == state(run)


def test_the_color_profile_goes_with_the_answer(cli):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.fromarray(PHOTO).save("in.png", icc_profile=profile)
    cli("run denoise --set image=in.png --output out.jpg")
    assert Image.open("out.jpg").info["icc_profile"] == profile


def test_python_objects_are_images():
    for value in (PHOTO, Image.fromarray(PHOTO), PHOTO / 255, PHOTO.tolist(), np.asfortranarray(PHOTO)):
        assert np.array_equal(solve("denoise", image=value, seed=1).answer, np.asarray(value))
    for value in (PHOTO[0, 0], PHOTO[None], PHOTO[:0], PHOTO.transpose(2, 0, 1), [[1], [1, 2]], 5, [["a"]]):
        with pytest.raises(cla_tui.InputError):
            cla_tui.load("denoise", image=value)


def test_the_clean_picture_gives_the_error_and_must_match():
    clean = KINDS["two colors"]
    noisy = clean.copy()
    noisy[3, 3] = noisy[20, 20]
    run = solve("denoise", image=noisy, clean=clean, seed=1)
    assert (run.metrics["wrong"], run.metrics["changed"]) == (0, 1 / HALVES.size)
    with pytest.raises(cla_tui.InputError, match=r"40x24 color of type uint8, but .* 24x24"):
        cla_tui.load("denoise", image=noisy, clean=PHOTO)
