"""What the screen shows: every preset at the usual sizes, and a few screens in full."""

import itertools
import math
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from textual.geometry import Region

from cla_tui.core.view import Form, Panel
from cla_tui.render.colors import TerminalAbilities
from cla_tui.runs.reproducing import as_arguments
from cla_tui.runs.settings import settings as typed
from cla_tui.runs.storage.autosave import Resumed
from cla_tui.tui.panels.frames import filled
from cla_tui.tui.panels.layout import SMALLEST, Needs, arrange, body_of
from cla_tui.tui.simulation.open_runs import entries_for
from cla_tui.tui.sizing import open_fitted
from docs import keys
from tests.samples import PRESETS
from tests.tui.pilot import showing, watching

COLOR = TerminalAbilities()
SNAPSHOTS = Path(__file__).parent / "snapshots"


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (200, 50)], ids=str)
@pytest.mark.parametrize("preset", PRESETS)
async def test_every_preset_fills_the_screen_whole(preset, size):
    async with showing(Resumed(entries_for(open_fitted(preset, [], size, COLOR))), size) as user:
        await user.press("n", "n")
        await user.sees(r"((Epoch|Generation) 2|Case 2, .*) +paused")
        placed, run = user.app.view.composition.arrangement, user.snapshot.edited
        await user.until(lambda: len(user.snapshot.frame.drawings) == len(placed.runs[0]))
        assert not any(drawing.framing for drawing in user.snapshot.frame.drawings.values())
        pictures = [
            filled(panel, frame, COLOR) for panel, frame in placed.runs[0].items() if panel.form is not Form.SUMMARY
        ]
        assert sum(map(math.prod, pictures)) >= 0.35 * math.prod(size)
        assert run.view.is_playback or user.app.view.composition.chart.drawing.area.rows - 1 >= (
            6 if size[1] < 36 else 9
        )
        assert f"{run.view.size_label(run.params)}  seed {run.params.seed}" in user.text()


@pytest.mark.parametrize(("given", "width"), [({}, 38), ({"alpha": 0.2}, 38), ({"seed": 1}, 48), ({"height": 9}, 48)])
def test_a_world_is_fitted_only_without_a_seed_or_a_size(given, width):
    Path("mine.toml").write_text(
        'problem = "consensus"\n' + "".join(f"{key} = {value}\n" for key, value in given.items())
    )
    for source, overrides in (("consensus", typed(given, "a test")), ("mine.toml", [])):
        assert open_fitted(source, overrides, (120, 36), COLOR).recipe.params.width == width


panels = st.builds(
    lambda form, width, height: (
        form,
        width * (form not in (Form.NETWORK, Form.SUMMARY)),
        height * (form is Form.PICTURE),
    ),
    st.sampled_from(Form),
    st.integers(1, 300),
    st.integers(1, 300),
)


@settings(max_examples=150)
@given(
    st.integers(SMALLEST[0], 300),
    st.integers(SMALLEST[1], 90),
    st.lists(panels, min_size=1, max_size=5),
    st.integers(1, 2),
    st.tuples(*[st.booleans()] * 3),
)
def test_panels_never_overlap_or_leave_the_screen(width, height, shapes, runs, flags):
    body, own = (
        body_of(width, height),
        tuple(Panel(str(at), "", "A caption.", *shape) for at, shape in enumerate(shapes)),
    )
    placed = arrange(body, Needs((own,) * runs, TerminalAbilities(ascii=flags[0]), *flags[1:]))
    frames = [
        *(frame for frames in placed.runs for frame in frames.values()),
        *filter(None, (placed.chart, placed.inspector)),
    ]
    regions = [*frames, *filter(None, [placed.parameters])]
    assert all(own[0] in frames for frames in placed.runs)
    assert all(min(frame.size) > 2 for frame in frames)
    assert Region.from_union(regions) == body
    assert not any(one.intersection(other) for one, other in itertools.combinations(regions, 2))


async def test_tab_brings_a_hidden_panel_into_view():
    async with watching("sipper-density") as user:
        await user.sees("tab more panels")
        await user.press("tab", "tab")
        await user.sees("Cell fitness")


@pytest.mark.parametrize(
    ("name", "preset", "size", "params", "presses"),
    [
        ("consensus", "consensus", (80, 24), {"width": 12, "height": 11}, "n" * 12),
        ("inspector", "consensus", (120, 36), {"width": 19, "height": 18}, "n" * 12 + "il"),
        ("two-runs", "consensus", (80, 24), {"width": 18, "height": 11}, ["v", "down", *["left"] * 7, *"n" * 12]),
        ("ring", "density", (120, 36), {"cells": 15, "steps": 30}, ["ctrl+p", "3", "0", "enter", *["full_stop"] * 22]),
    ],
)
async def test_the_screen_is_as_it_was(name, preset, size, params, presses):
    """Without color, the text is the whole screen. UPDATE_SNAPSHOTS=1 writes it anew."""
    path = SNAPSHOTS / f"{name}.txt"
    async with watching(preset, size, abilities=TerminalAbilities("none"), **params) as user:
        await user.press(*presses)
        if os.environ.get("UPDATE_SNAPSHOTS"):
            await user.pilot.pause(3)
            path.write_text(user.screen_text(), "utf-8")
        assert await user.until(lambda: user.screen_text() == path.read_text("utf-8"))


def test_the_manuals_table_of_keys_is_up_to_date():
    assert keys.with_keys(page := keys.PAGE.read_text("utf-8")) == page, "Run python -m docs.keys"


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (200, 50)], ids=str)
def test_two_graphs_side_by_side_get_the_same_room(size):
    graph = Panel("graph", "", "", Form.NETWORK, 0, 0)
    one, other = arrange(body_of(*size), Needs(((graph,),) * 2, COLOR)).runs
    assert one[graph].width == other[graph].width


@pytest.mark.parametrize("changes", [{}, {"steps": 77}], ids=["as-it-is", "steps"])
@pytest.mark.parametrize("preset", PRESETS)
def test_the_command_that_repeats_a_fitted_run_names_its_preset(preset, changes):
    recipe = open_fitted(preset, typed(changes, "a test"), (120, 36), COLOR).recipe
    source, _, seed, *words = as_arguments(recipe, with_steps=True)
    given = {"seed": seed, **dict(word.split("=") for word in words[1::2])}
    assert (source, open_fitted(source, typed(given, "a test"), (80, 24), COLOR).recipe.params) == (
        preset,
        recipe.params,
    )


async def test_the_charts_legend_holds_no_cut_name():
    async with watching("density", (120, 36), steps=3) as user:
        await user.press(*"nnna")
        await user.sees("(?s)Kept generation.*median of")
        assert "━ …" not in user.text()


async def test_a_picture_is_left_out_rather_than_shrunk_to_a_few_pixels():
    async with watching("density-2d", abilities=TerminalAbilities("none")) as user:
        await user.next_frame()
        assert {drawing.framing for drawing in user.snapshot.frame.drawings.values()} <= {"", "shrunk 1:2"}
