"""The link sets the frame rate."""

import numpy as np
import pytest

from cla_tui.tui.terminal.link import QUERY, Link


def simulate(kbit, round_trip, frame_bytes, *, lose=lambda number: False, budget=None):
    """20 seconds in a model of a link. Gives the frames a second and the longest wait, after the first 5."""
    link, sent, free_at, answers, frames, due, asked = Link(budget), 0, 0, [], [], 0, 0
    for now in np.arange(0, 20, 0.002).tolist():
        while answers and answers[0] <= now:
            link.answered(answers.pop(0))
        if now >= due and link.delay(now, sent) == 0:
            size = frame_bytes * (now > 0.5)
            query = link.query(now, sent + size)
            sent, due = sent + size + len(query), now + 1 / 30
            frames += [max(free_at - now, 0)] * (now > 5)
            free_at = max(free_at, now) + size / 125 / kbit
            if query == QUERY and not lose(asked := asked + 1):
                answers.append(free_at + round_trip)
    return len(frames) / 15, max(frames)


@pytest.mark.parametrize(
    ("kbit", "round_trip", "frame_bytes"),
    [(2000, 0.06, 12_000), (256, 0.3, 4000), (50_000, 0.2, 30_000), (56, 0.2, 700)],
)
def test_the_link_is_filled_but_not_flooded(kbit, round_trip, frame_bytes):
    rate, longest_queue = simulate(kbit, round_trip, frame_bytes)
    assert rate > 0.85 * min(125 * kbit / frame_bytes, 30)
    assert longest_queue < 0.05 + round_trip / 4


@pytest.mark.parametrize("lose", [lambda number: True, lambda number: number % 40 == 0, lambda number: number > 9])
def test_frames_go_on_when_answers_are_lost(lose):
    assert simulate(10_000, 0.02, 5000, lose=lose)[0] > 10


def test_a_budget_is_kept():
    assert 9 < simulate(10**6, 0, 5000, budget=400)[0] <= 10.1
