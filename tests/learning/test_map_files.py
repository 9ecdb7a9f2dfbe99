"""Mazes as text, tables and images, and which problem a file is for."""

import gzip
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cla_tui import InputError
from cla_tui.learning.formats.maps import MapFile, read_map
from cla_tui.learning.formats.natural import natural_settings
from tests.learning.test_formats import GRAPH, MAP, as_people_save

ROWS = ["#####", "#S  #", "### #", "#E   ", "#####"]
WALLS = np.array([[letter == "#" for letter in row] for row in ROWS])


def read(data, name="maze.txt"):
    cells, start, goal = read_map(data.encode() if isinstance(data, str) else data, name)
    return (cells == 0).tolist(), start, goal


def spelled(separator="", wall="#", free=" "):
    return "".join(separator.join({"#": wall, " ": free}.get(cell, cell) for cell in row) + "\n" for row in ROWS)


def png(values, **options):
    file = io.BytesIO()
    Image.fromarray(values).save(file, "PNG", **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        spelled(),
        spelled().replace("E   ", "G"),
        spelled(free="."),
        spelled(wall="█"),
        spelled(" "),
        spelled(" ", free="."),
        spelled(",", free=""),
        spelled("", "1", "0"),
        spelled(", ", "1", "0"),
        spelled(";", '"1"', '"0"').replace("\n", ";\n") + ";;;;;\n",
        spelled("\t", "1.0", "0.0"),
        spelled(" ", "1.000e+00", "0.000e+00"),
    ],
)
def test_drawn_mazes_read_alike(text):
    for data in as_people_save(text, tabs=False):
        assert read(data) == (WALLS.tolist(), (1, 1), (1, 3))
    Path("maze.txt").write_text(text)
    assert natural_settings("maze.txt") == ("pathfinding", "map")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("###\n#x#\n", "line 2: 'x' is no part of a maze.*Moving AI"),
        ("0,0,1\n0,10,1\n", "line 2: '10'"),
        ("0,0,1\n0,,1\n", "line 2: cell 2 is empty"),
        ("0,0,1\n0,0\n1,1,0\n", "line 2: this row has 2 cells"),
        ("S#\n#S\n", "more than one start"),
        ("S #\n\n  G\n", "line 2 is blank"),
        ("\n\n", "empty"),
        ("#" * 20_000, "limit"),
        ("#\n" * 40_000, "limit"),
    ],
    ids=lambda words: words[:20],
)
def test_a_maze_that_is_malformed_or_ambiguous_is_refused(text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(text)


@pytest.mark.parametrize("name", ["m", "m.txt", "m.csv", "m.png", "m.gz"])
def test_a_moving_ai_map_goes_by_any_ending_and_keeps_its_own_letters(name):
    assert read("####\n" + MAP.replace("...", "S.G"), name) == ([[False, True, False], [False] * 3], None, None)


def test_an_image_has_dark_walls_a_green_start_and_a_red_goal():
    colors = np.where(WALLS[..., None], 30, 240).astype(np.uint8).repeat(3, axis=2)
    colors[1, 1], colors[3, 1] = (0, 160, 0), (220, 20, 20)
    exif = Image.Exif()
    exif[0x013B] = "private"
    data = png(colors.repeat(3, axis=0).repeat(3, axis=1), exif=exif)
    expected = WALLS.repeat(3, axis=0).repeat(3, axis=1).tolist(), (4, 4), (4, 10)
    shared = MapFile().shareable(data, "maze.png")
    assert read(data, "maze.png") == read(shared, "maze.png") == expected
    assert b"private" not in shared
    assert MapFile().shareable(shared, "maze.png") == shared


def test_the_path_through_a_pictured_maze_runs_between_its_doors_and_not_around_it():
    walls = WALLS.copy()
    walls[0, 1] = False
    found, start, goal = read(png(np.pad(~walls, 2, constant_values=True)), "maze.png")
    assert (found, start, goal) == (np.pad(walls, 2, constant_values=True).tolist(), (3, 2), (6, 5))


def test_python_objects_are_maps():
    for value in (WALLS, WALLS.astype(float), WALLS.astype(int).tolist(), Image.fromarray(~WALLS), ROWS):
        name, data = MapFile().in_memory(value)
        assert read(data, name)[0] == WALLS.tolist()
    for value in (WALLS * 255, WALLS[0], [[0], [0, 1]], None, [["a"]]):
        with pytest.raises(InputError):
            MapFile().in_memory(value)


@pytest.mark.parametrize(
    ("name", "text", "preset"),
    [
        ("a.txt", GRAPH, "coloring"),
        ("a.txt", "#####\n#####\n#####\n0 1\n1 10\n", "coloring"),
        ("a.csv", "0,1\n1,0\n", "coloring"),
        ("a.csv", "0,1,1\n1,2,1\n2,3,1\n", "coloring"),
        ("a.csv", "type,source,target\nroad,1,2\n", "coloring"),
        ("a.txt.gz", MAP, "pathfinding"),
        ("a.txt", "####\n#x #\n####\n", "pathfinding"),
        ("a.CSV", "0,0,1\n1,0,1\n", "pathfinding"),
        ("a.map", "", "pathfinding"),
        ("a.GraphML.gz", "", "coloring"),
        ("a.JPG", "", "denoise"),
        ("a.pdf", "", None),
    ],
)
def test_a_file_opens_as_its_natural_problem(name, text, preset):
    Path(name).write_bytes(gzip.compress(text.encode()) if name.endswith("gz") else text.encode())
    assert (natural_settings(name) or [None])[0] == preset
