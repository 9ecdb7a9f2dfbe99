"""The widget that draws the dashboard: rectangles of cells and lines of text.

Textual would send whole rows, with both colors for every segment. Between Textual's own repaints, this widget
works out the few bytes that have changed, and its owner writes those to the terminal.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby

from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from cla_tui.core.types import Array
from cla_tui.render.cells import split
from cla_tui.render.colors import DEFAULT, TRUE_COLOR, TerminalAbilities
from cla_tui.render.encoder import RESET, encoded_changes, encoded_row, sgr
from cla_tui.tui.panels.text import Line, Span, Target, fitted, width_of
from cla_tui.tui.terminal.driver import EncodedStrip

Part = tuple[Region, Array | Sequence[Line]]


@lru_cache(maxsize=4096)
def _style(foreground: int, background: int, bold: bool = False) -> Style:
    def color(number: int) -> Color:
        if number >= TRUE_COLOR:
            return Color.from_rgb(*(number - TRUE_COLOR).to_bytes(3))
        return Color.default() if number == DEFAULT else Color.from_ansi(number)

    return Style(color=color(foreground), bgcolor=color(background), bold=bold or None)


def _placed(lines: Sequence[Line], row: int, width: int) -> list[tuple[int, Span]]:
    """The spans that fill a row, each with its column."""
    spans = [span for span in fitted(lines[row] if row < len(lines) else (), width) if span.text]
    return list(zip(accumulate((cell_len(span.text) for span in spans), initial=0), spans, strict=False))


class Board(Widget):
    ALLOW_SELECT = False

    def __init__(self, abilities: TerminalAbilities) -> None:
        super().__init__()
        self._abilities = abilities
        self.parts: Sequence[Part] = ()
        self._rows: dict[int, Strip] = {}

    def show(self, parts: Sequence[Part]) -> str | None:
        """Parts must not overlap. Gives the bytes that update the terminal, or None if it needs a full repaint."""
        old, new = dict(self.parts), dict(parts)
        self.parts, self._rows = parts, {}
        if not (old and new) or Region.from_union(old) != Region.from_union(new):
            return None
        updates = [self._line_changes(region, None, ()) for region in old.keys() - new.keys()]
        for region, content in parts:
            before = old.get(region)
            if isinstance(content, Sequence):
                updates.append(self._line_changes(region, before if isinstance(before, Sequence) else None, content))
            elif content is not before:
                known = None if isinstance(before, Sequence) else before
                updates.append(encoded_changes(known, content, region.x, region.y))
        return "".join(updates)

    def _line_changes(self, region: Region, old: Sequence[Line] | None, new: Sequence[Line]) -> str:
        """Only the spans that differ, each of them whole."""
        updates = []
        for row in range(region.height):
            if old is None or new[row : row + 1] != old[row : row + 1]:
                known = set() if old is None else set(_placed(old, row, region.width))
                for is_known, group in groupby(_placed(new, row, region.width), known.__contains__):
                    if not is_known:
                        columns, spans = zip(*group, strict=True)
                        updates.append(f"\x1b[{region.y + row + 1};{region.x + columns[0] + 1}H{self._text(spans)}")
        return "".join(updates)

    def target_at(self, x: int, y: int) -> Target | None:
        for region, content in self.parts:
            if region.contains(x, y) and isinstance(content, Sequence):
                spans = _placed(content, y - region.y, region.width)
                return next(span.target for column, span in reversed(spans) if column <= x - region.x)
        return None

    def _text(self, line: Line) -> str:
        parts, pen = [], ("", "", "22")
        for span in line:
            wanted = (
                sgr(self._abilities.color(span.ink), 30) if span.text.strip() else pen[0],
                sgr(self._abilities.color(span.paper), 40),
                "1" if span.bold else "22",
            )
            changes = [code for code, old in zip(wanted, pen, strict=True) if code != old]
            parts.append(f"\x1b[{';'.join(changes)}m{span.text}" if changes else span.text)
            pen = wanted
        return "".join(parts) + RESET

    def _pieces(self, y: int, width: int) -> Iterator[Array | Line]:
        edge = 0
        for region, content in sorted(self.parts, key=lambda part: part[0].x):
            if region.y <= y < region.bottom and region.right <= width:
                yield [Span(" " * (region.x - edge))]
                if isinstance(content, Sequence):
                    yield fitted(content[y - region.y] if y - region.y < len(content) else (), region.width)
                else:
                    yield content[y - region.y]
                edge = region.right
        yield [Span(" " * (width - edge))]

    def _row(self, y: int, width: int) -> Strip:
        segments, encoded, color = [], [], self._abilities.color
        for piece in self._pieces(y, width):
            if isinstance(piece, Sequence):
                segments += [Segment(s.text, _style(color(s.ink), color(s.paper), s.bold)) for s in piece if s.text]
                encoded.append(self._text(piece) if width_of(piece) else "")
            else:
                for packed, run in groupby(piece.tolist()):
                    glyph, foreground, background = split(packed)
                    segments.append(Segment(glyph * len(list(run)), _style(foreground, background)))
                encoded.append(encoded_row(piece))
        return EncodedStrip(segments, width, "".join(encoded))

    def render_lines(self, crop: Region) -> list[Strip]:
        """Skips Textual's styles and filters, which would cost more than the drawing."""
        width = self.size.width
        for y in crop.line_range:
            if y not in self._rows or self._rows[y].cell_length != width:
                self._rows[y] = self._row(y, width)
        return [self._rows[y].crop(crop.x, crop.right) for y in crop.line_range]
