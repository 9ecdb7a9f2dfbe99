"""What all grid problems show. A problem's view adds its words, and replaces the panels that differ."""

import sys
from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.panels import (
    BLANK,
    CONFIDENCES,
    MIXED,
    Bars,
    Content,
    Finder,
    Key,
    Kind,
    Layer,
    Legend,
    Ramp,
    block_minimum,
)
from cla_tui.core.types import Array
from cla_tui.core.view import Form, Inspection, Panel, View
from cla_tui.learning.grid import REWARDED, G, Grid
from cla_tui.learning.schemes import scheme_named
from cla_tui.learning.schemes.scheme import Trial
from cla_tui.learning.topologies.padded_layout import NOBODY

M = TypeVar("M", bound=Grid[Any])


def picture(params: G, name: str, title: str, caption: str, phase: int = 0) -> Panel:
    return Panel(name, title, caption, Form.PICTURE, params.width, params.height, phase)


def two_action_ramp(first: str, second: str) -> Ramp:
    """From sure of one action to sure of the other."""
    return Ramp(first, (*range(CONFIDENCES - 1, 0, -1), *range(CONFIDENCES, 2 * CONFIDENCES)), second)


def listed(panels: tuple[Panel, ...]) -> str:
    return "\n".join(f"- **{panel.title}.** {panel.caption}" for panel in panels)


def counted(names: tuple[str, ...], actions: Array) -> str:
    counts = np.bincount(actions, minlength=len(names))[: len(names)]
    commonest = [action for action in np.argsort(-counts, kind="stable") if counts[action]]
    return " ".join(f"{names[a]}×{counts[a]}" if counts[a] > 1 else names[a] for a in commonest) or "none"


