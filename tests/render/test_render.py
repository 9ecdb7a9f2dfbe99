"""From layers to pixels, and from pixels to an emulated terminal."""

import itertools

import numpy as np
import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cla_tui
from cla_tui.core.metrics import percent
from cla_tui.core.panels import BLANK, CONFIDENCES, Kind, Layer
from cla_tui.render import cells
from cla_tui.render.charts import Chart, Curve, Role, chart_cells
from cla_tui.render.colors import XTERM, TerminalAbilities, ink
from cla_tui.render.encoder import Encoder
from cla_tui.render.viewport import Scale, Viewport, picture
from cla_tui.tui.panels.layout import SMALLEST, Needs, arrange
from cla_tui.tui.terminal.link import QUERY, Link

LOOKS = [
    TerminalAbilities("truecolor"),
    TerminalAbilities("256"),
    TerminalAbilities("16"),
    TerminalAbilities("none"),
    TerminalAbilities("none", ascii=True),
    TerminalAbilities("256", ascii=True),
]
TWO_STATES = [
    (Kind.ACTIONS, 0, 1),
    (Kind.SCORE, 0, 1),
    (Kind.STATES, 0, 1),
    (Kind.GRAY, 0, 255),
    (Kind.PROBABILITIES, CONFIDENCES - 1, 2 * CONFIDENCES - 1),
]


def layer_of(codes, kind=Kind.ACTIONS):
    return Layer(kind, *codes.shape, lambda rows, columns: codes[np.ix_(rows, columns)].astype(np.int16), ())


def pixels_on(screen, left, top, columns, rows):
    def halves(char):
        return {"▀": (char.fg, char.bg), "▄": (char.bg, char.fg), "█": (char.fg, char.fg), " ": (char.bg, char.bg)}[
            char.data
        ]

    return [[halves(screen.buffer[top + y // 2][left + x])[y % 2] for x in range(columns)] for y in range(2 * rows)]


@given(
    st.integers(0, 999),
    st.integers(1, 30),
    st.integers(1, 8),
    st.sampled_from([(Kind.ACTIONS, 2), (Kind.ACTIONS, 64), (Kind.GRAY, 256)]),
)
def test_a_terminal_shows_exactly_the_pixels_meant(seed, columns, rows, palette):
    (kind, count), rng, look = palette, np.random.default_rng(seed), TerminalAbilities()
    screen, encoder, shown = pyte.Screen(40, 12), Encoder(), None
    codes = rng.integers(0, count, (2 * rows, columns))
    for changing in (1, 0.05, 0, 0.5, 0.2):
        codes = np.where(rng.random(codes.shape) < changing, rng.integers(0, count, codes.shape), codes)
        new = cells.picture_cells(
            picture(layer_of(codes, kind), Viewport(0, 0), columns, 2 * rows), columns, rows, look
        )
        update, shown = encoder.changes(shown, new, 7, 2), new
        pyte.Stream(screen).feed(update)
        meant = [[f"{ink(kind, code).rgb:06x}" for code in row] for row in codes.tolist()]
        assert pixels_on(screen, 7, 2, columns, rows) == meant
        assert changing or update == ""
    assert {screen.buffer[y][x].bg for y in range(12) for x in (6, 7 + columns)} == {"default"}


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize(("kind", "one", "other"), TWO_STATES)
def test_two_states_differ_on_every_terminal(look, kind, one, other):
    inks = ink(kind, one), ink(kind, other)
    assert len({look.glyph(each) if look.grain == 2 else look.color(each) for each in inks}) == 2


@pytest.mark.parametrize(("kind", "one", "other"), TWO_STATES)
def test_two_states_differ_in_brightness_so_need_no_color_vision(kind, one, other):
    dark, light = sorted(
        np.dot((np.array(XTERM[ink(kind, code).number]) / 255) ** 2.2, (0.2126, 0.7152, 0.0722))
        for code in (one, other)
    )
    assert (light + 0.05) / (dark + 0.05) > 1.8


@pytest.mark.parametrize("room", [50, 34, 25, 13, 7])
def test_shrinking_keeps_a_checkerboard(room):
    shown = picture(layer_of(np.indices((100, 100)).sum(axis=0) % 2), Viewport(0, 0), room, room)
    assert "shrunk" in shown.framing
    assert 0.4 < shown.codes.mean() < 0.6


@given(st.integers(0, 202), st.integers(0, 100), st.integers(5, 60))
def test_shrinking_never_hides_a_lone_penalty(x, y, room):
    run = cla_tui.load(width=203, height=101, threshold=0)
    run.step()
    run.model.layout.grid(run.model.rewards)[y, x] = 0
    shown = picture(run.view().content("score"), Viewport(0, 0), room, room)
    assert np.argwhere(shown.codes != 1).tolist() == [[y // shown.scale.shrink, x // shown.scale.shrink]]


def test_a_window_reads_only_what_it_shows():
    def read(rows, columns):
        assert (len(rows), len(columns)) == (10, 20)
        return (rows[:, None] + columns).astype(np.int16)

    shown = picture(Layer(Kind.GRAY, 4096, 4096, read, ()), Viewport(5000, 100, Scale(2)), 40, 20)
    assert (shown.framing, shown.cell_at(39, 0), shown.codes[0, -1]) == ("2:1 window", (4095, 95), 4190)


def test_no_action_is_shown_before_the_first_epoch():
    assert (picture(cla_tui.load().view().content("actions"), Viewport(0, 0), 48, 48).codes == BLANK).all()


@pytest.mark.parametrize("look", LOOKS)
def test_charts_survive_values_that_would_abort_plotext(look):
    curve = Curve("odd", Role.MAIN, np.array([1, 2, 3, 4, 1e18]), np.array([0.5, np.nan, -1e30, np.inf, 0.5]))
    text = "".join(
        cells.split(cell)[0]
        for cell in chart_cells(Chart((curve,), 100, ((50, "alpha 1"),)), 40, 8, look).ravel().tolist()
    )
    assert "100%" in text
    assert "alpha 1" in text


def test_only_exact_shares_read_as_all_or_none():
    assert [percent(share) for share in (0, 1e-9, 0.5, 0.99999, 1)] == ["0.0%", "0.1%", "50.0%", "99.9%", "100.0%"]


@given(
    st.integers(SMALLEST[0], 300),
    st.integers(SMALLEST[1], 90),
    st.integers(1, 500),
    st.none() | st.integers(1, 500),
    st.none() | st.integers(0, 3),
    st.booleans(),
)
def test_panels_never_overlap_or_leave_the_screen(width, height, across, down, maximized, inspecting):
    placed = arrange(width, height, Needs(across, down, 2, 1, maximized, inspecting, across))
    regions = [*filter(None, placed.panels), placed.parameters, placed.status, placed.notes, placed.footer]
    assert all(0 <= r.x < r.right <= width and 0 <= r.y < r.bottom <= height for r in regions)
    assert not any(one.intersection(other) for one, other in itertools.combinations(regions, 2))
    assert all(panel.height > 2 for panel in placed.panels if panel)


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
