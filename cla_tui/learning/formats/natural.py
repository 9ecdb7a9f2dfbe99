"""Which problem a file of the user's own is for."""

from cla_tui.core.files import decode, read_bytes
from cla_tui.learning.formats.graphs import GRAPH_ENDINGS, GRAPH_FORMATS
from cla_tui.learning.formats.maps import MAP_ENDINGS, MAP_FORMATS
from cla_tui.learning.formats.mazes import looks_like_maze
from cla_tui.learning.formats.moving_ai import is_moving_ai
from cla_tui.learning.formats.packing import ending, unpacked
from cla_tui.learning.formats.pixels import IMAGE_FORMATS

FORMATS = f"A graph may be {GRAPH_FORMATS}. A map may be {MAP_FORMATS}. An image may be {IMAGE_FORMATS}."


def natural_settings(path: str) -> tuple[str, str] | None:
    """The preset that opens it, and the parameter that names it there."""
    kind = ending(path)
    is_graph, is_map = kind in GRAPH_ENDINGS, kind in MAP_ENDINGS
    if is_graph and is_map:
        text = decode(unpacked(read_bytes(path), path), path)
        is_map = is_moving_ai(text) or looks_like_maze(text)
    if is_map:
        return "pathfinding", "map"
    if is_graph:
        return "coloring", "graph"
    from PIL import Image

    return ("denoise", "image") if Image.registered_extensions().get(kind) in Image.OPEN else None
