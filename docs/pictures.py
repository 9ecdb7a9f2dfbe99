"""Makes the README's recording and gallery from the real app. With the test extra: python -m docs.pictures"""

import copy
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from tests.terminal import APP, Terminal

FOLDER = Path(__file__).parent
COLUMNS, ROWS, WIDTH, HEIGHT = 120, 36, 8, 16
FRAME_SECONDS = 0.15
FITTED = ("--set", "width=38", "--set", "height=36")  # as the app would, were there no seed
SCENES = (("", 30), ("2", 24), ("pgkl\rd", 30), ("pmap\r", 26))  # keys, and how many frames follow them
GALLERY = {  # the app's arguments, the step to jump to, and the keys to press there
    "inspector": (("consensus", "--seed", 7, *FITTED), 14, "il"),
    "versus": (("consensus", "--seed", 7, "--set", "width=28", "--set", "height=36", "--versus", "beta=0"), 45, ""),
    "map": (("map", "--seed", 3), 14, ""),
    "density": (("density", "--seed", 9), 140, "." * 60),
    "genetic": (("genetic", "--seed", 1), 70, "." * 60),
    "torus": (("density-2d", "--seed", 1), 100, "." * 6),
}
FONT = ImageFont.truetype(Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSansMono.ttf", 13)
QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
ARMS = {"─": "lr", "│": "ud", "╭": "rd", "╮": "ld", "╰": "ru", "╯": "lu"}
BRAILLE_BITS = ((0, 3), (1, 4), (2, 5), (6, 7))


def draw_character(draw: ImageDraw.ImageDraw, left: int, top: int, char: Any) -> None:
    """Blocks, frames and braille are drawn as a terminal does, to meet their neighbors."""
    ink, paper = (f"#{name}" if name != "default" else "#0f111a" for name in (char.fg, char.bg))
    draw.rectangle((left, top, left + WIDTH, top + HEIGHT), paper)
    if char.data in QUADRANTS:
        for bit in (bit for bit in range(4) if QUADRANTS.index(char.data) >> bit & 1):
            x, y = left + bit % 2 * WIDTH // 2, top + bit // 2 * HEIGHT // 2
            draw.rectangle((x, y, x + WIDTH // 2 - 1, y + HEIGHT // 2 - 1), ink)
    elif char.data in ARMS:
        x, y = left + WIDTH // 2, top + HEIGHT // 2
        ends = {"l": (left, y), "r": (left + WIDTH, y), "u": (x, top), "d": (x, top + HEIGHT)}
        for arm in ARMS[char.data]:
            draw.line((x, y, *ends[arm]), ink)
    elif ord(char.data) >> 8 == 0x28:
        for row, bits in enumerate(BRAILLE_BITS):
            for column, bit in enumerate(bits):
                if ord(char.data) >> bit & 1:
                    x, y = left + 4 * column + 1, top + 4 * row + 1
                    draw.rectangle((x, y, x + 2, y + 2), ink)
    else:
        draw.text((left, top), char.data, ink, FONT)


def as_image(buffer: Any) -> Image.Image:
    image = Image.new("RGB", (COLUMNS * WIDTH, ROWS * HEIGHT))
    draw = ImageDraw.Draw(image)
    for row in range(ROWS):
        for column in range(COLUMNS):
            draw_character(draw, column * WIDTH, row * HEIGHT, buffer[row][column])
    return image


@contextmanager
def paused_app(*arguments: object) -> Iterator[Terminal]:
    with tempfile.TemporaryDirectory() as folder:
        options = {"size": (COLUMNS, ROWS), "env": {"XDG_STATE_HOME": folder, "COLORTERM": "truecolor"}}
        with Terminal(*APP, *arguments, "--paused", **options) as terminal:
            terminal.shows("paused")
            wait_until_ready(terminal)
            yield terminal


def wait_until_ready(terminal: Terminal) -> None:
    terminal.wait(0.3)
    terminal.until(lambda: not any(word in terminal.text() for word in ("Compiling", "Loading", "Replaying")))


def record() -> None:
    screens = []
    with paused_app("--seed", 7, *FITTED, "--fps", 12) as terminal:
        terminal.type(" ")
        for keys, frames in SCENES:
            terminal.type(keys)
            wait_until_ready(terminal)
            for _ in range(frames):
                screens.append([copy.copy(terminal.screen().buffer[row]) for row in range(ROWS)])
                terminal.wait(FRAME_SECONDS)
    images = list(map(as_image, screens))
    samples = Image.new("RGB", (COLUMNS * WIDTH, 12 * ROWS * HEIGHT))
    for number in range(12):
        samples.paste(images[number * len(images) // 12], (0, number * ROWS * HEIGHT))
    palette = samples.quantize(method=Image.Quantize.FASTOCTREE)  # with one, a frame holds only what has changed
    first, *others = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    first.save(FOLDER / "demo.gif", save_all=True, append_images=others, duration=1000 * FRAME_SECONDS, loop=0)


def photograph(name: str) -> None:
    arguments, step, keys = GALLERY[name]
    with paused_app(*arguments) as terminal:
        terminal.type(f"\x10{step}\r")
        terminal.shows(f" {step} +paused")
        terminal.type(keys)
        wait_until_ready(terminal)
        terminal.settle()
        as_image(terminal.screen().buffer).quantize().save(FOLDER / "gallery" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    for name in GALLERY:
        photograph(name)
    record()
