"""Consensus through the Python interface: beside its peers, across sizes and cores, and under each scheme."""

import os
import resource
import subprocess
import tempfile
from functools import cache, partial

import cla_tui
from cla_tui.core.parallel import job_count
from cla_tui.learning.schemes import SCHEMES
from cla_tui.runs.presets import preset_names, preset_values
from tests.benchmarks import baselines
from tests.benchmarks.timing import best_seconds, row, table
from tests.terminal import APP


@cache
def _jax_epochs(size, epochs):
    import jax
    import jax.numpy as jnp

    def epoch(chance, key):
        actions = jax.random.uniform(key, chance.shape) < chance
        padded = jnp.pad(actions.astype(jnp.uint8), 1, "wrap")
        ones = sum(padded[1 + dy : 1 + dy + size, 1 + dx : 1 + dx + size] for dx, dy in baselines.MOORE)
        score = jnp.where(actions, ones, 8 - ones)
        rewarded = score >= 4
        chance += jnp.where(rewarded, 0.1, 0.1) * ((actions == rewarded) - chance)
        return chance, (rewarded.mean(), score.mean() / 8, actions.mean())

    keys = jax.random.split(jax.random.key(1), epochs)
    scan = jax.jit(lambda keys: jax.lax.scan(epoch, jnp.full((size, size), 0.5, jnp.float32), keys))
    return lambda: jax.block_until_ready(scan(keys))


def consensus_jax(size, epochs):
    return _jax_epochs(size, epochs)()


def _rate(updates, source="consensus", jobs=1, **params):
    """Million cell updates a second."""
    run = cla_tui.load(source, seed=1, jobs=jobs, **params)
    epochs = updates // run.model.topology.size
    return epochs * run.model.topology.size / best_seconds(lambda: run.step(epochs), 3) / 1e6


def beside_peers():
    cores, peers = job_count(None), (baselines.consensus_numpy, baselines.consensus_numba, consensus_jax)
    table(
        *("Million cell updates a second", "One core", f"{cores} cores", "NumPy", "Plain numba", f"JAX, {cores} cores"),
        *("One core over the best peer", "Gain from the cores"),
    )
    for size in (48, 256, 512, 2048, 4096):
        one, every = (_rate(2 * 10**9, width=size, height=size, jobs=jobs) for jobs in (1, cores))
        epochs = max(2 * 10**7 // size**2, 3)
        theirs = [size**2 * epochs / best_seconds(partial(peer, size, epochs), 2) / 1e6 for peer in peers]
        rates = (f"{rate:,.0f}" for rate in (one, every, *theirs))
        row(f"{size}x{size}", *rates, f"{one / max(theirs):.0f}x", f"{every / one:.2f}x")


def schemes():
    table("The cost of an epoch, over linear's", *SCHEMES, "linear, activity 0.5")
    runs = {
        "consensus": {},
        "consensus, 8 actions": {"actions": 8},
        "consensus, 1024x1024": {"width": 1024, "height": 1024},
        "bandit": {"source": "bandit"},
        "communities, 1,000 nodes": {"source": "communities", "nodes": 1000},
    }
    for name, params in runs.items():
        rate = partial(_rate, 10**6 if "nodes" in params else 10**8, **params)
        rates = [*(rate(scheme=scheme, activity=1) for scheme in SCHEMES), rate(scheme="linear", activity=0.5)]
        row(name, *(f"{rates[0] / other:.1f}x" for other in rates))


def _cold_seconds(preset):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as cache:
        steps = min(preset_values(preset).get("steps", 1), 1)  # a preset that only tests its rules takes none
        command, variables = [*APP, "run", preset, "--steps", str(steps)], os.environ | {"NUMBA_CACHE_DIR": cache}
        subprocess.run(command, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cold_starts():
    table("One step with no compiled kernels", "CPU seconds", "Over consensus")
    least = min(_cold_seconds("consensus") for _ in range(2))
    for preset in preset_names():
        seconds = _cold_seconds(preset)
        row(preset, f"{seconds:.1f}", f"{seconds / least:.1f}x")


BENCHMARKS = {"grids": beside_peers, "schemes": schemes, "compiling": cold_starts}
