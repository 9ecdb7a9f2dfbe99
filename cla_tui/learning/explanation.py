"""The learning rule in words and numbers."""

import numpy as np

from cla_tui.core.types import Array

_MOST_LISTED = 3


def listed(names: tuple[str, ...], chances: Array) -> str:
    likely = [action for action in np.argsort(-chances, kind="stable") if chances[action] >= 0.0005 or len(names) == 2]
    text = " ".join(f"P({names[action]}) {chances[action]:.3f}" for action in likely[:_MOST_LISTED])
    return f"{text} …" if len(likely) > _MOST_LISTED else text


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


def lesson(alpha: float, beta: float, judging: str) -> str:
    return f"""\
## Learning automata

Each cell is a **learning automaton**: a tiny agent that knows nothing but a probability for each of its actions.
It learns by trial and error. In one **epoch**, all cells at once:

1. **Choose** an action at random, by their probabilities.
2. **Are judged**, from their own action and their neighbors'. This **local score** ends in a reward or a penalty.
3. **Learn**. A reward makes the chosen action likelier, and a penalty makes it less likely.

The update rule, with alpha = {alpha:g}, beta = {beta:g} and r actions:

```
reward    chosen action   P = P + {alpha:g} × (1 − P)
          each other      P = P − {alpha:g} × P
penalty   chosen action   P = P − {beta:g} × P
          each other      P = P + {beta:g} × (1/(r−1) − P)
```

Press `.` to see the three parts one by one, and `i` to see one cell's numbers.

{judging}"""
