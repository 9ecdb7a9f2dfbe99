"""However the work is cut up, over epochs and over threads, the bits are those of one plain sweep an epoch."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cla_tui
from cla_tui.learning import plans


@given(st.integers(1, 400), st.integers(0, 5), st.integers(1, 20), st.integers(1, 7), st.integers(0, 2**32))
def test_no_cell_learns_unless_its_neighbors_show_the_same_epoch(length, reach, most, jobs, seed):
    """Followed a vector at a time, on a ring, with the tasks that may run at once in a random order."""
    plan = plans.plan(128, 128 + 64 * length, 64 * reach, plans.THREAD_BYTES // 2048, most, jobs, 1 << 25)
    chosen, learned, rng = np.zeros(length, int), np.zeros(length, int), np.random.default_rng(seed)
    for tasks in (plan.stretches, plan.wedges):
        owner = np.full(length, -1)
        for task in rng.permutation(len(tasks)):
            for epoch, *ends in tasks[task]:
                choosing, learning = (np.arange(*pair) for pair in (np.array(ends).reshape(2, 2) - 128) // 64)
                seen = (learning[:, None] + np.arange(-reach, reach + 1)).ravel() % length
                assert (chosen[choosing] == epoch).all() and (learned[choosing] == epoch).all()
                chosen[choosing] += 1
                assert (chosen[seen] == epoch + 1).all() and (learned[learning] == epoch).all()
                learned[learning] += 1
                assert np.isin(owner[np.r_[choosing, seen]], (-1, task)).all()
                owner[np.r_[choosing, seen]] = task
    assert 1 <= plan.epochs <= most
    assert (learned == plan.epochs).all()


def advanced(source, params, jobs):
    model = cla_tui.load(source, seed=3, **params).model
    model.jobs = jobs
    rows = [model.advance(count) for count in (1, 37, 5, 300)]
    return model.step, np.concatenate(rows).tobytes(), {name: array.tobytes() for name, array in model.state().items()}


@pytest.mark.parametrize(
    ("source", "params"),
    [
        ("consensus", {"width": 61, "height": 900}),
        ("consensus", {"width": 3, "height": 9001, "activity": 0.5}),
        ("consensus", {"width": 190, "height": 301, "scheme": "pursuit"}),
        ("consensus", {"width": 63, "height": 500, "scheme": "tsetlin", "activity": 0.7}),
        ("consensus", {"width": 33, "height": 700, "actions": 5}),
        ("bandit", {"width": 201, "height": 203}),
        ("denoise", {"width": 50, "height": 800}),
        ("coloring", {"width": 40, "height": 700, "actions": 12}),
    ],
)
def test_any_plan_gives_the_same_bits(source, params, monkeypatch):
    plain = advanced(source, params, 1)
    made = []

    def cramped(*sizes):
        made.append(plans.plan.__wrapped__(*sizes, 24_000))
        return made[-1]

    monkeypatch.setattr(plans, "THREAD_BYTES", 1)
    monkeypatch.setattr("cla_tui.learning.grid.plan", cramped)
    for jobs in (1, 2, 5):
        assert advanced(source, params, jobs) == plain
    assert all(plan.wedges for plan in made)
    assert max(len(plan.stretches) for plan in made) == 5
    assert (plain[0] < 343) == (source == "coloring")  # which stops at the very epoch that solves it
