"""Lines of styled text, and what a click on them means."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from cla_tui.core.errors import plain
from cla_tui.render.colors import PAPER, TEXT, Ink


@dataclass(frozen=True)
class PressKey:
    key: str


@dataclass(frozen=True)
class PickPanel:
    name: str


@dataclass(frozen=True)
class PickParameter:
    key: str


@dataclass(frozen=True)
class PickTab:
    slot: str


Target = PressKey | PickPanel | PickParameter | PickTab


class Span(NamedTuple):
    text: str  # free of control characters
    ink: Ink = TEXT
    paper: Ink = PAPER
    bold: bool = False
    target: Target | None = None


Line = Sequence[Span]


def width_of(line: Line) -> int:
    return sum(cell_len(span.text) for span in line)


def cut(line: Line, width: int) -> list[Span]:
    """With an ellipsis, if it is too long."""
    if width_of(line) <= width:
        return list(line)
    spans: list[Span] = []
    for span in line:
        if cell_len(span.text) >= width:
            return [*spans, span._replace(text=set_cell_size(span.text, width - 1) + "…")] if width > 0 else spans
        spans.append(span)
        width -= cell_len(span.text)
    return spans


def fitted(line: Line, width: int) -> list[Span]:
    """Cut or padded."""
    room = width - width_of(line)
    return [*line, Span(" " * room, paper=line[-1].paper if line else PAPER)] if room > 0 else cut(line, width)


def joined(items: Iterable[Line], gap: int) -> list[Span]:
    return [span for item in items for span in (Span(" " * gap), *item)][1:]


def as_many_as_fit(items: Sequence[Line], width: int) -> list[Span]:
    choices = (joined(items[:count], 2) for count in range(len(items), 0, -1))
    return next((line for line in choices if width_of(line) <= width), cut(items[0], width) if items else [])


def on(paper: Ink, line: Line) -> list[Span]:
    return [span._replace(paper=paper) if span.paper is PAPER else span for span in line]


def wrapped(texts: Iterable[str], width: int, rows: int, ink: Ink = TEXT) -> list[Line]:
    """Each text gets a row if there are enough, and spare rows let the long ones wrap."""
    texts = [plain(text) for text in texts]
    if len(texts) > rows > 0:
        texts[rows - 1 :] = ["  ".join(texts[rows - 1 :])]
    lines: list[str] = []
    for number, text in enumerate(texts, 1):
        room = max(rows - len(lines) - (len(texts) - number), 1)
        wrapper = textwrap.TextWrapper(max(width, 2), max_lines=room, placeholder="…", break_on_hyphens=False)
        lines += [text] if room == 1 else wrapper.wrap(text[: 2 * width * rows])
    return [[Span(line, ink)] for line in lines[:rows]]
