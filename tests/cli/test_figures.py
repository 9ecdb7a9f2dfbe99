"""Figures of runs and of sweeps."""

import itertools
import os
import re
import subprocess
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import cla_tui
from cla_tui.core.metrics import Metric
from cla_tui.core.panels import Bars, Kind
from cla_tui.render.figure_panels import draw_content
from cla_tui.render.figure_sweeps import sweep_figure
from cla_tui.render.figures import write_diagrams
from tests.samples import edited, queens, state, write_graph
from tests.terminal import APP


def stepped(source, steps=12, **params):
    run = cla_tui.load(source, seed=1, **params)
    run.step(steps)
    return run


def colors_in(axes):
    return {tuple(color) for image in axes.images for color in image.get_array().reshape(-1, 3).tolist()}


@pytest.mark.parametrize("preset", ["consensus", "sync", "denoise", "pathfinding", "coloring", "gkl"])
def test_figures_and_recordings(cli, preset):
    cli(f"run {preset} --seed 77 --steps 12 --plot a.svg --record a.gif")
    assert "seed=77" in Path("a.svg").read_text()
    assert Image.open("a.gif").n_frames == 13


@pytest.mark.parametrize(
    ("source", "params", "panel"),
    [
        ("coloring", {"actions": 20}, "actions"),
        ("consensus", {}, "probabilities"),
        ("coloring", {}, "probabilities"),
        ("density", {}, "rules"),
        ("density", {}, "fitness"),
    ],
)
def test_every_color_of_a_picture_is_in_its_legend_or_its_color_bar(source, params, panel):
    axes = stepped(source, **params).plot(panel).axes[0]
    patches = axes.get_legend().findobj(lambda artist: hasattr(artist, "get_facecolor")) if axes.get_legend() else []
    listed = {tuple(np.rint(np.array(patch.get_facecolor()[:3]) * 255).tolist()) for patch in patches}
    assert len(colors_in(axes)) > 5
    assert colors_in(axes) <= listed.union(*map(colors_in, axes.child_axes))


def test_each_case_has_its_own_axis_of_ticks():
    cases = stepped("density", 0).plot("diagram").axes[0].child_axes
    assert len(cases) == 3
    for axes in cases:
        assert (axes.get_yticks()[0], axes.get_ylim()[0]) == (0, len(axes.images[0].get_array()) - 0.5)


def test_the_chart_has_the_history_and_the_reference_and_drawing_changes_nothing():
    run, mine = stepped("density"), Figure().add_subplot()
    before = state(run)
    assert run.plot("Chart", ax=mine) is mine.figure
    fitness, best, reference = mine.lines
    np.testing.assert_equal([fitness.get_ydata(), best.get_ydata()], [run.history["fitness"], run.history["best"]])
    assert reference.get_label().startswith("232 alone")
    assert state(run) == before
    with pytest.raises(cla_tui.InputError, match="Name the panel to draw: use diagram"):
        run.plot(ax=mine)


def test_a_graph_is_drawn_with_its_edges_and_clashes_and_named_without_its_folder(cli):
    Path("secret").mkdir()
    run = stepped(write_graph(25, queens(5), "secret/$x^$.col"), 1, actions=5)
    edges, clashes, nodes = run.plot("graph").axes[0].collections
    assert (len(edges.get_segments()), len(clashes.get_segments())) == (160, run.metrics["conflicts"])
    assert len(nodes.get_offsets()) == 25
    write_graph(2, [(1, 2)], "secret/b.col")
    for command in (
        "run secret/$x^$.col",
        "sweep coloring --vary graph=secret/$x^$.col,secret/b.col --jobs 1 --runs 2",
    ):
        cli(f"{command} --steps 5 --plot a.svg")
        assert "$x^$.col" in Path("a.svg").read_text()
        assert "secret" not in Path("a.svg").read_text()


