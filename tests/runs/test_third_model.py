"""A model of a new kind needs only a line in the registry, and a preset."""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import cla_tui
from cla_tui import registry
from cla_tui.core.metrics import Metric
from cla_tui.core.model import Model
from cla_tui.core.panels import Bars
from cla_tui.core.parameters import Change, Parameters, Whole, parameter
from cla_tui.core.view import Form, Inspection, Panel, View
from tests.samples import read_rows
from tests.tui.pilot import watching


@dataclass(frozen=True)
class WalkParameters(Parameters):
    stride: int = parameter(1, Whole(1, 9), "How far it goes in a move.", Change.STEERS)


class Walk(Model):
    name, step_name, parameters = "a walk", "Move", WalkParameters
    metrics = (Metric("distance", "How far it has come.", is_share=False),)

    def __init__(self, params, files):
        super().__init__(params, files)
        self.place = np.array([params.seed])

    @classmethod
    def check(cls, params, files):
        pass

    @classmethod
    def view(cls, params, step):
        return WalkView

    def state(self):
        return super().state() | {"place": self.place}

    def _advance(self, rows):
        rows[:, 0] = self.place + self.params.stride * np.arange(1, len(rows) + 1)
        self.place += self.params.stride * len(rows)
        return len(rows)

    def answer(self):
        return int(self.place[0])

    def findings(self):
        return {"is_even": self.answer() % 2 == 0}

    @classmethod
    def swept_findings(cls, params):
        return (Metric("is_even", ""),) if params.stride == 2 else ()

    def notes(self):
        return ["It never turns."]


class WalkView(View):
    chart_title = "Distance walked"
    panels = classmethod(lambda cls, params: (Panel("feet", "Which foot", "", Form.NETWORK),))
    charted = classmethod(lambda cls, params: ("distance",))
    lesson = size_label = classmethod(lambda cls, params: "")

    def content(self, panel):
        return Bars(("left", "right"), (0.5, 0.5))

    def inspect(self, x, y, before):
        return Inspection("The walker", ())


@pytest.fixture(autouse=True)
def registered(monkeypatch, private_folders):
    monkeypatch.setitem(sys.modules, "cla_tui.walk", sys.modules[__name__])
    monkeypatch.setitem(registry.PROBLEMS, "walk", "walk:Walk")
    Path("walk.toml").write_text('problem = "walk"\nsteps = 10\nseed = 100')


def test_it_runs_saves_rewinds_and_plots(cli):
    out = cli("run walk.toml --save a.npz --history a.csv --plot a.svg --record a.gif").out
    assert out.splitlines()[-4:] == ["move        10", "distance    110", "is even     yes", "It never turns."]
    assert "Distance walked" in Path("a.svg").read_text() and "Which foot" in Path("a.svg").read_text()
    assert cli("run a.npz --set stride=3 --steps 5 --save a.npz --json").json()["is_even"] is False
    run = cla_tui.load("a.npz")
    assert (run.answer, len(read_rows("a.csv"))) == (125, 10)
    run.go_to(4)
    assert run.answer == 104
    assert "has no answer that goes in a file" in cli("run walk.toml --output a.txt").err


def test_it_sweeps(cli):
    result = cli("sweep walk.toml --vary stride=1:2 --runs 2 --jobs 1 --output a.csv --curves c.csv --plot a.svg")
    assert [row["distance"] for row in read_rows("a.csv")] == ["110", "111", "120", "121"]
    assert [row["is_even"] for row in read_rows("a.csv")] == ["", "", "true", "false"]
    assert "Mean distance, by stride" in result.out and "is_even" in result.out
    assert read_rows("c.csv")[-1]["distance_mean"] == "120.5"
    assert "distance" in Path("a.svg").read_text()


async def test_the_app_shows_steps_rewinds_and_explains_it():
    async with watching("walk.toml", size=(120, 36)) as user:
        await user.press("n", "n", "n", "b")
        for words in ("Move 2", "Which foot", "Distance walked", "stride"):
            await user.sees(words)
        assert (await user.run()).answer == 3
        await user.press("i")
        await user.sees("The walker")
