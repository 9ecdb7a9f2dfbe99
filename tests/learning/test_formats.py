"""Files as people write them."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

import cla_tui
from cla_tui.evolving.notation import read_rules
from cla_tui.learning.formats.graphs import read_graph
from cla_tui.learning.formats.maps import read_map
from cla_tui.learning.formats.mazes import read_painted
from cla_tui.learning.formats.pixels import Pixels
from tests.samples import write_graph

GRAPH = "c a triangle and a lone node\np edge 4 3\ne 1 2\ne 2 3\ne 1 3\n"
MAP = "type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n"


def as_people_save(text, tabs=True):
    for variant in (
        text,
        text.upper(),
        text.lower(),
        text.rstrip(),
        text.replace("\n", " \n\n"),
        text.replace(" ", "\t") if tabs else text,
    ):
        yield variant.encode()
    yield text.replace("\n", "\r\n").encode("utf-8-sig")
    yield text.replace("\n", "\r").encode()


def test_graphs_as_people_write_them():
    both_ways = "e 2 1\ne 3 2\ne 3 1\n"
    others = [
        GRAPH.replace("edge", "col"),
        GRAPH + both_ways,
        GRAPH.replace("4 3", "4 6") + both_ways,
        GRAPH + "e 4 4\n",
    ]
    for data in [*as_people_save(GRAPH), *map(str.encode, others), b"c caf\xe9\n" + GRAPH.encode()]:
        graph = read_graph(data, "g.col")
        assert (graph.nodes, graph.edges.tolist()) == (4, [[0, 1], [0, 2], [1, 2]])


def test_self_loops_get_a_note(cli):
    write_graph(2, [(1, 1), (1, 2)])
    assert "Self-loops ignored: 1" in cli("run coloring --set graph=graph.col").out


def test_maps_and_rules_as_people_write_them():
    for data in as_people_save(MAP):
        assert read_map(data, "m.map").cells.tolist() == [[1, 0, 1], [1, 1, 1]]
    for data in [*as_people_save("# mine\n232*2, 184\nhex:17\n"), b"[232, 232, 184, 232]", b"232 * 2;184;232;"]:
        assert read_rules("r.txt", data).numbers == (232, 232, 184, 232)


def test_a_huge_image_is_refused_before_it_is_decoded(cli):
    Image.new("1", (6000, 6000)).save("huge.png")
    Path("huge.png").write_bytes(Path("huge.png").read_bytes()[:200])
    assert "limit" in cli("run denoise --set image=huge.png").err


def mutations(text):
    pieces = st.sampled_from(
        ["", "0", "-1", "9" * 30, "\n", " ", "*", "hex:", "e ", "p edge ", "²", "\0", "ß", "=", "nan"]
    )
    edits = st.lists(st.tuples(st.integers(0, len(text)), st.integers(0, 3), pieces | st.text(max_size=3)), max_size=4)

    def apply(changes):
        edited = text
        for at, removed, inserted in changes:
            edited = edited[:at] + inserted + edited[at + removed :]
        return edited.encode()

    return edits.map(apply)


@pytest.mark.parametrize(
    ("source", "key", "text"),
    [
        ("coloring", "graph", GRAPH),
        ("pathfinding", "map", MAP),
        ("density", "rules", "232*3 184, 30\n"),
        ("f.toml", None, 'problem = "sync"\ncells = 9\n'),
    ],
)
@settings(max_examples=250)
@given(data=st.data())
def test_a_fuzzed_file_runs_or_gets_an_input_error(source, key, text, data):
    Path("f.toml").write_bytes(data.draw(mutations(text)))
    try:
        run = cla_tui.load(source, **({key: "f.toml"} if key else {}))
    except cla_tui.InputError as error:
        assert str(error).isprintable()
    else:
        run.step()
        assert run.steps == 1


@pytest.mark.parametrize(
    ("read", "name", "text"),
    [
        (read_graph, "g.csv", 'from,to,n\na,"b c",1\nb,a,2\n'),
        (read_graph, "g.txt", "# x\n1 2 {}\n2 3\n3 1 0.5\n"),
        (read_graph, "g.col", GRAPH),
        (read_graph, "g.gml", 'graph [ node [ id 1 label "a" ] node [ id 2 ] edge [ source 1 target 2 ] ]'),
        (read_graph, "g.col", "3 3\n1 2\n2 3\n1 3\n"),
        (read_graph, "g.mtx", "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1\n3 1 1\n"),
        (read_map, "m.txt", "####\n#S #\n# G#\n"),
        (read_map, "m.csv", "S,0,1\n1,0,G\n"),
    ],
)
@settings(max_examples=100)
@given(data=st.data())
def test_a_fuzzed_graph_or_maze_is_read_or_gets_an_input_error(read, name, text, data):
    try:
        result = read(data.draw(mutations(text)), name)
    except cla_tui.InputError as error:
        assert str(error).isprintable()
    else:
        assert result.nodes > result.edges.max(initial=0) if read is read_graph else result.cells.size


@settings(max_examples=100)
@given(arrays(st.sampled_from(["u1", "u2", "i4", "f4"]), st.tuples(*[st.integers(1, 9)] * 2, st.integers(1, 4))))
def test_any_small_image_is_a_maze_and_can_be_cleaned(values):
    cells, *marks = read_painted(Pixels(values := values[..., 0] if values.shape[2] == 1 else values))
    assert all(cells[mark[::-1]] for mark in marks if mark)
    run = cla_tui.load("denoise", image=values, seed=1)
    run.step(2)
    assert (run.answer.shape, run.answer.dtype) == (values.shape, values.dtype)
