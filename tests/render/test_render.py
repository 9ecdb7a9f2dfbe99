"""From layers to pixels, and from pixels to an emulated terminal."""

import numpy as np
import pyte
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cla_tui
from cla_tui.core.metrics import percent
from cla_tui.core.panels import BLANK, CONFIDENCES, Kind, Layer, Network
from cla_tui.render import cells
from cla_tui.render.cells import Area, Packing
from cla_tui.render.colors import XTERM, TerminalAbilities, ink
from cla_tui.render.drawings.axes import fitted_axis
from cla_tui.render.drawings.chart import Chart, ChartDrawing, Curve, Role
from cla_tui.render.drawings.network import NetworkDrawing, NetworkWindow
from cla_tui.render.encoder import encoded_changes
from cla_tui.render.viewport import Scale, Viewport, picture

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
    screen, shown = pyte.Screen(40, 12), None
    codes = rng.integers(0, count, (2 * rows, columns))
    for changing in (1, 0.05, 0, 0.5, 0.2):
        codes = np.where(rng.random(codes.shape) < changing, rng.integers(0, count, codes.shape), codes)
        new = cells.picture_cells(
            picture(layer_of(codes, kind), Viewport(0, 0), columns, 2 * rows), columns, rows, look
        )
        update, shown = encoded_changes(shown, new, 7, 2), new
        pyte.Stream(screen).feed(update)
        meant = [[f"{ink(kind, code).rgb:06x}" for code in row] for row in codes.tolist()]
        assert pixels_on(screen, 7, 2, columns, rows) == meant
        assert changing or update == ""
    assert {screen.buffer[y][x].bg for y in range(12) for x in (6, 7 + columns)} == {"default"}


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize(("kind", "one", "other"), TWO_STATES)
def test_two_states_differ_on_every_terminal(look, kind, one, other):
    inks = ink(kind, one), ink(kind, other)
    assert len({look.glyph(each) if look.needs_glyphs else look.color(each) for each in inks}) == 2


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


def text_of(drawing):
    return "\n".join("".join(cells.split(cell)[0] for cell in row) for row in drawing.cells.tolist())


@pytest.mark.parametrize("look", LOOKS)
def test_charts_survive_values_that_would_abort_plotext(look):
    curve = Curve("odd", Role.MAIN, np.array([1, 2, 3, 4, 1e18]), np.array([0.5, np.nan, -1e30, np.inf, 0.5]))
    text = text_of(ChartDrawing(Chart((curve,), 100, ((50, "alpha 1"),)), Area(40, 8, look)))
    assert "50%" in text
    assert "alpha 1" in text


@settings(max_examples=300)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=3), st.sampled_from([None, 1, 30, 1e7]), st.integers(4, 40))
def test_an_axis_holds_its_data_and_each_label_is_the_value_of_its_row(shares, scale, rows):
    values = np.round(np.array(shares) * scale) if scale else np.array(shares)
    axis = fitted_axis(values, rows, is_share=not scale)
    assert axis.low - 1e-6 <= values.min() <= values.max() <= axis.high + 1e-6
    assert len(axis.labels) > 1
    for row, label in axis.labels.items():
        number = float(label.replace("%", "e-2").replace("k", "e3").replace("M", "e6"))
        assert number == pytest.approx(axis.high - row / (rows - 1) * (axis.high - axis.low), rel=0.005, abs=1e-6)


def test_quadrants_show_every_cell_of_a_wide_ring():
    states = np.random.default_rng(0).integers(0, 2, (6, 148))
    one = LOOKS[0].color(ink(Kind.STATES, 1))
    for (y, x), packed in np.ndenumerate(Area(74, 3, LOOKS[0], Packing.QUADRANTS).packed(states, Kind.STATES)):
        glyph, *colors = cells.split(int(packed))
        shape = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█".index(glyph)
        assert [colors[not shape >> corner & 1] == one for corner in range(4)] == states[
            2 * y : 2 * y + 2, 2 * x : 2 * x + 2
        ].ravel().tolist()


def test_a_photo_is_shrunk_by_averaging():
    stripes = np.tile([0xFF0000, 0x0000FF], (40, 20))
    assert (picture(Layer.of(Kind.COLOR, stripes), Viewport(0, 0), 10, 10).codes == 0x7F007F).all()


def test_ramps_keep_their_hue_among_256_colors():
    for code in range(2 * CONFIDENCES):
        red, green, blue = XTERM[ink(Kind.PROBABILITIES, code).number]
        assert red == green == blue or (red < green < blue if code < CONFIDENCES else red > green > blue)


def test_a_graph_has_its_clashes_marked_and_loses_its_edges_when_dense():
    def drawn(nodes, edges):
        places = np.random.default_rng(0).random((nodes, 2))
        network = Network(
            Kind.ACTIONS, np.zeros(nodes, int), places, np.stack([np.arange(nodes)] * 2, 1), edges, edges[:1]
        )
        return NetworkDrawing(network, Area(60, 20, LOOKS[4]), NetworkWindow())

    sparse, dense = drawn(3, np.array([[0, 1], [1, 2]])), drawn(60, np.argwhere(np.tri(60, k=-1)))
    assert (sparse.framing, dense.framing, "x" in text_of(sparse), "x" in text_of(dense)) == (
        "",
        "too dense for edges",
        True,
        True,
    )
    assert text_of(sparse).count("`") > 10
    assert sparse.cell_at(*np.rint(np.random.default_rng(0).random((3, 2))[2] * (59, 19)).astype(int)) == (2, 2)


def test_only_exact_shares_read_as_all_or_none():
    assert [percent(share) for share in (0, 1e-9, 0.5, 0.99999, 1)] == ["0.0%", "0.1%", "50.0%", "99.9%", "100.0%"]


def test_in_plain_ascii_no_node_looks_like_an_edge():
    places, edges = np.array([[0, 0], [1, 0], [1, 1], [0, 1.0]]), np.array([[0, 1], [1, 2], [2, 3], [3, 0]])
    network = Network(Kind.ACTIONS, np.arange(4), places, np.stack([np.arange(4)] * 2, 1), edges, edges[:0])
    text = text_of(NetworkDrawing(network, Area(30, 10, TerminalAbilities("none", True)), NetworkWindow(), 1))
    assert [text.count(glyph) for glyph in ".#+o"] == [1] * 4
