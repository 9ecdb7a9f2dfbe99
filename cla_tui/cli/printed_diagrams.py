"""Cases on stdout: in color on a terminal that has it, and otherwise as text."""

import shutil
import sys

import numpy as np

from cla_tui.core.panels import BLANK, FAILED, PASSED, Case, Kind
from cla_tui.core.types import Array
from cla_tui.evolving.space import Space

_MARKS = {Kind.STATES: b"01", Kind.PARTICLES: b"..01"}
_ROWS_AT_ONCE = 256
_GAP = 2  # between the frames of a torus
_LABEL_ROOM = 10


def _print_text(rows: Array, kind: Kind, space: Space) -> None:
    """A torus has a frame a tick, with an empty line between frames."""
    marks, end = np.frombuffer(_MARKS[kind], np.uint8), ((0, 0), (0, 1))
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        some = marks[rows[first : first + _ROWS_AT_ONCE]]
        lines = np.pad(some.reshape(-1, space.width), end, constant_values=ord("\n"))
        if space.is_torus:
            lines = np.pad(lines.reshape(len(some), -1), ((0, 0), (1, 0)), constant_values=ord("\n")).ravel()[
                not first :
            ]
        sys.stdout.write(lines.tobytes().decode())


def _print_picture(codes: Array, kind: Kind, zoom: int) -> None:
    from cla_tui.render.cells import picture_cells
    from cla_tui.render.encoder import encoded_row
    from cla_tui.render.viewport import Picture, Scale
    from cla_tui.tui.terminal.detection import detect_abilities

    codes = codes.astype(np.int16).repeat(zoom, axis=0).repeat(zoom, axis=1)
    picture = Picture(kind, codes, (), 0, 0, Scale(zoom), "")
    for line in picture_cells(picture, codes.shape[1], -(-len(codes) // 2), detect_abilities()):
        print(encoded_row(line))


def _print_frames(frames: Array, columns: int) -> None:
    """Side by side, as many as fit."""
    width = max(frames.shape[2], _LABEL_ROOM) + _GAP
    across = max((columns + _GAP) // width, 1)
    for first in range(0, len(frames), across):
        some = frames[first : first + across].astype(np.int16)
        print("".join(f"tick {first + at}".ljust(width) for at in range(len(some))).rstrip())
        spaced = np.pad(some, ((0, 0), (0, 0), (0, width - frames.shape[2])), constant_values=BLANK)
        _print_picture(np.hstack(list(spaced))[:, :-_GAP], Kind.STATES, 1)


def _has_colors() -> bool:
    from cla_tui.tui.terminal.detection import detect_abilities

    return not detect_abilities().needs_glyphs


def print_case(case: Case, kind: Kind, space: Space, *, is_plain: bool) -> None:
    """As text, one line follows the rows. It starts with solved, failed or tie, for programs to count."""
    columns = shutil.get_terminal_size().columns
    if is_plain or not sys.stdout.isatty() or space.width > columns or not _has_colors():
        _print_text(case.rows, kind, space)
        if case.verdict:
            word = {PASSED: "", FAILED: "failed: ", BLANK: "tie: "}[case.outcome]
            print(f"{word}{case.verdict} ({case.question})\n")
        return
    if case.question:
        print(case.question)
    if space.is_torus:
        _print_frames(space.shaped(case.rows), columns)
    else:
        _print_picture(case.rows, kind, 2 if 2 * space.width <= columns and len(case.rows) <= 32 else 1)
    if case.verdict:
        print(f"{case.verdict}\n")
