"""The learning rule in words and numbers."""

import numpy as np

from cla_tui.core.types import Array


def counted(names: tuple[str, ...], actions: Array) -> str:
    counts = np.bincount(actions, minlength=len(names))[: len(names)]
    commonest = [action for action in np.argsort(-counts, kind="stable") if counts[action]]
    return " ".join(f"{names[a]}×{counts[a]}" if counts[a] > 1 else names[a] for a in commonest) or "none"


def update(names: tuple[str, ...], chances: Array, action: int, rewarded: bool, rate: float) -> list[str]:
    """One epoch's update, for the chosen action and for its likeliest rival."""
    rival = max((other for other in range(len(names)) if other != action), key=lambda other: chances[other])
    share = "1" if len(names) == 2 else f"1/{len(names) - 1}"

    def toward(which: int, target: float, spelled: str) -> str:
        old = float(chances[which])
        change = f"+ {rate:g}×({spelled}−{old:.3f})" if target else f"− {rate:g}×{old:.3f}"
        return f"P({names[which]}) = {old:.3f} {change} = {old + rate * (target - old):.3f}"

    if rewarded:
        return [toward(action, 1, "1"), toward(rival, 0, "0")]
    return [toward(action, 0, "0"), toward(rival, 1 / (len(names) - 1), share)]
