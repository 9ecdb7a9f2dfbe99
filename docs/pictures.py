"""Records the real app for the README. From a clone with the test extra: python -m docs.record_demo"""

import copy
import tempfile
from pathlib import Path
from typing import Any

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from tests.terminal import APP, Terminal

COLUMNS, ROWS, WIDTH, HEIGHT = 104, 30, 8, 16
FRAME_SECONDS = 0.15
SCENES = (("", 40), ("3", 36), ("pp\r+++", 30))  # keys, and how many frames follow them
FONT = ImageFont.truetype(Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSansMono.ttf", 13)
HALVES = {"▀": (0,), "▄": (1,), "█": (0, 1)}
BRAILLE_BITS = ((0, 3), (1, 4), (2, 5), (6, 7))


def draw_character(draw: ImageDraw.ImageDraw, left: int, top: int, char: Any) -> None:
    ink, paper = (f"#{name}" if name != "default" else "#121212" for name in (char.fg, char.bg))
    draw.rectangle((left, top, left + WIDTH, top + HEIGHT), paper)
    if char.data in HALVES:
        for half in HALVES[char.data]:
            draw.rectangle((left, top + half * HEIGHT // 2, left + WIDTH, top + (half + 1) * HEIGHT // 2 - 1), ink)
    elif ord(char.data or " ") >> 8 == 0x28:  # the font has no braille
        for row, bits in enumerate(BRAILLE_BITS):
            for column, bit in enumerate(bits):
                if ord(char.data) >> bit & 1:
                    x, y = left + 4 * column + 1, top + 4 * row + 1
                    draw.rectangle((x, y, x + 2, y + 2), ink)
    elif char.data != " ":
        draw.text((left, top), char.data, ink, FONT)


def as_image(buffer: Any) -> Image.Image:
    image = Image.new("RGB", (COLUMNS * WIDTH, ROWS * HEIGHT))
    draw = ImageDraw.Draw(image)
    for row in range(ROWS):
        for column in range(COLUMNS):
            draw_character(draw, column * WIDTH, row * HEIGHT, buffer[row][column])
    return image


def record() -> list[Any]:
    screens = []
    with tempfile.TemporaryDirectory() as folder:
        options = {"size": (COLUMNS, ROWS), "env": {"XDG_STATE_HOME": folder}}
        with Terminal(*APP, "--seed", 7, "--paused", "--fps", 15, **options) as terminal:
            terminal.shows("Blue")
            terminal.type(" ")
            for keys, frames in SCENES:
                terminal.type(keys)
                terminal.wait(0.3)
                terminal.until(lambda: "Compiling" not in terminal.text() and terminal.step() > 0)
                for _ in range(frames):
                    screens.append([copy.copy(terminal.screen().buffer[row]) for row in range(ROWS)])
                    terminal.wait(FRAME_SECONDS)
    return screens


if __name__ == "__main__":
    first, *others = map(as_image, record())
    path = Path(__file__).with_name("demo.gif")
    first.save(path, save_all=True, append_images=others, duration=1000 * FRAME_SECONDS, loop=0)
