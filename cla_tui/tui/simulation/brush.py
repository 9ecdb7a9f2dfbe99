"""What painting paints, and how wide."""

from typing import Any

from cla_tui.core.abilities import Paintable
from cla_tui.core.view import View

_SIZES = (1, 3, 5, 9, 17)


class Brush:
    def __init__(self, view: View[Any, Any]) -> None:
        self.choices = view.model.brushes() if isinstance(view.model, Paintable) else ()
        self.name, self.size = self.choices[0] if self.choices else "", view.brush_size

    def __str__(self) -> str:
        return self.name and f"{self.name}, {self.size} wide"

    def next_choice(self) -> None:
        if self.choices:
            self.name = self.choices[(self.choices.index(self.name) + 1) % len(self.choices)]

    def next_size(self) -> None:
        self.size = _SIZES[(_SIZES.index(self.size) + 1) % len(_SIZES)]
