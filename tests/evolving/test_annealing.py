"""Annealing against the naive reference."""

import random

import numpy as np
import pytest

import cla_tui
from cla_tui.evolving.algorithms.annealing import Annealing
from cla_tui.evolving.algorithms.variations import DRAWS, vary_ring, vary_torus
from cla_tui.evolving.notation import Rules
from cla_tui.kernels.jit import kernel
from tests import naive_annealing


@pytest.mark.parametrize(("vary", "radius"), [(vary_ring, 1), (vary_torus, 2)])
def test_variations_match_the_reference(vary, radius):
    @kernel
    def compiled(tables, trial, draws, uniformly):
        vary(tables, trial, draws, 5, uniformly)

    rng = random.Random(0)
    for number in range(500):
        rules = rng.choices([rng.getrandbits(2 ** (2 * radius + 1)) for _ in range(1 + number % 4)], k=20)
        draws, uniformly = [rng.getrandbits(8) / 256 for _ in range(DRAWS)], number % 7 == 0
        tables = Rules(rules, radius).tables()
        trial = np.empty_like(tables)
        compiled(tables, trial, np.array(draws, np.float32), uniformly)
        if vary is vary_ring:
            assert list(Rules.from_tables(trial)) == naive_annealing.vary_ring(rules, draws)
        else:
            assert list(Rules.from_tables(trial)) == naive_annealing.vary_torus(rules, draws, 5, uniformly)


def test_annealing_matches_the_reference():
    task = cla_tui.load("density", cells=5, ticks=4, starts="uniform").model.task
    rules, blocks, seen = [232, 184, 30, 226, 204], naive_annealing.density_blocks(7, 5, 3), set()
    annealing = Annealing(task, task.space, Rules(rules).tables(), 7, len(blocks))
    for stage, temperature in enumerate([0.03] * 4 + [0.002] * 4):
        annealing.anneal(stage, 20, temperature, False)
        rules = naive_annealing.anneal(rules, 5, 4, blocks, stage, 20, temperature)
        assert list(Rules.from_tables(annealing.tables)) == rules
        seen.add(tuple(rules))
    assert len(seen) > 3
