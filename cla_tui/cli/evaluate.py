"""Score an automaton. `precision` is the mean cell score, and `solved` the share of cases that are wholly right.

Without a SOURCE, named rules such as gkl are tested on their own task and conditions.
"""

import argparse
import dataclasses
import shlex
import sys

from cla_tui.cli import output
from cla_tui.cli.delivery import Delivery
from cla_tui.cli.options import Parser, overrides
from cla_tui.core.abilities import Evaluation
from cla_tui.core.metrics import percent
from cla_tui.core.parameters import TEST_CASES
from cla_tui.evolving.evaluation.exact import MAX_CELLS, ExactEvaluation
from cla_tui.runs.opened_rules import OpenedAutomaton, evaluations, open_evaluation


def configure(parser: Parser) -> None:
    parser.add_source(optional=True)
    parser.add_rules()
    parser.add_checked("--test-cases", TEST_CASES, "N", "fresh starts to test on (default 100,000)")
    parser.add_flag("--exact", f"run every start, for up to {MAX_CELLS} cells")
    parser.add_jobs()
    parser.add_flag("--json", "print the result as JSON")


def _print_details(opened: OpenedAutomaton, result: ExactEvaluation) -> None:
    print("\nSolved, by the number of ones in the start:")
    if sys.stdout.isatty():
        output.print_bars(
            [str(ones) for ones in range(len(result.solved_by_ones))], [s or 0 for s in result.solved_by_ones]
        )
    else:
        output.print_fields(
            {str(ones): "tie" if s is None else percent(s, 2) for ones, s in enumerate(result.solved_by_ones)}
        )
    if result.failing_start:
        params = opened.task.params
        words = ["trace", params.problem, "--rules", opened.rules.short(), "--ticks", str(params.ticks)]
        words += ["--set", f"rows={params.rows}"] if params.space.is_torus else []
        print(f"\nA start that fails:\n{shlex.join(['cla-tui', *words, '--start', result.failing_start])}")


def _report(opened: OpenedAutomaton, result: Evaluation, as_json: bool) -> None:
    is_exact, params = isinstance(result, ExactEvaluation), opened.task.params
    values = {key: value for key, value in opened.values.items() if (key, is_exact) != ("seed", True)}
    if as_json:
        notes = {"notes": opened.notes} if opened.notes else {}
        output.print_json(dataclasses.asdict(result) | {"params": values} | notes)
        return
    exactly = f"all {result.cases:,} starts, weighted as {params.starts} ones, {params.ticks:,} ticks"
    output.print_fields(
        output.parameter_fields({key: value for key, value in values.items() if key != "rules"})
        | output.rule_fields(opened.rules)
        | output.test_fields(result, exactly if is_exact else opened.task.conditions(result.cases))
        | {"solved cases": f"{result.solved_cases:,} of {result.cases:,}"}
        | ({"note": " ".join(opened.notes)} if opened.notes else {})
    )
    if isinstance(result, ExactEvaluation):
        _print_details(opened, result)


def execute(arguments: argparse.Namespace) -> int:
    changes, result = overrides(arguments, "rules"), None

    def report() -> None:
        if result:
            _report(opened, result, arguments.json)

    try:
        with Delivery(report), output.progress_bar("Testing") as progress:
            opened = open_evaluation(arguments.source, changes, arguments.test_cases, arguments.exact, progress)
            for so_far in evaluations(opened, arguments.test_cases, arguments.exact, arguments.jobs, progress):
                result = so_far
    except KeyboardInterrupt:
        print("Interrupted. These figures are for the cases run so far." if result else "Interrupted.", file=sys.stderr)
        raise
    return 0
