"""Which of a torus's rules has which color. Its many near twins would share the one-byte tags of a ring's pictures."""

from collections import Counter

import numpy as np

from cla_tui.core.panels import RARE, Kind, Row, Table
from cla_tui.core.types import Array
from cla_tui.evolving.notation import Rules
from cla_tui.evolving.views.rule_colors import RuleColors

_LISTED = 40


class TorusColors:
    def __init__(self) -> None:
        self._colors = RuleColors()
        self._tags: dict[int, int] = {}  # of the commonest rules. Each keeps its own while it is one of them.

    def _of_rules(self, rules: Rules) -> dict[int, int]:
        commonest = [rule for rule, _ in Counter(rules).most_common(_LISTED)]
        spare = (tag for tag in range(2 * _LISTED) if tag not in self._tags.values())
        self._tags = {rule: self._tags[rule] if rule in self._tags else next(spare) for rule in commonest}
        self._colors.update(np.array([self._tags[rule] for rule in rules if rule in self._tags]), np.empty(0, int))
        return {rule: int(self._colors.of_tag[tag]) for rule, tag in self._tags.items()}

    def of_cells(self, tables: Array) -> Array:
        colors = self._of_rules(rules := Rules.from_tables(tables))
        return np.array([colors.get(rule, RARE) for rule in rules])

    def table(self, tables: Array) -> Table:
        colors, counts = self._of_rules(rules := Rules.from_tables(tables)), Counter(rules)
        return Table(Kind.ACTIONS, tuple(Row(colors[rule], (rules.name(rule), f"×{counts[rule]}")) for rule in colors))
