"""However a command ends, it keeps its work and says what is missing."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import cla_tui
from cla_tui.core import interrupts
from cla_tui.evolving.algorithms.search import Search
from cla_tui.runs.sweeps.table import SweepTable
from cla_tui.runs.timeline import Timeline
from tests.samples import read_rows
from tests.terminal import APP, Terminal


def test_ctrl_c_keeps_the_work_so_far():
    with Terminal(*APP, "run", "consensus", "--steps", 10**11, "--save", "a.npz", "--json") as terminal:
        terminal.shows("Epochs.*[1-9]")
        terminal.type("\x03")
        assert terminal.exit_status() == 130
        steps = json.loads(terminal.stream[terminal.stream.rindex(b'{"problem": "consensus", "seed"') :])["steps"]
    assert cla_tui.load("a.npz").steps == steps > 0


def test_ctrl_c_during_a_long_test_still_reports_the_rules():
    with Terminal(*APP, "run", "density", "--test-cases", 10**11) as terminal:
        terminal.shows("Testing")
        terminal.type("\x03")
        assert terminal.exit_status() == 130
        assert "cells by rule" in terminal.text()


def signal_at(monkeypatch, owner, method, number, when=lambda *arguments: True):
    """That signal arrives whenever the method returns."""
    usual = getattr(owner, method)

    def signaling(*arguments, **options):
        result = usual(*arguments, **options)
        if when(*arguments):
            signal.raise_signal(number)
        return result

    monkeypatch.setattr(owner, method, signaling)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_any_signal_to_stop_keeps_a_runs_work_and_a_sweeps(cli, monkeypatch, number):
    with monkeypatch.context() as patch:
        signal_at(patch, Timeline, "advance", number)
        result = cli("run consensus --save a.npz --history a.csv --record a.gif --json")
    assert (result.status, result.json()["steps"], len(read_rows("a.csv"))) == (128 + number, 1, 1)
    assert cla_tui.load("a.npz").seed == result.json()["seed"]
    assert "a.gif was not written" in result.err
    signal_at(monkeypatch, SweepTable, "_add", number)
    result = cli("sweep consensus --jobs 1 --output b.csv")
    assert (result.status, len(read_rows("b.csv"))) == (128 + number, 1)
    assert read_rows("b.csv")[0]["seed"] in result.out


def test_a_killed_search_keeps_its_rules_and_its_seed(cli, monkeypatch):
    signal_at(monkeypatch, Search, "_check_time", signal.SIGTERM, when=lambda search, *_: search.rounds)
    result = cli("search density --set cells=15 --jobs 1 --seconds 999 --output a.txt --json")
    assert (result.status, result.json()["rounds"]) == (143, 1)
    assert Path("a.txt").read_text().strip() == result.json()["rules"]


def test_a_dropped_link_keeps_the_work():
    with Terminal(*APP, "run", "consensus", "--steps", 10**11, "--save", "a.npz", "--output", "a.png") as terminal:
        terminal.shows("Epochs.*[1-9]")
        terminal.hang_up()
        assert terminal.process.wait(60) == 129
    assert cla_tui.load("a.npz").steps > 0
    assert Image.open("a.png").size == (48, 48)


def test_a_hangup_stays_ignored_under_nohup(cli, monkeypatch):
    signal_at(monkeypatch, Timeline, "advance", signal.SIGHUP)
    usual = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        assert cli("run consensus --json").json()["steps"] == 500
    finally:
        signal.signal(signal.SIGHUP, usual)


def test_a_second_ctrl_c_loses_no_file_and_a_third_only_the_one_in_hand(cli, monkeypatch):
    monkeypatch.setattr(interrupts, "_REPEAT_SECONDS", 0)
    signal_at(monkeypatch, Timeline, "advance", signal.SIGINT)
    signal_at(monkeypatch, os, "fsync", signal.SIGINT)
    signal_at(monkeypatch, np, "savez", signal.SIGINT)
    result = cli("run consensus --save a.npz --history a.csv --output a.png --json")
    assert (result.status, result.json()["steps"]) == (130, 1)
    assert sorted(path.name for path in Path().iterdir()) == ["a.csv", "a.png"]
    assert re.findall(r"(\S+) was not written", result.err) == ["a.npz"]


def test_one_failed_write_costs_neither_the_other_files_nor_the_report(cli):
    result = cli("run consensus --history /dev/full --save a.npz --record a.gif --steps 3 --json")
    assert (result.status, result.json()["steps"], cla_tui.load("a.npz").steps) == (2, 3, 3)
    assert Path("a.gif").exists()
    assert result.err == "cla-tui: /dev/full was not written: No space left on device.\n"


@pytest.mark.parametrize(
    "command", ["run sync --steps 1", "search sync --set cells=7 --rounds 1", "sweep sync --runs 1"]
)
def test_a_full_stdout_costs_no_file(cli, monkeypatch, command):
    with Path("/dev/full").open("w") as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        result = cli(f"{command} --output a.txt")
    assert (result.status, result.err) == (2, "cla-tui: Cannot print the result: No space left on device.\n")
    assert Path("a.txt").read_text()


def test_another_failure_of_the_system_is_not_blamed_on_stdout(cli, monkeypatch):
    def refuse(*arguments):
        raise OSError(24, "Too many open files")

    monkeypatch.setattr(os, "pipe", refuse)
    assert "Too many open files. Try fewer --jobs" in cli("sweep consensus --jobs 16").err
    monkeypatch.setattr(Timeline, "advance", refuse)
    assert "cla-tui: The system refused: Too many open files." in cli("run consensus").err


def test_closed_streams_cost_no_file():
    subprocess.run(["sh", "-c", '"$@" >&- 2>&-', "sh", *APP, "run", "consensus", "--save", "a.npz"], check=True)
    assert cla_tui.load("a.npz").steps == 500
