"""Which rule has which color, and what the well-known ones are called."""

import numpy as np

from cla_tui.core.panels import RARE, Kind, Row, Table
from cla_tui.core.types import Array
from cla_tui.evolving.algorithms.cellular import tag_rules
from cla_tui.evolving.notation import Rules

_COLORS = 10
_OWN_COLORS = {184: 0, 232: 1, 226: 2}  # the usual winners look the same in every run
_NAMES = {
    **{232: "majority", 184: "traffic →", 226: "traffic ←", 23: "minority", 204: "keep", 51: "flip"},
    **{240: "shift →", 170: "shift ←", 15: "flip, shift →", 85: "flip, shift ←", 0: "all 0", 255: "all 1"},
    **{128: "all of 3", 254: "any of 3", 150: "parity", 90: "left xor right", 30: "chaos", 110: "universal"},
}


def nickname(number: int) -> str:
    """Of a radius-1 rule, or of one that is a bit away from it."""
    return _NAMES.get(number) or next((f"near {known}" for known in _NAMES if (known ^ number).bit_count() == 1), "")


def tags_of(tables: Array) -> Array:
    tags = np.empty(len(tables), np.uint8)
    tag_rules(tables, tags)
    return tags


class RuleColors:
    """Only the commonest rules get a color, and each keeps its own for as long as it stays among them."""

    def __init__(self) -> None:
        self.of_tag = np.full(256, RARE)

    def update(self, now: Array, lately: Array) -> None:
        """Both are tags. Rules that are gone keep a color while there is one to spare."""
        recent_shares = np.bincount(lately.ravel(), minlength=256) / (lately.size + 1)
        counts = np.bincount(now, minlength=256) + recent_shares * len(now)
        counts *= np.where(self.of_tag == RARE, 1, 1.5)  # or two rules would trade a color back and forth
        commonest = [tag for tag in np.argsort(-counts, kind="stable")[:_COLORS] if counts[tag]]
        kept = self.of_tag[commonest]
        for tag, color in _OWN_COLORS.items():
            if tag in commonest:
                kept[kept == color] = RARE
                kept[commonest.index(tag)] = color
        spare = iter(color for color in range(_COLORS) if color not in kept)
        self.of_tag = np.full(256, RARE)
        self.of_tag[commonest] = [next(spare) if color == RARE else color for color in kept]

    def table(self, tables: Array) -> Table:
        distinct, counts = np.unique(tables, axis=0, return_counts=True)
        order = np.argsort(-counts, kind="stable")[:40]
        rules = Rules.from_tables(distinct[order])
        rows = (
            Row(int(self.of_tag[tag]), (rules.name(number), nickname(number) if rules.radius == 1 else "", f"×{count}"))
            for tag, number, count in zip(tags_of(distinct[order]), rules, counts[order], strict=True)
        )
        return Table(Kind.ACTIONS, tuple(rows))
