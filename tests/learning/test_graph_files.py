"""Graphs in every format, as people and programs write them."""

import gzip
import io
from pathlib import Path
from unittest.mock import patch

import networkx
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.io import mmwrite

from cla_tui import InputError
from cla_tui.core.files import decode
from cla_tui.learning.formats import edge_lists, graph_libraries, listing, packing
from cla_tui.learning.formats.graphs import GraphFile, read_graph
from tests.learning.test_formats import GRAPH, as_people_save, mutations

KITE = [(1, 2), (1, 3), (2, 3), (3, 4)]
PEOPLE = [("Ann Lee", "Bo"), ("Ann Lee", "Zoë"), ("Bo", "Zoë"), ("Zoë", "Di, Jr.")]


def pairs(edges):
    return {frozenset(edge) for edge in edges}


def read(data, name):
    return read_graph(data.encode() if isinstance(data, str) else data, name)


def edges_of(data, name):
    graph = read(data, name)
    return pairs(map(graph.name, edge) for edge in graph.edges.tolist())


def lines(form, edges=KITE):
    return "".join(form.format(*edge, n) + "\n" for n, edge in enumerate(edges))


@pytest.mark.parametrize(
    "text",
    [
        lines("{} {}"),
        "# Directed graph\n# FromNodeId\tToNodeId\n" + lines("{}\t{}") + lines("{1}\t{0}"),
        "% sym unweighted\n" + lines("{} {} 0.5 1217567877"),
        lines("{} {} {{'weight': 2, 'kind': 'a;b'}}"),
        lines("{} {} # a road"),
        lines("{} {} 0,5"),
        "1 2\n# more\n1 3 7\n2 3\n3 4 0.1\n",
        "source,target\n" + lines("{},{}"),
        "person,friend,since\n" + lines("{},{},May"),
        "Roads of the town,,\n,,\nfrom;to;km\n".replace(",", ";") + lines("{};{};1,5") + ";;\n",
        "sep=;\n" + lines("{};{}"),
        "Id,Target,Source\n" + lines("{2},{1},{0}"),
        '"","V1","V2"\n' + lines('"{2}","{0}","{1}"'),
        ",0,1\n" + lines("{2},{0},{1}"),
        lines("{}, {}"),
        lines(",{},,{}"),
        lines("{:.18e} {:.1f}"),
    ],
)
def test_edge_lists_read_alike(text):
    for data in as_people_save(text, tabs="," not in text):
        assert edges_of(data, "g.txt") == pairs(KITE)
        assert read(data, "g.txt").names == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "text",
    [
        "Source,Target\n" + lines('"{}","{}"', PEOPLE),
        "a\tb\tn\n" + lines("{}\t{}\t1", PEOPLE),
        lines('"{}" "{}"', PEOPLE),
    ],
)
def test_names_are_kept_as_written(text):
    assert edges_of(text, "g.csv") == pairs(PEOPLE)


def test_numbers_that_are_names():
    assert edges_of("7 007\n007 02134\n", "g.txt") == pairs([("7", "007"), ("007", "02134")])
    assert edges_of(f"5 {2**62}\n-1 5\n", "g.txt") == pairs([(5, 2**62), (-1, 5)])
    assert edges_of(f"5 {2**70}\n", "g.txt") == pairs([(5, 2**70)])


def test_slips_in_names_are_mended_or_pointed_out():
    assert read("Zoë,a b\nZoe\u0308,a\xa0b\n", "g.csv").nodes == 2
    assert "'Bo' and 'BO' are read as two" in read("Bo,Al\nAl,BO\n", "g.csv").notes[0]
    assert "'１' is read as a node" in read("1,2\n１,2\n2,3\n", "g.csv").notes[0]
    assert "Columns 1 and 2 are read as the nodes" in read("1 2 3\n2 1 3\n", "g.txt").notes[0]
    assert "'NaN' is read as a node" in read("1,2\nNaN,2\n2,3\n", "g.csv").notes[0]


def test_a_first_line_that_may_be_a_header_is_pointed_out():
    assert "'cat' and 'owner' are read as nodes" in read("cat,owner\ntom,ann\nkit,ann\n", "g.csv").notes[0]
    assert edges_of("Frome,Totnes\nBath,Wells\n", "g.csv") == pairs([("Frome", "Totnes"), ("Bath", "Wells")])
    assert edges_of("u v\nv w\n", "g.txt") == pairs(["uv", "vw"])


