"""Print a space-time diagram: a row a tick, the start first. With a SOURCE, each case gets its verdict."""

import argparse
import shutil
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from cla_tui.cli.options import Parser, check_figure, check_outputs, overrides
from cla_tui.core.errors import InputError
from cla_tui.core.panels import Case, Kind
from cla_tui.core.parameters import Whole
from cla_tui.core.types import Array
from cla_tui.runs.tracing import DRAWN_CASES, trace_rules, trace_task

MAX_PLOTTED = 48


def configure(parser: Parser) -> None:
    parser.add_source(optional=True)
    parser.add_rules()
    parser.add_argument("--start", metavar="BITS", help="0s and 1s, one for each cell")
    parser.add_argument("--ticks", metavar="N", help="default: the number of cells")
    parser.add_argument("--radius", metavar="R", help="1, 2 or 3 (default 1, or that of a named or hex: rule)")
    parser.add_checked("--test-cases", Whole(1, 10**6), "N", f"random starts to draw (default {DRAWN_CASES})")
    parser.add_flag("--plain", "print 0s and 1s, as into a pipe")
    parser.add_argument("--plot", metavar="F", help="also write a figure, as PNG, SVG or PDF")


def _print_plain(rows: Array) -> None:
    for first in range(0, len(rows), 256):
        lines = np.pad(rows[first : first + 256] + ord("0"), ((0, 0), (0, 1)), constant_values=ord("\n"))
        sys.stdout.write(lines.tobytes().decode())


def _print_colored(rows: Array) -> None:
    from cla_tui.render.cells import picture_cells
    from cla_tui.render.encoder import Encoder
    from cla_tui.render.viewport import Picture, Scale
    from cla_tui.tui.terminal.detection import detect_abilities

    look, encoder, (ticks, cells) = detect_abilities(), Encoder(), rows.shape
    columns = shutil.get_terminal_size().columns
    if look.grain > 1 or cells > columns:
        _print_plain(rows)
        return
    zoom = 2 if 2 * cells <= columns and ticks <= 32 else 1
    codes = rows.astype(np.int16).repeat(zoom, axis=0).repeat(zoom, axis=1)
    picture = Picture(Kind.STATES, codes, (), 0, 0, Scale(zoom), "")
    for line in picture_cells(picture, cells * zoom, -(-len(codes) // 2), look):
        print(encoder.row(line))


def _cases(arguments: argparse.Namespace) -> tuple[Iterable[Case], dict[str, Any]]:
    if arguments.start is not None and arguments.test_cases is not None:
        raise InputError("--test-cases has no effect with --start. Leave one out.")
    if arguments.source is not None:
        count = 1 if arguments.start is not None else arguments.test_cases or DRAWN_CASES
        if arguments.plot and count > MAX_PLOTTED:
            raise InputError(f"--plot of {count:,} cases is past the limit of {MAX_PLOTTED}.")
        changes = overrides(arguments, "rules", "ticks", "radius")
        return trace_task(arguments.source, arguments.start, count, changes)
    if arguments.rules is None or arguments.start is None:
        raise InputError("trace needs --rules and --start, or a SOURCE such as density to draw starts from.")
    if overrides(arguments):
        raise InputError("--set and --seed have no effect without a SOURCE. Use --ticks and --radius.")
    rows = trace_rules(arguments.rules, arguments.start, arguments.ticks, arguments.radius)
    return [Case("", rows)], {"rules": arguments.rules, "cells": rows.shape[1], "ticks": len(rows) - 1}


def execute(arguments: argparse.Namespace) -> int:
    check_outputs([(arguments.plot, check_figure)])
    cases, values = _cases(arguments)
    if arguments.plot:
        from cla_tui.render.figures import write_diagrams

        cases = list(cases)
        write_diagrams(arguments.plot, values, [(case.rows, case.verdict) for case in cases])
    if "seed" in values and arguments.seed is None:
        print(f"seed {values['seed']}", file=sys.stderr)
    for case in cases:
        (_print_plain if arguments.plain or not sys.stdout.isatty() else _print_colored)(case.rows)
        if case.verdict:
            print(f"{case.verdict}: {int(case.rows[0].sum())} ones in {case.rows.shape[1]} cells at the start\n")
    return 0