def test_bars_and_the_frames_of_a_torus():
    draw_content(axes := Figure().add_subplot(), Bars(("a", "b"), (0.25, 0.75)), "Chances", "Epoch")
    assert [bar.get_height() for bar in axes.patches] == [0.25, 0.75]
    write_diagrams("a.svg", {}, [(np.zeros((11, 4, 5), int), "solved")], Kind.STATES)
    assert Path("a.svg").read_text().count("<!-- tick ") == 6 and "tick 5" in Path("a.svg").read_text()


@pytest.mark.parametrize(("betas", "lines", "heat_maps"), [(2, 2, 0), (5, 0, 1), (9, 0, 1)])
def test_two_varied_keys_give_lines_or_a_heat_map(betas, lines, heat_maps):
    metric, means = Metric("rewarded", ""), np.linspace(0, 1, 5 * betas)
    varied = {"beta": list(range(betas)), "alpha": [0.1, 0.2, 0.3, 0.4, 0.5]}
    axes = sweep_figure({}, varied, {metric: means[:, None].repeat(3, axis=1)}, {}, "Epoch", metric).axes[0]
    assert (len(axes.containers), len(axes.images)) == (lines, heat_maps)
    drawn = axes.images[0].get_array().T if heat_maps else [line[0].get_ydata() for line in axes.containers]
    assert np.ravel(drawn).tolist() == means.tolist()


def test_a_figure_is_written_whatever_matplotlib_is_set_to():
    Path("matplotlibrc").write_text("text.usetex: True\nbackend: module://missing\n")
    env = os.environ | {"MPLBACKEND": "no such backend"}
    words = "sweep consensus --vary beta=0,0.1 --runs 2 --jobs 1 --curves c.csv --plot a.svg --panel curves"
    subprocess.run([*APP, *words.split()], env=env, check=True)
    assert "10th to 90th percentile" in Path("a.svg").read_text()


@pytest.mark.parametrize("preset", ["density", "pathfinding", "communities"])
def test_no_panel_runs_into_another_or_off_the_page(preset):
    figure = stepped(preset, 200).plot()
    figure.draw_without_rendering()
    boxes = list({axes.get_position().bounds: axes.get_tightbbox() for axes in figure.axes[::-1]}.values())
    assert len(boxes) > 1
    assert not [pair for pair in itertools.combinations(boxes, 2) if pair[0].fully_overlaps(pair[1])]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_an_axis_of_shares_is_not_numbered_past_100_percent():
    metric = Metric("rewarded", "")
    figure = sweep_figure({}, {"beta": [0.001, 0.01, 0.1]}, {metric: np.ones((3, 3))}, {}, "Epoch", metric)
    figure.draw_without_rendering()
    labels = [label.get_text() for label in figure.axes[0].get_yticklabels() if label.get_text()]
    assert (labels[-1], figure.axes[0].get_xscale()) == ("100%", "log")


def test_the_curve_of_a_sweep_is_of_a_metric_that_every_step_has(cli):
    cli("sweep pathfinding --runs 2 --jobs 1 --curves c.csv --plot a.svg --panel curves")
    assert "<!-- reached -->" in Path("a.svg").read_text()


def test_the_chart_marks_changes_and_edits():
    marks = edited("consensus").plot("chart").axes[0].texts
    assert [(mark.xy[0], mark.get_text()) for mark in marks] == [(5, "beta 0.3"), (9, "paint")]


def test_trace_draws_each_case_under_its_verdict(cli):
    out = cli("trace density --rules 232 --test-cases 4 --seed 1 --plot a.svg").out
    assert len(re.findall("<!-- tick -->", Path("a.svg").read_text())) == 4
    assert Path("a.svg").read_text().count("want all") == out.count("want all") == 4


def test_a_recording_lays_its_graph_out_once(cli, monkeypatch):
    calls, layout = [], nx.spring_layout
    monkeypatch.setattr(nx, "spring_layout", lambda *given, **options: calls.append(1) or layout(*given, **options))
    cli(f"run {write_graph(25, queens(5))} --set scheme=linear --set actions=5 --seed 1 --steps 4 --record a.gif")
    assert (Image.open("a.gif").n_frames, len(calls)) == (5, 1)
