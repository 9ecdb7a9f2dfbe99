"""Run every combination of some parameters for many seeds. The same command picks up an interrupted sweep."""

import argparse
import sys
from collections.abc import Callable
from functools import partial

from cla_tui.cli import output
from cla_tui.cli.delivery import Delivery, NothingToWriteError, Output
from cla_tui.cli.options import Parser, check_figure, check_outputs, overrides, split_pair
from cla_tui.cli.sweep_report import print_report, write_plot
from cla_tui.core.errors import InputError, quoted
from cla_tui.runs.sweeps.plan import RUNS, Sweep
from cla_tui.runs.sweeps.summary import summarize
from cla_tui.runs.sweeps.table import open_table
from cla_tui.runs.sweeps.varying import read_values, repeated_key


def configure(parser: Parser) -> None:
    parser.add_source()
    values = "values or FIRST:LAST:STEP (repeatable); KEY,KEY move together; use ; between values that hold commas"
    parser.add_argument("--vary", action="append", default=[], metavar="KEY=A,B,C", help=values)
    parser.add_argument("--runs", metavar="N", help=f"seeds for each combination (default {RUNS})")
    parser.add_argument("--steps", metavar="N", help="steps in each run")
    parser.add_argument("--output", metavar="F.csv", help="write a row for each run, as it finishes")
    parser.add_argument("--curves", metavar="F.csv", help="write each combination's learning curve, and plot it too")
    parser.add_argument("--plot", metavar="F", help="write a figure, as PNG, SVG or PDF")
    parser.add_argument("--panel", metavar="NAME", help="put only this metric in the figure, or only the curves")
    parser.add_jobs()
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def _vary(texts: list[str]) -> dict[str, list[str]]:
    vary: dict[str, list[str]] = {}
    for key, values in (split_pair(text, "--vary") for text in texts):
        if key in vary:
            raise repeated_key(key)
        vary[key] = read_values(values)
    return vary


def _panel(arguments: argparse.Namespace, sweep: Sweep) -> str | None:
    if arguments.panel is None:
        return None
    if not arguments.plot:
        raise InputError("--panel has no effect without --plot.")
    names = [metric.name for metric in summarize(sweep, [])[1]] + ["curves"] * bool(arguments.curves)
    known = {name.replace(" ", "_"): name for name in names}
    if (wanted := arguments.panel.lower().replace(" ", "_")) not in known:
        raise InputError(f"This sweep has no panel {quoted(arguments.panel)}: use {', '.join(known)}.")
    return known[wanted]


def execute(arguments: argparse.Namespace) -> int:
    changes, vary = overrides(arguments, "steps"), _vary(arguments.vary)
    table = open_table(arguments.source, changes, vary, arguments.runs, arguments.output)
    inputs = {arguments.source, *(path for recipe in table.sweep.recipes for path in recipe.paths())}
    check_outputs([(arguments.output, None), (arguments.curves, None), (arguments.plot, check_figure)], inputs)
    panel, known = _panel(arguments, table.sweep), len(table)

    def if_any(write: Callable[[str], None], path: str) -> None:
        if not len(table):
            raise NothingToWriteError("no run was finished.")
        write(path)

    files = (
        Output(arguments.output, partial(if_any, table.write)),
        Output(arguments.curves, partial(if_any, table.write_curves)),
        Output(arguments.plot, partial(if_any, partial(write_plot, table=table, panel=panel))),
    )
    advice = " Repeat the command to go on." if arguments.output else ""
    with Delivery(partial(print_report, table), *files):
        try:
            with output.progress_bar("Sweeping") as progress:
                tell = partial(print, file=sys.stderr)
                table.fill(arguments.jobs, arguments.scheduler, progress, with_curves=bool(arguments.curves), tell=tell)
        except KeyboardInterrupt:
            print(f"Interrupted after {len(table):,} runs from seed {table.sweep.seeds[0]}.{advice}", file=sys.stderr)
            raise
        except InputError as error:
            raise InputError(f"{error} {len(table):,} runs are done." if len(table) > known else error) from None
    return 0
