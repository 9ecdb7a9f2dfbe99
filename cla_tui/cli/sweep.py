"""Run every combination of some parameters for many seeds. The same command picks up an interrupted sweep."""

import argparse
import math
import sys

from cla_tui.cli import output
from cla_tui.cli.options import Parser, check_figure, check_outputs, overrides, split_pair
from cla_tui.core.errors import InputError, plain, quoted
from cla_tui.core.metrics import Metric
from cla_tui.core.parallel import JOBS
from cla_tui.core.parameters import spelled
from cla_tui.runs.sweeps.plan import RUNS, plan
from cla_tui.runs.sweeps.summary import summarize
from cla_tui.runs.sweeps.table import SweepTable

_MOST_BARS = 40


def configure(parser: Parser) -> None:
    parser.add_source()
    values = "values to try (repeatable); separate them by ; if they hold commas"
    parser.add_argument("--vary", action="append", default=[], metavar="KEY=A,B,C", help=values)
    parser.add_argument("--runs", metavar="N", help=f"seeds for each combination (default {RUNS})")
    parser.add_argument("--steps", metavar="N", help="steps in each run")
    parser.add_argument("--output", metavar="F.csv", help="write a row for each run, as it finishes")
    parser.add_argument("--plot", metavar="F", help="write a figure, as PNG, SVG or PDF")
    parser.add_checked("--jobs", JOBS, "N", "cores to use (default: all)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def _vary(texts: list[str]) -> dict[str, list[str]]:
    vary: dict[str, list[str]] = {}
    for key, values in (split_pair(text, "--vary") for text in texts):
        if key in vary:
            raise InputError(f"--vary names {quoted(key)} twice. List all its values in one.")
        vary[key] = [value.strip() for value in values.split(";" if ";" in values else ",") if value.strip()]
    return vary


def _figure(metric: Metric, runs: int, mean: float, low: float, high: float, count: float) -> str:
    interval = "" if math.isnan(low) else f" ({metric.text(low)} to {metric.text(high)})"
    return metric.text(mean) + interval + (f" in {count:.0f}" if 0 < count < runs else "")


def _report(table: SweepTable, plot: str | None) -> None:
    sweep = table.sweep
    counts, figures = summarize(sweep, table.rows())
    combinations = [[plain(spelled(value)) for value in sweep.varied(at).values()] for at, _ in counts]
    shared = [recipe.values() for recipe in sweep.recipes]
    values = {key: value for key, value in shared[0].items() if all(other.get(key) == value for other in shared)}
    values |= {"seed": f"{sweep.seeds[0]} to {sweep.seeds[-1]}"}
    output.print_fields(output.parameter_fields(values) | ({"steps": values["steps"]} if "steps" in values else {}))
    print("\nMeans, with 95% intervals:")
    lines = [[*sweep.keys, "runs", *(metric.name for metric in figures)]]
    for at, (_, runs) in enumerate(counts):
        lines.append(
            [*combinations[at], str(runs), *(_figure(metric, runs, *rows[at]) for metric, rows in figures.items())]
        )
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())
    labels, varied = [",".join(combination) or "all" for combination in combinations], ", ".join(sweep.keys)
    if len(counts) > 1:
        charted = next(metric for metric in figures if metric.is_share)
        print(
            f"\nMean {charted.name}, by {varied}" + (f" (the first {_MOST_BARS}):" if len(counts) > _MOST_BARS else ":")
        )
        output.print_bars(labels[:_MOST_BARS], figures[charted][:_MOST_BARS, 0].tolist())
    if plot:
        from cla_tui.render.figures import write_intervals

        write_intervals(plot, values, varied, labels, {metric.name: rows[:, :3] for metric, rows in figures.items()})


def execute(arguments: argparse.Namespace) -> int:
    changes = overrides(arguments, "steps")
    sweep = plan(arguments.source, changes, _vary(arguments.vary), arguments.runs)
    inputs = {arguments.source, *(path for recipe in sweep.recipes for path in recipe.paths())}
    check_outputs([(arguments.output, None), (arguments.plot, check_figure)], inputs)
    table = SweepTable(sweep, arguments.output)
    try:
        with output.progress_bar("Sweeping") as progress:
            table.fill(arguments.jobs, arguments.scheduler, progress)
    except KeyboardInterrupt:
        advice = " Repeat the command to go on." if arguments.output else ""
        print(f"Interrupted after {len(table):,} runs.{advice}", file=sys.stderr)
        if len(table):
            _report(table, arguments.plot)
        raise
    _report(table, arguments.plot)
    return 0
