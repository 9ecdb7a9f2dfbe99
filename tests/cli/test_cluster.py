"""Sweeps on a Dask cluster."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from cla_tui.runs.sweeps import cluster as dask_workers
from cla_tui.runs.sweeps.table import SweepTable
from tests.samples import queens, read_rows, write_graph

distributed = pytest.importorskip("distributed")
SWEEP = "sweep consensus --runs 40 --steps 5 --seed 1 --output a.csv --scheduler"


@pytest.fixture
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "processes": False, "protocol": "tcp"}
    with distributed.LocalCluster(n_workers=0, threads_per_worker=1, **options) as cluster:
        yield cluster


def after_the_first_rows(monkeypatch, action):
    add = SweepTable._add
    monkeypatch.setattr(SweepTable, "_add", lambda table, some: (len(table) or action(), add(table, some)))


def test_a_cluster_gives_the_same_rows_though_a_worker_is_killed(cli, cluster, monkeypatch, tmp_path):
    write_graph(36, queens(6))
    (elsewhere := tmp_path / "elsewhere").mkdir()  # the workers cannot see the graph
    command = "sweep graph.col --vary actions=6,7 --runs 20 --steps 2000 --seed 1"
    cli(f"{command} --jobs 1 --output local.csv")
    worker = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--nthreads", "1"]
    options = ["--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]
    workers = [subprocess.Popen([*worker, *options], cwd=elsewhere) for _ in range(2)]
    try:
        cluster.wait_for_workers(2, timeout=120)
        after_the_first_rows(monkeypatch, workers[0].kill)
        assert cli(f"{command} --output dask.csv --scheduler {cluster.scheduler_address}").status == 0
        assert workers[0].wait(60) == -9
    finally:
        for process in workers:
            process.kill()
            process.wait()
    assert Path("dask.csv").read_text() == Path("local.csv").read_text()


def test_a_sweep_says_that_it_waits_for_workers(cli, cluster, monkeypatch):
    look_after = dask_workers._Cluster.look_after
    monkeypatch.setattr(dask_workers._Cluster, "look_after", lambda self: (look_after(self), cluster.scale(1)))
    result = cli(f"{SWEEP} {cluster.scheduler_address}")
    assert (result.status, result.err.count("has no workers"), len(read_rows("a.csv"))) == (0, 1, 40)


def test_a_worker_with_other_code_is_refused(cli, cluster, monkeypatch):
    cluster.scale(1)
    monkeypatch.setattr(dask_workers, "code_digest", map(str, range(999)).__next__)
    result = cli(f"{SWEEP} {cluster.scheduler_address}")
    assert (result.status, Path("a.csv").exists()) == (2, False)
    assert "another version of cla-tui" in result.err


def test_a_scheduler_that_stops_gets_a_sentence_and_the_rows_so_far_stay(cli, cluster, monkeypatch):
    cluster.scale(1)
    monkeypatch.setattr(dask_workers, "_CONNECT_SECONDS", 1)
    after_the_first_rows(monkeypatch, cluster.close)
    result = cli(f"{SWEEP} {cluster.scheduler_address}")
    assert (result.status, "Means" in result.out) == (2, True)
    assert f"was lost. {len(read_rows('a.csv'))} runs are done." in result.err


def test_only_workers_need_cla_tui_and_one_without_it_gets_a_sentence(cli):
    script = """
import sys, distributed
sys.modules["cla_tui"] = None
options = {"host": "127.0.0.1", "dashboard_address": None, "processes": False, "protocol": "tcp"}
with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as bare:
        result = cli(f"{SWEEP} {bare.stdout.readline()}")
    assert result.status == 2
    assert re.search("cla-tui: A Dask worker cannot run the sweep: .*Install this same cla-tui.*\n", result.err)
