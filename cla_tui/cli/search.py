"""Look for the best automaton: many evolutions from random rules, then selection and refinement.

The figures come from fresh cases. The same seed and --rounds give the same result on any machine.
"""

import argparse
import sys

from cla_tui import exports
from cla_tui.cli import output
from cla_tui.cli.delivery import Delivery, NothingToWriteError, Output
from cla_tui.cli.options import Parser, check_outputs, overrides
from cla_tui.evolving.algorithms.search import ROUNDS, SECONDS, Found, check_length
from cla_tui.runs.opened_rules import OpenedSearch, open_search


def configure(parser: Parser) -> None:
    parser.add_source()
    parser.add_checked("--seconds", SECONDS, "S", "how long to search (default 20)")
    parser.add_checked("--rounds", ROUNDS, "N", "search for this many rounds instead")
    parser.add_jobs()
    parser.add_flag("--json", "print the result as JSON")
    parser.add_argument("--output", metavar="F", help="write the rules as text")


def _report(opened: OpenedSearch, found: Found, as_json: bool) -> None:
    values = opened.values
    if as_json:
        heading = {"problem": values["problem"], "seed": found.seed, "rounds": found.rounds, "params": values}
        result = {
            "rules": str(found.rules),
            "test": output.test_json(found.test),
            "solves_every_start": found.is_perfect,
        }
        output.print_json(heading | result)
    else:
        rounds = str(found.rounds)
        if found.is_perfect:
            rounds += ", and it stopped because these rules solve every start"
        fields = output.parameter_fields(values) | {"rounds": rounds} | output.rule_fields(found.rules)
        output.print_fields(fields | output.test_fields(found.test, opened.task.conditions(found.test.cases)))


def execute(arguments: argparse.Namespace) -> int:
    with output.progress_bar("Searching"):
        opened = open_search(arguments.source, overrides(arguments), arguments.jobs)
    check_outputs([(arguments.output, None)], opened.paths)
    check_length(arguments.seconds, arguments.rounds)
    search = opened.search

    def write(path: str) -> None:
        if not search.rounds:
            raise NothingToWriteError("no round was finished.")
        exports.write_text(path, f"{search.rules()}\n")

    def report() -> None:
        if search.rounds:
            _report(opened, search.found(), arguments.json)
        else:
            print(f"seed {opened.values['seed']}", file=sys.stderr)

    try:
        with Delivery(report, Output(arguments.output, write)), output.progress_bar("Searching") as progress:
            search.run(arguments.seconds, arguments.rounds, progress)
    except KeyboardInterrupt:
        print(f"Interrupted after {search.rounds} rounds.", file=sys.stderr)
        raise
    return 0
