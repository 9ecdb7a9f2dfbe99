"""A view's panels as they go into a file, where nothing moves."""

from dataclasses import replace
from typing import Any

import numpy as np

from cla_tui.core.panels import BLANK, Content, Diagram, Layer
from cla_tui.core.view import Form, Panel, Playing, View

_CASES = 3
_GAP = 2


def still_panels(view: View[Any, Any], *, with_summaries: bool = False) -> list[tuple[Panel, Content]]:
    if isinstance(view, Playing):
        for _ in range(_CASES):
            view.next_case()
    panels = [panel for panel in view.panels(view.model.params) if with_summaries or panel.form is not Form.SUMMARY]
    return [(panel, content) for panel in panels if (content := view.content(panel.name)) is not None]


def stacked(diagram: Diagram) -> Layer:
    """The cases as one picture, with a line in the color of its verdict under each."""
    width, parts = diagram.cases[0].rows.shape[1], []
    for case in diagram.cases:
        parts += [case.rows, np.full((1, width), case.outcome), np.full((_GAP, width), BLANK)]
    return replace(Layer.of(diagram.kind, np.concatenate(parts[:-1]), diagram.legend), first_step=0)
