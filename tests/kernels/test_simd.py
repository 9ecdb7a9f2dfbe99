"""The compiled vectors against their NumPy definitions, and the random streams."""

import numpy as np
import pytest

from cla_tui.kernels import simd
from cla_tui.kernels.jit import kernel
from cla_tui.kernels.randomness import Purpose, shares, stream, substream
from tests import naive


def every_operation(words, floats, bytes_, out_words, out_floats, sums):
    a, b, x = simd.load(words, 0), simd.load(words, 1), simd.load(floats, 3)
    simd.store(out_words, 0, simd.where(a < b, (a + b) * 7 - 1, (a ^ ~b) >> 3 | a & 5))
    simd.store(out_words, 1, simd.popcount(a) + simd.lane_numbers() + simd.reinterpret(x, np.uint32))
    simd.store(out_words, 2, simd.convert(simd.load(bytes_, 5), np.uint32) + simd.splat(np.uint32(9)))
    simd.store(
        out_floats, 0, simd.where(x >= 0.5, 1 - x * x, simd.convert(simd.convert(x * 100, np.int32), np.float32))
    )
    sums[0], sums[1] = simd.total(simd.load_bytes(bytes_, 1)), simd.total(simd.load_bytes(bytes_, 2) > 99)
    sums[2] = simd.pack((a != b) & (x <= 0.7))


def test_compiled_vectors_do_what_numpy_does(monkeypatch, tmp_path):
    monkeypatch.setattr("cla_tui.kernels.compiler.cache_folder", lambda: tmp_path)  # its key covers only the package
    rng = np.random.default_rng(0)
    inputs = rng.integers(0, 2**32, (2, 16), np.uint32), rng.random(32, np.float32), rng.integers(0, 256, 80, np.uint8)
    results = []
    for function in (every_operation, kernel(every_operation)):
        outputs = np.zeros((3, 16), np.uint32), np.zeros(16, np.float32), np.zeros(3, np.int64)
        function(*inputs, *outputs)
        results.append([output.tolist() for output in outputs])
    assert results[0] == results[1]


def test_streams_match_the_reference():
    ours = shares(substream(stream(2**63 - 1, Purpose.ACTIONS), 7), 40)
    assert ours.tolist() == [naive.share(naive.key(2**63 - 1, 0, naive.ACTIONS, 7), at) for at in range(40)]


@pytest.mark.parametrize("lag", [0, 1, 2, 16, 50, 512, 4096])
def test_streams_of_nearby_seeds_steps_and_cells_are_unrelated(lag):
    count = 200_000
    keys = [substream(stream(seed, Purpose.ACTIONS), step) for seed in range(4) for step in range(4)]
    draws = np.array([shares(key, count + lag) for key in keys])
    correlations = np.corrcoef(draws[:, :count], draws[:, lag:])[:16, 16:] - np.eye(16) * (lag == 0)
    assert np.abs(correlations).max() < 4.5 / np.sqrt(count)
    if lag:
        pairs = np.bincount(((draws[:, :count] * 16).astype(int) * 16 + (draws[:, lag:] * 16).astype(int)).ravel())
        assert 160 < ((pairs - pairs.mean()) ** 2 / pairs.mean()).sum() < 360  # chi-squared, 255 degrees of freedom