@pytest.mark.parametrize("ending", [".edgelist", ".graphml", ".gml", ".mtx"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_files_that_networkx_and_scipy_write(ending, pack):
    graph, file = networkx.les_miserables_graph(), io.BytesIO()
    if ending == ".mtx":
        mmwrite(file, networkx.to_scipy_sparse_array(graph))
        graph = networkx.convert_node_labels_to_integers(graph, 1)
    else:
        getattr(networkx, f"write_{ending[1:]}")(graph, file)
    name = f"G{ending.upper()}" + ".gz" * (pack is not bytes)
    for data in (file.getvalue(), b"\xef\xbb\xbf" + file.getvalue().replace(b"\n", b"\r\n")):
        assert edges_of(pack(data), name) == pairs(graph.edges)
        assert read(pack(data), name).notes == ("Read 77 nodes and 254 edges.",)


def test_gml_needs_no_labels_and_may_repeat_an_edge():
    text = "graph [ node [ id 0 ] node [ id 5 ] node [ id 6 ]" + " edge [ source 0 target 5 ]" * 2 + " ]"
    assert (read(text, "g.gml").names, edges_of(text, "g.gml")) == ([0, 5, 6], pairs([(0, 5)]))


@pytest.mark.parametrize("name", ["g", "g.txt", "g.csv", "g.gz", "g.mtx", "g.gml", "g.clq"])
def test_dimacs_goes_by_any_ending(name):
    graph = read("n 1 5\n" + GRAPH, name)
    assert (graph.nodes, graph.edges.tolist()) == (4, [[0, 1], [0, 2], [1, 2]])


def test_the_optional_lines_of_dimacs_are_skipped():
    assert edges_of("p edge 4 4\nd 2 L2\nv 0 0\nx MINLENGTH 0.1\n" + lines("e {} {}"), "g.col") == pairs(KITE)


def test_half_the_promised_edges_are_read_with_both_counts_and_both_causes():
    note = read("p edge 4 8\n" + lines("e {} {}"), "g.col").notes[0]
    assert all(words in note for words in ("8 edges", "4 follow", "cut short", "both directions"))


def test_counts_may_come_before_the_pairs():
    assert (read("6 4\n" + lines("{} {}"), "g.col").nodes, edges_of("4 4\n" + lines("{} {}"), "g.txt")) == (
        6,
        pairs(KITE),
    )


@pytest.mark.parametrize(
    ("name", "data", "complaint"),
    [
        ("g.txt", "1 2\n3\n", "line 2: an edge list has two nodes"),
        ("g.csv", "a,b\nc,\n", "line 2: an edge list has two nodes"),
        ("g.txt", "Boston Salem\nNew York Boston\n", "line 2: .* commas"),
        ("g.txt", "1 2\n2 3 4 5\n", "line 2"),
        ("g.csv", '"a,b\nc,d\n', "line 1: a quoted name"),
        ("g.csv", "source,target\n", "no edges"),
        ("g.col", "p edge 2 2\ne 1 2\ne 1 \U000f0000\n", "line 3"),
        ("g.csv", "0,1,1\n1,0,0\n1,0,0\n", "table of 0s and 1s"),
        ("g.csv", "1,2\n#N/A,2\n", "#N/A"),
        ("g.csv", "a,#b\n#b,c\n", "edges or comments"),
        ("g.csv", "Zoë,Zoé\n".encode("cp1252"), "not UTF-8"),
        ("g.txt", "5 4\n" + lines("{} {}"), "an edge or the numbers"),
        ("g.xlsx", b"PK\0", "DIMACS .* edge list .* Matrix Market .* GraphML .* GML"),
        ("g.col.gz", gzip.compress(GRAPH.encode())[:-9], "damaged"),
        ("g.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 3 0\n", "square"),
        ("g.mtx", "%%MatrixMarket matrix coordinate pattern general\n9 9 9999999999\n", "limit"),
        ("g.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", "Matrix Market"),
        ("g.graphml", "<graphml>", "GraphML"),
        ("g.gml", "graph [ ]", "0 nodes"),
    ],
)
def test_a_graph_that_is_malformed_or_ambiguous_is_refused(name, data, complaint):
    with pytest.raises(InputError, match=f"{name}.*{complaint}|{complaint}"):
        read(data, name)


@pytest.mark.parametrize("text", ["1 2\n# a\n2 3 {}\n3 1\n", "a b 1\nb c 2\n", "to, from\nx, y z\n% a\ny z,07\n"])
@settings(max_examples=150)
@given(data=st.data())
def test_the_fast_way_reads_what_the_slow_way_reads(text, data):
    def outcome():
        try:
            found = edge_lists.read_edge_list(edited, "g.txt")
        except InputError as error:
            return str(error)
        return [found.names[end] for end in found.ends.ravel()], found.nodes, len(found.notes)

    edited = decode(data.draw(mutations(text)).replace(b"\0", b""), "g.txt")
    assume("nan" not in edited)  # a fair weight where every line has one, and otherwise a word
    fast = outcome()
    with patch.object(edge_lists, "_regular", return_value=None):
        assert outcome() == fast


def test_limits_hold_after_unpacking(monkeypatch):
    monkeypatch.setattr(packing, "MAX_FILE_BYTES", 1 << 20)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read(gzip.compress(b"1 2\n" * 300_000), "g.txt.gz")
    monkeypatch.setattr(graph_libraries, "MAX_MARKUP_BYTES", 100)
    for name in ("g.gml.gz", "g.graphml.gz"):
        with pytest.raises(InputError, match="for GraphML and GML"):
            read(gzip.compress(b" " * 101), name)
    monkeypatch.setattr(listing, "MAX_EDGES", 3)
    with pytest.raises(InputError, match="4 edges, but the limit"):
        read(gzip.compress(lines("{} {}").encode()), "kite.txt.gz")


def test_python_objects_keep_their_own_names():
    lattice = networkx.grid_2d_graph(2, 3)
    for graph, edges in [
        (lattice, lattice.edges),
        (networkx.MultiDiGraph(PEOPLE), PEOPLE),
        ([(1, "1", 0.5), ("1", np.int64(2), 1)], [(1, "1"), ("1", 2)]),
        (np.array(KITE), KITE),
        (iter(KITE), KITE),
    ]:
        name, data = GraphFile().in_memory(graph)
        assert edges_of(data, name) == pairs(edges)
    assert read(GraphFile().in_memory(networkx.empty_graph(3))[1], "").names == [0, 1, 2]
    assert GraphFile().in_memory(Path("g.col")) is None


@pytest.mark.parametrize(
    "value", [5, ["ab", "bc"], [(1,)], {1: [2]}, np.eye(4), 1 - np.eye(3), [(object(), 1)], [([1], [2])], b"12"]
)
def test_an_object_that_is_no_graph_is_refused(value):
    with pytest.raises(InputError):
        GraphFile().in_memory(value)
