"""Drives the app with Textual's pilot."""

import asyncio
import os
import re
import time
from contextlib import asynccontextmanager

import cla_tui
from cla_tui.render.colors import TerminalAbilities
from cla_tui.runs.settings import settings
from cla_tui.runs.sources import is_saved, open_source
from cla_tui.runs.storage.autosave import Resumed
from cla_tui.tui.app import LiveApp
from cla_tui.tui.simulation.open_runs import entries_for

PATIENCE = float(os.environ.get("TEST_PATIENCE", 120))  # in seconds


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def snapshot(self):
        return self.app.worker.latest

    def text(self):
        update = self.app.screen._compositor.render_update(full=True, screen_stack=self.app._background_screens)
        return "\n".join("".join(strip.text for strip in line) for line in update.strips)

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, self.text()
            await asyncio.sleep(0.01)
        return result

    async def sees(self, pattern):
        return await self.until(lambda: re.search(pattern, self.text()))

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.until(
                lambda: self.snapshot.commands_done == self.app.worker.commands_sent and not self.snapshot.activity
            )

    async def answer(self, text):
        self.app.focused.value = text
        await self.press("enter")

    async def runs(self):
        """The runs in view, as the worker has them."""
        parked = await asyncio.wrap_future(self.app.worker.ask(lambda controller: controller.session.parked()))
        return [cla_tui.Run(saved) for saved in parked.runs]

    async def run(self):
        return (await self.runs())[-1]

    def drawing(self, name, run=0):
        return self.snapshot.frame.drawings.get((run, name))

    async def next_frame(self):
        frame = self.snapshot.frame
        self.app.worker.send(lambda controller: None)
        await self.until(lambda: self.snapshot.frame is not frame)

    async def choose_parameter(self, key):
        while self.app.view.controls.parameter != key:
            await self.press("down")

    def screen_text(self):
        return "\n".join(line.rstrip() for line in self.text().splitlines()) + "\n"


@asynccontextmanager
async def showing(opened, size=(80, 24), paused=True, abilities=None):
    app = LiveApp(opened, abilities or TerminalAbilities(), paused=paused, fps=60, kbit=None)
    try:
        async with app.run_test(size=size) as pilot:
            user = User(app, pilot)
            await user.until(lambda: user.snapshot.frame.drawings)
            yield user
    finally:
        app.worker.stop()
    assert not app.worker.crashes, app.worker.crashes[0]


def watching(source="consensus", size=(80, 24), paused=True, abilities=None, **params):
    saved = open_source(source, settings(params if is_saved(source) else {"seed": 1, **params}, "a test"))
    return showing(Resumed(entries_for(saved)), size, paused, abilities)


def headless(source, steps, **params):
    run = cla_tui.load(source, seed=1, **params)
    run.step(steps)
    return run
