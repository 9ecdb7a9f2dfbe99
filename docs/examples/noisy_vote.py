"""Cells learn to agree, although their judge sometimes lies."""

from cla_tui import Parameter

LIES = Parameter(0.1, 0, 1, "The chance that a verdict is reversed.")


def judge(actions, neighbors, rng, lies=LIES):
    agreement = (neighbors == actions).mean(axis=0)
    return abs((rng.random(actions.shape) < lies) - agreement)
