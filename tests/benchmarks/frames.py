"""From arrays to terminal bytes, in a running Textual app, beside textual-canvas and rich-pixels."""

import asyncio
import os
import time

import numpy as np
from PIL import Image
from rich_pixels import Pixels
from textual.app import App
from textual.color import Color
from textual.geometry import Region
from textual.widgets import Static
from textual_canvas import Canvas

import cla_tui
from cla_tui.core.panels import Kind, Layer
from cla_tui.render.cells import picture_cells
from cla_tui.render.colors import TerminalAbilities, pixels
from cla_tui.render.viewport import Viewport, picture
from cla_tui.tui.panels.board import Board
from tests.benchmarks.timing import row, table

SIDE = 64


class Host(App):
    """Counts the bytes that Textual would send."""

    CSS = "Screen { layout: horizontal; } Static, Canvas { width: 64; height: 32; scrollbar-size: 0 0; }"
    sent = 0

    def _display(self, screen, renderable):
        if renderable is not None:
            self.sent += len(renderable.render_segments(self.console).encode())

    def repaint(self):
        compositor = self.screen._compositor
        compositor.update_widgets(set(self.screen.children))
        self._display(self.screen, compositor.render_update())


class Ours(Host):
    abilities = TerminalAbilities()

    def compose(self):
        yield Board(self.abilities)

    def show(self, pictures):
        parts = [
            (Region(at * SIDE, 0, SIDE, SIDE // 2), picture_cells(p, SIDE, SIDE // 2, self.abilities))
            for at, p in enumerate(pictures)
        ]
        if (changes := self.screen.children[0].show(parts)) is None:
            self.screen.children[0].refresh()
            self.repaint()
        self.sent += len((changes or "").encode())


class OursOnSlowLink(Ours):
    abilities = TerminalAbilities(saves_bytes=True)


class WithCanvas(Host):
    def compose(self):
        self.shown = {}
        yield from (Canvas(SIDE, SIDE, Color(0, 0, 0)) for _ in range(3))

    def show(self, pictures):
        for canvas, shown in zip(self.screen.children, pictures, strict=False):
            changed = shown.codes != self.shown.get(canvas, -99)
            for code in np.unique(shown.codes[changed]):
                places = np.argwhere(changed & (shown.codes == code))[:, ::-1].tolist()
                canvas.set_pixels(places, Color(*pixels(np.array(code), shown.kind).tolist()), refresh=False)
            if changed.any():
                canvas.refresh()
            self.shown[canvas] = shown.codes
        self.repaint()


class WithPixels(Host):
    def compose(self):
        yield from (Static() for _ in range(3))

    def show(self, pictures):
        for static, shown in zip(self.screen.children, pictures, strict=False):
            static.update(Pixels.from_image(Image.fromarray(pixels(shown.codes, shown.kind))), layout=False)
        self.repaint()


async def _cost(app, frames):
    """CPU milliseconds and kilobytes a frame, after the first."""
    async with app.run_test(size=(3 * SIDE, SIDE // 2)) as pilot:
        await pilot.pause()
        app.show(frames[0])
        app.sent, began = 0, time.process_time()
        for frame in frames[1:]:
            app.show(frame)
        return (time.process_time() - began) * 1000 / (len(frames) - 1), app.sent / 1000 / (len(frames) - 1)


def _grid_frames(first, count):
    run, frames = cla_tui.load(width=SIDE, height=SIDE, seed=1), []
    for step in range(first, first + count + 1):
        run.go_to(step)
        view = run.model.view(run.model.params, step)(run.model)
        layers = (view.content(panel.name) for panel in view.panels(run.model.params))
        frames.append([picture(layer, Viewport(0, 0), SIDE, SIDE) for layer in layers])
    return frames


def _diagram_frames(count):
    start = "".join(map(str, np.random.default_rng(1).integers(0, 2, SIDE)))
    rows = np.asarray(cla_tui.trace(110, start, ticks=SIDE + count))
    layers = (Layer.of(Kind.STATES, rows[tick : tick + SIDE]) for tick in range(count + 1))
    return [[picture(layer, Viewport(0, 0), SIDE, SIDE)] for layer in layers]


def beside_peers():
    os.environ["COLORTERM"] = "truecolor"
    scenes = {
        "Consensus, epochs 1 to 60": _grid_frames(0, 60),
        "Consensus, epochs 151 to 160": _grid_frames(150, 10),
        "A scrolling diagram": _diagram_frames(60),
    }
    table("Frames", "cla-tui", "On a slow link", "textual-canvas", "rich-pixels", "Less CPU", "Fewer bytes")
    for name, frames in scenes.items():
        costs = np.array(
            [asyncio.run(_cost(host(), frames)) for host in (Ours, OursOnSlowLink, WithCanvas, WithPixels)]
        )
        ratios = costs[2:].min(axis=0) / costs[0]
        row(name, *(f"{cpu:.1f} ms, {size:.1f} kB" for cpu, size in costs), *(f"{ratio:.0f}x" for ratio in ratios))


BENCHMARKS = {"frames": beside_peers}
