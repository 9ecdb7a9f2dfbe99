"""Copies of past states. They only make rewinding fast: a run can always be replayed from its recipe."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cla_tui.core.model import Model, State

_MOST = 200


@dataclass(frozen=True)
class Checkpoint:
    step: int
    events: int  # how many of the log's events it includes
    state: State

    @classmethod
    def of(cls, model: Model[Any], events: int) -> "Checkpoint":
        return cls(model.step, events, {name: array.copy() for name, array in model.state().items()})

    def fits(self, model: Model[Any]) -> bool:
        own, wanted = ({name: (a.shape, a.dtype) for name, a in state.items()} for state in (self.state, model.state()))
        return own == wanted


def state_bytes(model: Model[Any]) -> int:
    return sum(array.nbytes for array in model.state().values())


class Checkpoints:
    """As many as fit in a budget: close together near the current step, and further apart away from it."""

    def __init__(self, room: int, kept: Iterable[Checkpoint] = (), near: int = 0) -> None:
        self.room = min(room, _MOST)
        self.kept: list[Checkpoint] = []
        for checkpoint in kept:
            self.add(checkpoint, near)

    def add(self, checkpoint: Checkpoint, near: int) -> None:
        others = [other for other in self.kept if other.step != checkpoint.step]
        kept = sorted([*others, checkpoint], key=lambda other: other.step)
        if len(kept) > self.room:
            steps = [0, *(other.step for other in kept), kept[-1].step]

            def worth(at: int) -> float:
                """The replay that it saves, for its distance. The first state is kept if there is room for more."""
                if kept[at].step == 0 and self.room > 2:
                    return float("inf")
                return (steps[at + 2] - steps[at]) / (abs(near - kept[at].step) + 1)

            del kept[min(range(len(kept)), key=worth)]
        self.kept = kept

    def latest(self, step: int) -> Checkpoint | None:
        return next((checkpoint for checkpoint in reversed(self.kept) if checkpoint.step <= step), None)

    def forget_after(self, step: int) -> None:
        self.kept = [checkpoint for checkpoint in self.kept if checkpoint.step <= step]
