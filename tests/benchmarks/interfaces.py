"""Whole commands from a shell, and the app's actions on the worker, at several sizes."""

import subprocess
import time

import cla_tui
from cla_tui.render.cells import Area
from cla_tui.render.colors import TerminalAbilities
from cla_tui.runs.band import bands
from cla_tui.runs.presets import preset_names
from cla_tui.runs.settings import settings
from cla_tui.runs.sources import open_source
from cla_tui.tui.simulation.background import Background
from cla_tui.tui.simulation.open_runs import entries_for
from cla_tui.tui.simulation.run_controller import RunController
from cla_tui.tui.simulation.snapshot import PanelSizes
from cla_tui.tui.simulation.snapshot_builder import SnapshotBuilder
from tests.benchmarks.timing import best_seconds, row, table
from tests.terminal import APP

COMMANDS = [
    "--help",
    "presets",
    "run consensus",
    "run density",
    "run consensus --set width=480 --set height=480",
    "run consensus --steps 1000000 --history h.csv",
    "run density --plot f.png",
    "run consensus --record r.gif",
    "evaluate gkl",
    "evaluate density --rules density-29-1 --exact",
    "trace --rules 30 --start 0001000",
]
SWEEP = "sweep density --vary cells=29,49 --runs 3000 --output {0}.csv --jobs {0}"


def _shell(command):
    subprocess.run([*APP, *command.split()], check=True, stdout=subprocess.DEVNULL)


def _seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _actions(source, distance, **params):
    saved = open_source(source, settings({"seed": 1, **params}, "a benchmark"))
    controller = RunController(entries_for(saved), open_source, paused=True)
    panels, area = controller.session.edited.view.panels(saved.recipe.params), Area(66, 24, TerminalAbilities())
    controller.sizes = PanelSizes({(0, panel.name): area for panel in panels[:3]}, 170)
    builder = SnapshotBuilder(Background(lambda: None, print))

    def settle(command):
        command()
        while controller.session.catch_up():
            pass

    def frame():
        snapshot = builder.snapshot(controller, with_frame=True, fresh_chart=True)
        return [drawing.cells for drawing in snapshot.frame.drawings.values()]

    settle(lambda: controller.go_to(distance))
    backs, last = [], controller.session.step
    for step in range(last, max(last - 10_000, 0), -max(min(last, 10_000) // 40, 1)):
        settle(lambda step=step: controller.go_to(step))
        backs.append(_seconds(lambda: settle(lambda: controller.back(1))))
    window = best_seconds(frame)
    controller.camera.fit()
    times = max(backs, default=0), window, best_seconds(frame), best_seconds(controller.restart, 2)
    row(" ".join([source, *(f"{key}={value}" for key, value in params.items())]), *(f"{t * 1000:.1f}" for t in times))


def commands():
    table("Command", "Seconds, warm")
    for command in COMMANDS:
        row(f"`{command}`", f"{best_seconds(lambda command=command: _shell(command), 2):.2f}")
    one, two = (_seconds(lambda jobs=jobs: _shell(SWEEP.format(jobs))) for jobs in (1, 2))
    row("`sweep` of 6,000 ring runs, on one core and on two", f"{one:.1f} and {two:.1f}: {one / two:.2f}x")


def actions():
    table("Milliseconds in the app", "Slowest step back", "Frame", "Frame after `f`", "Restart")
    for name in ("consensus", "density", "sync", "coloring", "denoise", "pathfinding"):
        _actions(name, 200_000, steps=10**9)
    for name in ("bandit", "communities", "map", "density-2d"):
        _actions(name, 2000, steps=10**9)
    _actions("genetic", 50)
    _actions("consensus", 5000, width=480, height=480)
    _actions("consensus", 40, width=4096, height=4096)
    _actions("pathfinding", 10**6, width=255, height=255)
    _actions("density", 2000, cells=290, steps=10**9)
    _actions("sync", 20, cells=10_000, ticks=1000, radius=2)


def band():
    table("Preset", "Seconds for the band of 100 seeds, 500 steps")
    for name in preset_names():
        recipe = cla_tui.load(name).timeline.recipe
        if name not in ("gkl", "genetic", "evca"):
            row(name, f"{_seconds(lambda recipe=recipe: list(bands(recipe, 0, 500, lambda share: None))):.2f}")


BENCHMARKS = {"commands": commands, "actions": actions, "band": band}
