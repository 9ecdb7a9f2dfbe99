"""Where everything goes, for a terminal of any size."""

from dataclasses import dataclass

from textual.geometry import Region

SMALLEST = 60, 20
CHART = 3
_LOWER_ROWS = 8  # the least for the chart and the parameters, with their titles and legends


@dataclass(frozen=True)
class Needs:
    width: int  # of a picture, in columns
    height: int | None  # in half rows; None if it scrolls
    note_rows: int
    footer_rows: int
    maximized: int | None
    inspecting: bool
    parameter_width: int


@dataclass(frozen=True)
class Arrangement:
    panels: tuple[Region | None, ...]  # three pictures and the chart, each with its title and legend
    parameters: Region
    status: Region
    notes: Region
    footer: Region


def _columns(region: Region, count: int) -> list[Region]:
    width = (region.width + 1) // count - 1
    return [Region(region.x + at * (width + 1), region.y, width, region.height) for at in range(count)]


def _beside(region: Region, right_width: int) -> tuple[Region, Region]:
    left, right = region.split_vertical(region.width - right_width)
    return Region(left.x, left.y, left.width - 1 - (region.width >= 100), left.height), right


def _lower(region: Region, needs: Needs) -> tuple[Region, Region]:
    """The chart and the parameters. With room to spare, the parameters get their help beside them."""
    return _beside(
        region,
        84
        if region.width >= 180 and region.height >= 14
        else min(max(region.width // 3, 36, needs.parameter_width), region.width // 2 + 6, 48),
    )


def _picture_rows(needs: Needs, width: int, most: int) -> int:
    """As many as the picture fills at the largest whole zoom, so that the chart gets the rest."""
    if needs.height is None:
        return most
    zoom = max(min(width // needs.width, 2 * most // needs.height), 1)
    return min(max(-(-needs.height * zoom // 2), most // 2), most)


def _body(body: Region, needs: Needs) -> tuple[list[Region | None], Region]:
    lower_rows = min(_LOWER_ROWS, max(body.height - 14, 7))
    if needs.maximized is not None:
        shows_inspector = needs.inspecting and needs.maximized != CHART
        top, lower = body.split_horizontal(body.height - (lower_rows if shows_inspector else 2 + (body.width < 120)))
        panels: list[Region | None] = [top if at == needs.maximized else None for at in range(4)]
        if shows_inspector:
            panels[CHART], lower = _lower(lower, needs)
        return panels, lower
    third = (body.width - 2) // 3
    if needs.height is None:
        lower_rows = max(lower_rows, body.height * 3 // 10)
    if needs.height is not None or needs.width <= third:
        top, lower = body.split_horizontal(_picture_rows(needs, third, body.height - lower_rows - 2) + 2)
        chart, parameters = _lower(lower, needs)
        return [*_columns(top, 3), chart], parameters
    if 2 * needs.width < body.width:
        top, lower = body.split_horizontal(body.height - lower_rows)
        (diagram, right), (chart, parameters) = _columns(top, 2), _lower(lower, needs)
        return [diagram, *right.split_horizontal(right.height // 2), chart], parameters
    left, side = _beside(
        body, min(max(body.width - needs.width - 1, min(needs.parameter_width, 36), 30 if body.width < 110 else 40), 60)
    )
    diagram, others = left.split_horizontal(left.height - 2 * (left.height * 2 // 7))
    chart, parameters = side.split_horizontal(side.height - (8 if side.height < 30 else 13))
    return [diagram, *others.split_horizontal(others.height // 2), chart], parameters


def arrange(width: int, height: int, needs: Needs) -> Arrangement | None:
    """None if the terminal is too small. A footer of several rows covers what is above it, and moves nothing."""
    if width < SMALLEST[0] or height < SMALLEST[1]:
        return None
    body = Region(0, 1, width, height - 2 - needs.note_rows)
    panels, parameters = _body(body, needs)
    notes = Region(0, body.bottom, width, needs.note_rows)
    footer = Region(0, height - needs.footer_rows, width, needs.footer_rows)
    return Arrangement(tuple(panels), parameters, Region(0, 0, width, 1), notes, footer)
