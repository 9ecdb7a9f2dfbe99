"""Rewinding and going on."""

import os
import signal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cla_tui
from cla_tui.runs.checkpoints import Checkpoint, Checkpoints
from tests.samples import PRESETS, edited, state


@pytest.mark.parametrize("preset", PRESETS)
def test_rewinding_goes_through_changes_and_edits(preset):
    run = edited(preset)
    at_edit = state(run)
    run.step(30)
    at_end = state(run)
    run.save("a.npz")
    for again in (run, cla_tui.load("a.npz")):
        again.go_to(0)
        assert state(again) == state(cla_tui.load(preset, seed=1))
        again.go_to(at_edit[0])
        assert state(again) == at_edit
        again.go_to(at_end[0])
        assert state(again) == at_end


def test_a_new_edit_branches():
    run, direct = edited("consensus"), cla_tui.load(seed=1)
    run.step(5000)
    run.go_to(3)
    direct.step(3)
    for each in (run, direct):
        each.paint(0, 0, "orange", 5)
        each.step(6000)
    assert state(run) == state(direct)
    np.testing.assert_equal(run.history, direct.history)


@settings(max_examples=15)
@given(st.lists(st.integers(0, 6000), min_size=1, max_size=6))
def test_any_route_through_time_reaches_the_same_state(stops):
    run, direct = edited("density"), edited("density")
    for stop in stops:
        run.go_to(stop)
    direct.go_to(stops[-1])
    assert state(run) == state(direct)


def test_checkpoints_stay_few_and_are_densest_near_the_present():
    checkpoints = Checkpoints(50)
    for step in range(5000):
        checkpoints.add(Checkpoint(step, 0, {}), step)
    steps = [checkpoint.step for checkpoint in checkpoints.kept]
    assert (len(steps), steps[0], steps[-3:]) == (50, 0, [4997, 4998, 4999])


def test_ctrl_c_in_python_leaves_a_whole_step():
    run = cla_tui.load(seed=1)
    with pytest.raises(KeyboardInterrupt):
        run.step(10**9, progress=lambda share: os.kill(os.getpid(), signal.SIGINT) if run.steps > 50 else None)
    direct = cla_tui.load(seed=1)
    direct.step(run.steps)
    assert state(run) == state(direct)


def test_a_step_that_is_cut_short_is_neither_saved_nor_built_on(monkeypatch):
    run, direct = cla_tui.load(seed=1), cla_tui.load(seed=1)
    run.step(5)
    direct.step(9)
    advance = run.model._advance

    def cut_short(rows):
        advance(rows)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(run.model, "_advance", cut_short)
        run.step(1)
    run.save("a.npz")
    for again in (run, cla_tui.load("a.npz")):
        again.step(4)
        assert state(again) == state(direct)
