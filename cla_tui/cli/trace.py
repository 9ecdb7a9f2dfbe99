"""Print a space-time diagram: a row a tick, the start first. With a SOURCE, each case gets its verdict.

Named rules such as gkl draw starts of their own task, if they get neither a SOURCE nor a start.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from cla_tui.cli.delivery import Delivery, Output
from cla_tui.cli.options import Parser, check_figure, check_outputs, overrides
from cla_tui.cli.printed_diagrams import print_case
from cla_tui.core.errors import InputError
from cla_tui.core.panels import Case, Key, Kind
from cla_tui.core.parameters import Whole
from cla_tui.evolving.notation import named_rules
from cla_tui.evolving.particles import ParticleFilter
from cla_tui.runs.tracing import DRAWN_CASES, Traced, trace_rules, trace_task

MAX_PLOTTED = 48
_PARTICLES = Key((0, 1), "regular domains"), Key((2, 3), "particles")
_FILTERED_STATES = 1 << 20  # at once


def configure(parser: Parser) -> None:
    parser.add_source(optional=True)
    parser.add_rules()
    parser.add_argument("--start", help="0s and 1s, a file of them, or center: a single 1, with --set cells=N")
    parser.add_argument("--ticks", metavar="N", help="default: the number of cells")
    parser.add_argument("--radius", metavar="R", help="1, 2 or 3 (default 1, or that of a named or hex: rule)")
    parser.add_checked("--test-cases", Whole(1, 10**6), "N", f"random starts to draw (default {DRAWN_CASES})")
    parser.add_flag("--particles", "dim the regular domains, or as text print them as dots")
    parser.add_flag("--plain", "print 0s and 1s, as into a pipe")
    parser.add_argument("--plot", metavar="F", help="also write a figure, as PNG, SVG or PDF")


def _traced(arguments: argparse.Namespace) -> Traced:
    changes = overrides(arguments, "rules", "ticks", "radius")
    rules = next((setting.value.strip().lower() for setting in changes if setting.key == "rules"), None)
    if arguments.start is not None and arguments.test_cases is not None:
        raise InputError("--test-cases has no effect with --start. Leave one out.")
    if arguments.source is None and arguments.start is not None and rules is not None:
        return trace_rules(arguments.start, changes)
    if arguments.source is None and rules not in named_rules():
        raise InputError("trace needs --rules and --start, or a SOURCE such as density to draw starts from.")
    count = 1 if arguments.start is not None else arguments.test_cases or DRAWN_CASES
    if arguments.plot and count > MAX_PLOTTED:
        raise InputError(f"--plot of {count:,} cases is past the limit of {MAX_PLOTTED}.")
    return trace_task(arguments.source, arguments.start, count, changes)


def _with_particles(traced: Traced) -> Iterator[Case]:
    if traced.space.is_torus:
        raise InputError("--particles is for a ring, not for a torus. Leave it out.")
    if not (particles := ParticleFilter(traced.tables)).has_domains:
        raise InputError(
            "These rules form no regular domains, so they have no particles to show. Leave out --particles."
        )

    def filtered(case: Case) -> Case:
        parts = np.array_split(case.rows, -(-case.rows.size // _FILTERED_STATES))
        return replace(case, rows=np.concatenate([particles.codes(rows) for rows in parts]))

    return map(filtered, traced.cases)


def execute(arguments: argparse.Namespace) -> int:
    traced, kind = _traced(arguments), Kind.PARTICLES if arguments.particles else Kind.STATES
    check_outputs([(arguments.plot, check_figure)], traced.paths)
    cases: Iterable[Case] = _with_particles(traced) if arguments.particles else traced.cases
    for note in traced.notes:
        print(note, file=sys.stderr)
    if "seed" in traced.values and arguments.seed is None:
        print(f"seed {traced.values['seed']}", file=sys.stderr)
    if arguments.plot:
        cases = list(cases)

    def plot(path: str) -> None:
        from cla_tui.render.figures import write_diagrams

        titled = [(traced.space.shaped(case.rows), f"{case.question}\n{case.verdict}".strip()) for case in cases]
        values = {key: Path(value).name if value in traced.paths else value for key, value in traced.values.items()}
        write_diagrams(path, values, titled, kind, _PARTICLES if arguments.particles else ())

    with Delivery(lambda: None, Output(arguments.plot, plot, is_slow=True)) as delivery:
        delivery.write_files()
        for case in cases:
            print_case(case, kind, traced.space, is_plain=arguments.plain)
    return 0
