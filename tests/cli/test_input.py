"""Files as people write them, bad input, and limits."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pytest

import cla_tui
from tests.samples import write_graph

GRAPH = "c a triangle and a lone node\np edge 4 3\ne 1 2\ne 2 3\ne 1 3\n"
MAP = "type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n"


def test_a_preset_as_windows_saves_it_finds_its_files():
    Path("mine").mkdir()
    write_graph(3, [(1, 2)], "mine/g.col")
    Path("mine/P.TOML").write_bytes(
        'Problem = "Coloring"\r\n\r\ngraph = "g.col"\r\nACTIONS = 3\r\n'.encode("utf-8-sig")
    )
    assert cla_tui.load("mine/P.TOML").probabilities.shape == (3, 3)


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("g.col", GRAPH + "e 1 5\n", "line 6: nodes are numbered 1 to 4"),
        ("g.col", GRAPH + "e 1 x\n", "line 6"),
        ("g.col", "e 1 2\n", "line 1"),
        ("g.col", GRAPH.replace("4 3", "4 9"), "line 2: it promises 9"),
        ("g.col", "p edge 99999999999 1\n", "limit"),
        ("g.col", "", "no line 'p edge"),
        ("m.map", MAP.replace(".T.", ".?."), "line 5"),
        ("m.map", MAP.replace(".T.", ".T"), "line 5"),
        ("m.map", MAP + "...\n", "line 7"),
        ("m.map", MAP.replace("height 2", "height 3"), "ends after 2 rows"),
        ("m.map", MAP.replace("height 2", "height 99999999"), "limit"),
        ("r.txt", "232\n18x\n", "line 2"),
        ("p.toml", 'problem = "consensus"\nalpha = 0,1\n', "line 2"),
        ("p.toml", 'problem = "consensus"\nalpha = true\n', "alpha = True (from p.toml)"),
        ("p.toml", 'problem = "consensus"\nwidth = [1]\n', "whole number"),
        ("p.toml", "alpha = 0.1\n", "which problem"),
        ("i.png", "not a picture", "not an image"),
        ("s.npz", "not a run", "not a run saved by cla-tui"),
        ("j.py", "def judge(actions, neighbors):\n    x = 1\n    return oops\n", "line 3: NameError"),
        ("j.py", "\ndef judge(:\n", "line 2: SyntaxError"),
        (
            "j.py",
            "\n\ndef judge(actions, neighbors):\n    return True\n",
            "line 3: judge must return an array of shape",
        ),
        ("j.py", "def judge(actions, neighbors):\n    return actions + 5\n", "only True and False"),
        ("j.py", "x = 1\n", "must define"),
    ],
)
def test_a_malformed_file_gets_a_clear_error(cli, name, text, complaint):
    Path(name).write_text(text)
    uses = {
        "col": "coloring --set graph=",
        "map": "pathfinding --set map=",
        "txt": "density --set rules=",
        "png": "denoise --set image=",
    }
    result = cli(f"run {uses.get(name[2:], '')}{name}")
    assert (result.status, result.out) == (2, "")
    assert name in result.err
    assert complaint in result.err


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("run consensus --set alpha=nan", "alpha = 'nan' (from --set) is not allowed: use a number from 0 to 1"),
        ("run consensus --set beta=-0.1", "from 0 to 1"),
        ("run consensus --set width=1e999", "whole number"),
        ("run consensus --set width=4.5", "whole number"),
        ("run consensus --set width=2", "at least 3"),
        ("run consensus --set alhpa=1", "Did you mean 'alpha'"),
        ("run consensus --set cells=9", "belongs to density, sync"),
        ("run consensus --set alpha", "KEY=VALUE"),
        ("run consensus --set neighborhood=von_Neumann --set threshold=5", "0 to 4"),
        ("run consensus --set width=9000 --set height=9000", "limit"),
        ("run consensus --set width=4096 --set height=4096 --set actions=64", "cells times actions"),
        ("run consensus --seed -1", "from --seed"),
        ("run consensus --steps -1", "--steps"),
        ("run consensus --test-cases 5", "no effect"),
        ("run consensus --set speed=5", "no effect"),
        ("run consensus --jsno", "Did you mean '--json'"),
        ("run concensus", "Did you mean 'consensus'"),
        ("evalute density", "Did you mean 'evaluate'"),
        ("run missing.toml", "Cannot read missing.toml"),
        ("run consensus --steps 1000000000000 --save nowhere/a.npz", "Cannot write nowhere/a.npz"),
        ("run consensus --steps 1000000000000 --plot a.txt", ".png, .svg or .pdf"),
        ("run consensus --steps 1000000000000 --output a.txt", "image"),
        ("run consensus --output a.png --plot a.png", "already"),
        ("run density --set cells=10000 --set cases=1000000", "limit"),
        ("run density --set cells=5 --set radius=3", "at least 7"),
        ("run pathfinding --set start=0,0", "in a wall"),
        ("run pathfinding --set goal=99,1", "outside"),
        ("evaluate density", "--rules"),
        ("evaluate consensus --rules 232", "is for rings"),
        ("evaluate density --rules 256", "too large for radius 1"),
        ("evaluate density --rules 232*99999999999999", "limit"),
        ("evaluate density --rules gk1", "Did you mean 'gkl'"),
        ("evaluate density --rules hex:123", "hex digits"),
        ("evaluate density --rules 232*7 --set cells=9", "conflicts with rules"),
        ("evaluate density --rules gkl --set radius=1", "conflicts with rules"),
        ("evaluate density --rules 232 --set cases=5", "--test-cases"),
        ("evaluate density --rules 232*37 --exact", "limit of 36"),
        ("evaluate density --rules 232 --exact --test-cases 5", "no effect"),
        ("trace --rules 30 --start 012", "0s and 1s"),
        ("trace --rules 30,90 --start 010", "rules for 2 cells"),
        ("trace --rules 30 --start 010 --seed 1", "no effect"),
        ("trace density --rules 232*9999 --test-cases 99999", "limit"),
        ("search density --seconds 1 --rounds 1", "not both"),
        ("search density --set rules=232", "random rules"),
        ("sweep consensus --vary alpha=0.1,7", "from --vary"),
        ("sweep consensus --vary problem=consensus,coloring", "different kinds"),
        ("sweep consensus --vary alpha=0.1,0.10", "same value twice"),
        ("sweep consensus --vary alpha=0 --vary alpha=1", "'alpha' twice"),
        ("sweep consensus --vary alpha=0:1:0.001 --vary beta=0:1:0.01", "limit of 10,000"),
        ("run consensus --steps 99999999 --history a.csv", "limit"),
        ("run consensus --jobs 999", "1 to 256"),
        ("run consensus --save .", "ends in .npz"),
        ("sweep consensus --vary seed=1,2", "cannot be varied"),
        ("sweep consensus --runs 999999 --vary alpha=0,1", "limit"),
        ("sweep consensus --vary alpha=0.5:0.1:0.1", "toward LAST"),
        ("sweep consensus --vary alpha=0:1:1e-30", "limit"),
        ("sweep consensus --vary alpha,beta=0 --vary beta=1", "'beta' twice"),
        ("sweep consensus --runs 200000 --curves c.csv", "limit"),
        ("sweep consensus --plot a.png --panel curves", "use rewarded"),
        ("run consensus --plot a.png --panel rules", "use actions"),
        ("run consensus --panel chart", "no effect"),
        ("run consensus --force", "no effect"),
        ("run consensus --seconds 0", "--seconds"),
        ("run consensus --set alpha=1 --set ALPHA=0", "'alpha' twice"),
        ("run consensus --seed 1 --seed=2", "--seed is given twice"),
        ("run density --output a.txt --output b.txt", "--output is given twice"),
        ("evaluate density --rules 232 --rules 184", "--rules is given twice"),
        ("run consensus --history run.npz", "ending of a saved run"),
        ("run density --output mine.py", "ending of Python code"),
        ("search density --output mine.TOML", "ending of a preset"),
        ("sweep consensus --output run.npz", "ending of a saved run"),
        ("run notes.docx", "A graph may be"),
        ("--fps 99", "--fps"),
        ("--resume", "no run to resume"),
        ("density", "ssh -t"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(cli, command, complaint):
    result = cli(command)
    assert (result.status, result.out) == (2, "")
    assert complaint in result.err


def test_a_saved_run_with_a_huge_array_is_refused_before_it_is_allocated(cli):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "|u1", "fortran_order": False, "shape": (10**13,)})
    with zipfile.ZipFile("bomb.npz", "w") as archive:
        archive.writestr("header.npy", header.getvalue())
    assert "too large" in cli("run bomb.npz").err


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0", "a binary file"),
        *(("alpha = 1".encode(f"utf-16{end}"), "UTF-16") for end in ("", "le", "be")),
    ],
)
def test_only_utf_16_gets_the_advice_to_save_as_utf_8(cli, data, complaint):
    Path("p.toml").write_bytes(data)
    message = cli("run p.toml").err
    assert complaint in message
    assert ("UTF-8" in message) == (complaint == "UTF-16")


def test_escape_codes_in_a_users_text_are_spelled_out(cli):
    assert "\\x1b[31m" in cli("run", "\x1b[31m.toml").err
    assert "\x1b" not in cli("run", "coloring", "--set", "graph=" + write_graph(2, [], "\x1b[2J.col")).out


def test_neither_a_preset_nor_a_saved_run_runs_code(cli):
    Path("j.py").write_text("open('ran', 'w').close()\ndef judge(actions, neighbors): return actions == 0")
    Path("p.toml").write_text('problem = "j.py"')
    assert "only when you name it" in cli("run p.toml").err
    assert not Path("ran").exists()
    assert cli("run p.toml --set problem=j.py --steps 3 --save s.npz").status == 0
    Path("ran").unlink()
    for command in ("run s.npz", "sweep s.npz", "evaluate s.npz", "s.npz"):
        assert "only when you name it" in cli(command).err
    assert cli("run s.npz --set problem=j.py --steps 3 --json").json()["steps"] == 6
    Path("j.py").write_text("def judge(actions, neighbors): return actions == 1")
    assert "differs" in cli("run s.npz --set problem=j.py").err
    assert not Path("ran").exists()
