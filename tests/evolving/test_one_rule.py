"""The kernel for one rule in every cell, against the naive reference and against the kernel for a rule a cell."""

import os
import random
import subprocess
import sys

import numpy as np
import pytest

import cla_tui
from cla_tui.evolving.notation import Rules, read_rules
from tests import naive

SETTLING = {1: [232, 184, 51, 1], 2: [0xFEE8E880, 0x0117177F], 3: ["gkl", "coevolution2", "phi-sync"]}


def task_of(problem, **params):
    return cla_tui.load(problem, seed=0, **params).model.task


def rules_for(radius):
    known = [read_rules(str(rule)).numbers[0] for rule in SETTLING[radius]]
    return [*known, random.Random(radius).getrandbits(2 ** (2 * radius + 1))]


@pytest.mark.parametrize(
    ("problem", "cells", "ticks", "radius", "count"),
    [
        ("density", 7, 1, 3, 70),
        ("density", 13, 27, 3, 130),
        ("density", 8, 6, 1, 520),
        ("sync", 3, 1, 1, 9),
        ("sync", 11, 30, 3, 65),
        ("sync", 9, 7, 2, 129),
    ],
)
def test_sums_match_the_reference(problem, cells, ticks, radius, count):
    task, rules = task_of(problem, cells=cells, ticks=ticks, radius=radius, starts="coin"), rules_for(radius)
    starts, expected = list(naive.starts(5, problem, "coin", cells, count)), []
    for rule in rules:
        points, solved = zip(*(naive.play(problem, [rule] * cells, radius, s, ticks) for s in starts), strict=True)
        expected.append([sum(map(sum, points)), sum(sum(case) ** 2 for case in points), sum(solved)])
    assert task.uniform_sums(Rules(rules, radius).tables(), 5, range(-(-count // 512)), count).tolist() == expected


@pytest.mark.parametrize(("problem", "cells", "ticks"), [("density", 149, 298), ("density", 62, 99), ("sync", 49, 80)])
def test_setting_settled_cases_aside_changes_no_count(problem, cells, ticks):
    task = task_of(problem, cells=cells, ticks=ticks, radius=3, starts="coin")
    rules, blocks, count = Rules(rules_for(3), 3).tables(), range(1, 31), 30 * 512 + 77
    expected = np.zeros((len(rules), 3), int)
    for block in blocks:
        for sums, rule in zip(expected, rules, strict=True):
            points, solved = task.outcomes(np.tile(rule, (cells, 1)), task.cases(3, block, count))
            sums += points.sum(dtype=int), (points.sum(axis=1, dtype=int) ** 2).sum(), solved.sum(dtype=int)
    assert task.uniform_sums(rules, 3, blocks, count).tolist() == expected.tolist()


LOOKUPS = """
import numpy as np
from cla_tui.kernels import bytewise, jit, simd

def both(table, index, word, out):
    lower, upper = simd.load_bytes(table, 0), simd.load_bytes(table, 64)
    for at in range(0, 256, 64):
        simd.store(out, at, bytewise.look_up(lower, upper, simd.load_bytes(index, at)))
    simd.store(out, 256, bytewise.unpack(word))

rng, outs = np.random.default_rng(0), np.zeros((2, 320), np.uint8)
inputs = rng.integers(0, 2, 128, np.uint8), rng.permutation(256).astype(np.uint8), np.uint64(0xF0123456789ABCDE)
both(*inputs, outs[0])
jit.kernel(both)(*inputs, outs[1])
assert outs[0].any() and (outs[0] == outs[1]).all()
"""


@pytest.mark.parametrize("feature", ["avx512vbmi", "avx512bw", "avx2", ""])
def test_lookups_do_what_numpy_does_with_any_instructions(feature, tmp_path):
    from llvmlite.binding import get_host_cpu_features

    if feature and not get_host_cpu_features().get(feature):
        pytest.skip(f"this processor lacks {feature}")
    (tmp_path / "lookups.py").write_text(LOOKUPS)
    target = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": feature and f"+{feature}", "NUMBA_CACHE_DIR": tmp_path}
    subprocess.run([sys.executable, tmp_path / "lookups.py"], env=os.environ | target, check=True)