class GridView(View[M, G]):
    chart_title = "Global objective"
    phases: ClassVar[tuple[str, ...]] = ("choose", "judge", "learn")
    brush_size: ClassVar[int] = 3
    absent_code: ClassVar[int] = BLANK
    verdicts: ClassVar[tuple[str, str]] = ("reward", "penalty")

    @classmethod
    def charted(cls, params: G) -> tuple[str, ...]:
        return (REWARDED.name,)

    @classmethod
    def judging(cls, params: G) -> str:
        """The problem's part of the lesson. By default, its module's docstring."""
        return f"## {params.problem.capitalize()}\n\n{sys.modules[cls.__module__].__doc__}\n"

    @classmethod
    @abstractmethod
    def criterion(cls, params: G) -> str:
        """Who is rewarded, in a short sentence."""

    @abstractmethod
    def reason(self, cell: int, before: M) -> str:
        """What the judge saw at this cell, in a few words."""

    @classmethod
    def panels(cls, params: G) -> tuple[Panel, ...]:
        return (
            picture(params, "actions", "Discrete actions", "What each cell chose this epoch."),
            picture(params, "probabilities", *scheme_named(params.scheme).picture, 2),
            picture(params, "score", "Local score", cls.criterion(params), 1),
        )

    @classmethod
    def screen(cls, params: G) -> str:
        """What is on the screen, which the lesson opens with."""
        squares = "Each square is a cell that learns by itself, and each picture shows them all."
        return f"{squares}\n\n{listed(cls.panels(params))}"

    @classmethod
    def lesson(cls, params: G) -> str:
        parts = [
            f"## On the screen\n\n{cls.screen(params)}\n",
            cls.judging(params),
            scheme_named(params.scheme).lesson(params),
        ]
        if params.activity < 1:
            parts.append(read_lesson("cla_tui.learning", "activity", activity=params.activity))
        return "\n".join(parts)

    @classmethod
    def size_label(cls, params: G) -> str:
        return f"{params.width}×{params.height}"

    @classmethod
    def method_label(cls, params: G) -> str:
        return scheme_named(params.scheme).label(params)

    @classmethod
    def resized(cls, params: G, width: int, height: int) -> dict[str, int]:
        return {"width": width, "height": height}

    def pictures(self) -> dict[str, Callable[[], Layer]]:
        return {"actions": self.actions, "probabilities": self.probabilities, "score": self.score}

    def content(self, panel: str) -> Content | None:
        return self.pictures()[panel]()

    def layer(
        self, kind: Kind, codes: Callable[[Array], Array], legend: Legend, rare: tuple[tuple[int, Finder], ...] = ()
    ) -> Layer:
        """`codes` gives the codes of any cells."""
        model = self.model

        def read(rows: Array, columns: Array) -> Array:
            cells = model.layout.indices(rows, columns)
            return np.where(model.absent[cells], self.absent_code, codes(cells).astype(np.int32))

        return Layer(kind, model.layout.height, model.layout.width, read, legend, rare=rare)

    def actions(self) -> Layer:
        names = self.model.action_names()
        legend = tuple(Key((action,), name) for action, name in enumerate(names))
        if len(names) > 2:
            legend = (Key(tuple(range(len(names))), f"{names[0]} to {names[-1]}"),)
        return self.layer(Kind.ACTIONS, self.model.shown_actions, legend)

    def probabilities(self) -> Layer:
        names = self.model.action_names()

        def codes(cells: Array) -> Array:
            chances = self.model.probabilities(cells)
            sureness = self.model.scheme.sureness(self.model.params, cells, chances)
            return chances.argmax(axis=-1) * CONFIDENCES + np.rint(sureness * (CONFIDENCES - 1))

        ramp = two_action_ramp(*names[:2])
        if len(names) > 2:
            ramp = Ramp("unsure", tuple(range(CONFIDENCES)), "sure")
        return self.layer(Kind.PROBABILITIES, codes, (ramp,))

    def score(self) -> Layer:
        model = self.model

        def codes(cells: Array) -> Array:
            return model.rewards[cells] if model.step else np.full(cells.shape, BLANK)

        def penalties(rows: Array, columns: Array, size: int) -> Array:
            window = slice(rows[0], rows[-1] + size), slice(columns[0], columns[-1] + size)
            verdicts = model.layout.grid(model.rewards)[window]
            if self.absent_code != BLANK or not model.layout.begin:
                verdicts = verdicts | model.layout.grid(model.absent)[window]
            return block_minimum(verdicts, size) == 0

        legend = Key((1,), self.verdicts[0]), Key((0,), self.verdicts[1])
        return self.layer(Kind.SCORE, codes, legend, rare=((MIXED, penalties),) * (model.step > 0))

    def places(self, cells: Array) -> Finder:
        layout = self.model.layout

        def find(rows: Array, columns: Array, size: int) -> Array:
            y, x = np.divmod(cells - layout.begin, layout.stride)
            y, x = (y - rows[0]) // size, (x - columns[0]) // size
            inside = (y >= 0) & (y < len(rows)) & (x >= 0) & (x < len(columns))
            found = np.zeros((len(rows), len(columns)), bool)
            found[y[inside], x[inside]] = True
            return found

        return find

    def related(self, cell: int) -> Array:
        """Cells for the inspector to mark. On a lattice it is plain to see which the neighbors are."""
        return np.empty(0, int)

    def surroundings(self, cell: int) -> Layer | None:
        model, codes = self.model, np.full((3, 3), BLANK)
        directions = (0, 0), *model.topology.directions
        for (dx, dy), offset in zip(directions, model.layout.offsets(directions), strict=True):
            if (action := model.actions[cell + offset]) != NOBODY:
                codes[1 + dy, 1 + dx] = action
        return Layer.of(Kind.ACTIONS, codes)

    def chances(self, x: int, y: int) -> Bars | None:
        model, cell = self.model, self.model.layout.index(x, y)
        if model.absent[cell]:
            return None
        return Bars(model.action_names(), tuple(model.probabilities(np.array(cell)).tolist()))

    def account(self, trial: Trial, before: M) -> list[str]:
        """What a cell saw in the last epoch, how it was judged and what it learned."""
        idle = ["It was idle, so it held its action and learned nothing."]
        return [
            f"Neighbors: {counted(trial.names, trial.neighbors)}",
            f"{self.reason(trial.cell, before)}: {'reward' if trial.reward else 'penalty'}",
            *(before.scheme.explain(before.params, trial) if before.acts_next(trial.cell) else idle),
        ]

    def inspect(self, x: int, y: int, before: Callable[[], M]) -> Inspection:
        model = self.model
        cell, names = model.layout.index(x, y), model.action_names()
        if model.absent[cell]:
            return Inspection(f"No cell at {x},{y}", ("Nothing learns here.",))
        title, lines = model.topology.cell_name(cell), ["It has not chosen yet."]
        if model.step and (action := int(model.actions[cell])) < model.action_count:
            title += f" chose {names[action]}"
            trial = Trial(cell, action, bool(model.rewards[cell]), model.actions[model.neighbors(cell)], names)
            lines = self.account(trial, before())
        if model.is_painted(cell):
            title += " (painted)"
        related = tuple(map(model.layout.position, self.related(cell)))
        return Inspection(title, tuple(lines), self.surroundings(cell), related)
