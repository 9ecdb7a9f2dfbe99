"""What the views of rings and tori share: cases that play, and how well the rules do."""

from functools import partial
from typing import ClassVar, TypeVar

import numpy as np

from cla_tui.core.abilities import Evaluation
from cla_tui.core.errors import InputError
from cla_tui.core.lessons import read_lesson
from cla_tui.core.metrics import percent
from cla_tui.core.panels import Plot
from cla_tui.core.view import Form, Panel, View
from cla_tui.evolving.evaluation.sampling import USUAL_CASES, sample
from cla_tui.evolving.notation import read_rules, table_size
from cla_tui.evolving.parameters import RingParameters, task_class
from cla_tui.evolving.ring import Ring
from cla_tui.evolving.views.cases import Player
from cla_tui.kernels.randomness import Purpose, stream

R = TypeVar("R", bound=Ring)

RULE_TABLE = Panel("census", "Rules now", "", Form.SUMMARY)
BY_ONES = Panel("ones", "Solved, by ones", "", Form.SUMMARY)


def has_one_rule(params: RingParameters) -> bool:
    try:
        return read_rules(params.rules).cells is None
    except InputError:  # they are random, or in a file
        return False


class AutomatonView(View[R, RingParameters]):
    chart_title = "Fitness"
    stops_at_steps = True
    is_playback: ClassVar[bool] = True
    hidden_parameters: ClassVar[tuple[str, ...]] = ("steps", "cases", "mutation", "keep", "method")
    lessons: ClassVar[tuple[str, ...]]
    player: Player

    @classmethod
    def charted(cls, params: RingParameters) -> tuple[str, ...]:
        return ()

    @classmethod
    def lesson(cls, params: RingParameters) -> str:
        values = {"params": params, "bits": table_size(params.radius), "task": task_class(params).lesson(params)}
        return "\n".join(read_lesson("cla_tui.evolving", name, **values) for name in cls.lessons)

    @classmethod
    def size_label(cls, params: RingParameters) -> str:
        return str(params.space)

    def frames_a_tick(self) -> int:
        return 1

    def tick(self) -> None:
        self.player.advance()

    def next_case(self) -> None:
        self.player.finish_case()

    def replay_case(self) -> None:
        self.player.replay()

    def position(self) -> str:
        return f"Case {self.player.source.number}, tick {self.player.tick} of {self.model.params.ticks}"

    def try_start(self, text: str) -> None:
        self.player.try_start(text)

    def tick_label(self) -> str:
        return f"tick {self.player.tick}/{self.model.params.ticks}"

    def setting(self) -> tuple[object, ...]:
        """What an automaton's figures depend on."""
        params = self.model.params
        return params.problem, params.cells, params.rows, params.ticks, params.starts

    def solved_by_ones(self) -> Plot | None:
        tables = self.model.shown().copy()
        work = partial(self.model.task.solved_by_ones, tables)
        shares = self.later("ones", (*self.setting(), tables.tobytes()), work, keep_stale=True)
        return None if shares is None else Plot(np.arange(len(shares)), shares, "ones at the start")

    def test(self) -> Evaluation | None:
        tables, key = self.model.shown().copy(), stream(self.model.params.seed, Purpose.TESTING)
        work = partial(sample, self.model.task, tables, key, USUAL_CASES)
        return self.later("test", (*self.setting(), key, tables.tobytes()), work)

    def test_note(self, label: str) -> str:
        if not (test := self.test()):
            return "Testing on fresh cases..."
        figures = f"precision {percent(test.precision)}, solved {percent(test.solved)}"
        return f"{label}: {figures} ({self.model.conditions(test.cases)})"

    def notes(self) -> list[str]:
        return [self.test_note("Tested")]

    def fate(self, cell: int) -> list[str]:
        """What evolution did with a cell's rule, for the inspector."""
        return []
