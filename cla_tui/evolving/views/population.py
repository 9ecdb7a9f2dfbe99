"""What there is to see of a population of uniform rules, on a ring or a torus."""

from dataclasses import replace

import numpy as np

from cla_tui.core.metrics import percent
from cla_tui.core.panels import BLANK, LEVELS, Content, Key, Kind, Layer, Ramp, Row, Table
from cla_tui.core.types import Array
from cla_tui.core.view import Form, Panel
from cla_tui.evolving.algorithms.genes import Genes
from cla_tui.evolving.genetic_ring import REMEMBERED, GeneticRing
from cla_tui.evolving.parameters import RingParameters

_SHOWN_RULES = 24


def population_panels(params: RingParameters) -> tuple[Panel, ...]:
    genes = Genes.for_parameters(params).count
    return (
        Panel("population", "Population", "", Form.HISTORY, genes),
        Panel("tables", "Fittest tables", "", Form.PICTURE, genes, min(params.population, _SHOWN_RULES)),
        Panel("leaps", "Leaps", "", Form.SUMMARY),
    )


def _history(ring: GeneticRing) -> Layer:
    first = max(ring.step + 1 - REMEMBERED, 0)

    def read(rows: Array, columns: Array) -> Array:
        return ring.ones[(first + rows[:, None]) % REMEMBERED, columns].astype(int) * (LEVELS - 1) // 255

    legend = Ramp("all 0", tuple(range(0, LEVELS, 6)), "all 1"), Key((), "a column an entry, a row a generation")
    size = ring.step + 1 - first, ring.genes.count
    return Layer(Kind.AMOUNT, *size, read, legend, first_step=first, axis_names=("entry", "generation"))


def population_content(ring: GeneticRing, panel: str) -> Content | None:
    """None for a panel that is not one of `population_panels`."""
    if panel == "population":
        return _history(ring)
    if panel == "tables":
        legend = Key((0,), "0"), Key((1,), "1"), Key((), "a row a rule, the fittest on top")
        tables = Layer.of(Kind.STATES, ring.population[:_SHOWN_RULES].copy(), legend)
        return replace(tables, axis_names=("entry", "rule"))
    if panel == "leaps":
        leaps = ring.leaps_so_far()[::-1]
        rows = (Row(BLANK, (percent(share), "", f"gen {at:,.0f}")) for share, at in leaps)
        return Table(Kind.ACTIONS, tuple(rows) or (Row(BLANK, ("none yet", "", "")),))
    return None


def latest_leap(ring: GeneticRing) -> str:
    if len(leaps := ring.leaps_so_far()) < 2:
        return ""
    (before, _), (after, generation) = leaps[-2:]
    return f"Generation {generation:,.0f} leapt: {percent(before)} to {percent(after)}"


def rule_title(ring: GeneticRing) -> str:
    return f"Rule {ring.automaton()}"


def standing(ring: GeneticRing) -> list[str]:
    """How the rule at work has done, and where the fittest of this generation came from."""
    if not ring.step:
        return ["No rule is scored yet."]
    born, one, other, flips = ring.origins[0]
    checked = ring.record[0] if ring.params.keep == "best" else ring.latest[0]
    origin = f"Born in {born:,} to ranks {one + 1} and {other + 1}; flips: {flips}"
    return [
        f"From generation {ring.kept_step():,}, checked at {percent(checked)}",
        f"Fittest now: {percent(ring.fitness[0])} in training",
        origin if born else "It is one of the first rules",
    ]


def entry_line(ring: GeneticRing, seen: Array) -> str:
    """What the rule at work, and the rest of the population, make of a neighborhood."""
    bits = "".join(map(str, seen))
    state, states = ring.shown()[0, int(bits, 2)], ring.genes.tables(ring.population)[:, int(bits, 2)]
    return f"sees {bits} → {state}, as in {np.count_nonzero(states == state):,} of {len(states):,} rules"
