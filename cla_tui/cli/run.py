"""Run headless, and write results and figures. An unsolved run exits with 1."""

import argparse
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

from cla_tui import exports
from cla_tui.cli import output
from cla_tui.cli.options import Parser, check_figure, check_outputs, overrides
from cla_tui.core.abilities import Evaluation, ImageAnswer, Testable
from cla_tui.core.errors import InputError
from cla_tui.core.files import check_ending
from cla_tui.core.parameters import STEPS, TEST_CASES, Change
from cla_tui.core.progress import no_progress
from cla_tui.runs.run import Run
from cla_tui.runs.settings import refuse
from cla_tui.runs.sources import open_source
from cla_tui.runs.storage.saved import SavedRun

MAX_HISTORY = 20_000_000  # it is held in memory, and makes a file of about 1 GB


def configure(parser: Parser) -> None:
    parser.add_source()
    parser.add_checked("--steps", STEPS, "N", "run this many more than the source has done (default: up to `steps`)")
    parser.add_flag("--json", "print the result as JSON")
    parser.add_argument("--history", metavar="F.csv", help="write the metrics of every step")
    parser.add_argument("--save", metavar="F.npz", help="save the run, to go on with it or rewind it")
    parser.add_argument("--output", metavar="F", help="write the answer: rules, a coloring, a path or an image")
    parser.add_argument("--plot", metavar="F", help="write a figure, as PNG, SVG or PDF")
    parser.add_argument("--record", metavar="F.gif", help="write the run as an animation")
    parser.add_checked("--test-cases", TEST_CASES, "N", "fresh cases to test a ring's result on (default 100,000)")


def _check_image(path: str) -> None:
    from cla_tui.render.images import image_format

    image_format(path)


def _check(arguments: argparse.Namespace, saved: SavedRun, target: int) -> None:
    recipe, changes = saved.recipe, overrides(arguments)
    if not arguments.save:  # a saved run would take these with it
        refuse(["speed"] if arguments.steps is None else ["speed", "steps"], changes, "this run")
        if 0 < saved.step == target:
            steering = [key for key, declared in recipe.declarations.items() if declared.change is Change.STEERS]
            refuse(steering, changes, "a run that takes no more steps. Add --steps")
    if arguments.test_cases is not None and not issubclass(recipe.model, Testable):
        raise InputError(f"--test-cases has no effect on {recipe.model.name}: only a ring is tested.")
    if arguments.history and target > MAX_HISTORY:
        raise InputError(f"--history of {target:,} steps is past the limit of {MAX_HISTORY:,}.")
    if arguments.output and issubclass(recipe.model, ImageAnswer) and not target:
        raise InputError("--output has nothing to write before the first epoch.")
    outputs = [
        (arguments.save, partial(check_ending, suffix=".npz")),
        (arguments.history, None),
        (arguments.output, _check_image if issubclass(recipe.model, ImageAnswer) else None),
        (arguments.plot, check_figure),
        (arguments.record, partial(check_ending, suffix=".gif")),
    ]
    check_outputs(outputs, recipe.paths())
    check_outputs(outputs[1:], [arguments.source])  # --save may update the run that it continues


def _write_files(arguments: argparse.Namespace, run: Run) -> None:
    if arguments.save:
        run.save(arguments.save)
    if arguments.history:
        with output.progress_bar("Replaying the history") as progress:
            exports.write_history(arguments.history, run, run.series(progress))
    if arguments.output and run.solved is not False:
        exports.write_answer(arguments.output, run)
    if arguments.plot:
        exports.write_figure(arguments.plot, run)


def _report(arguments: argparse.Namespace, run: Run, test: Evaluation | None) -> None:
    model, notes = run.model, run.model.notes()
    data: dict[str, Any] = {"problem": run.params["problem"], "seed": run.seed, "steps": run.steps}
    data |= {"params": run.params, "metrics": run.metrics} | model.findings()
    fields = output.parameter_fields(run.params) | {model.step_name.lower(): str(run.steps)}
    fields |= {metric.name: metric.text(run.metrics[metric.name]) for metric in model.metrics}
    if run.solved is not None:
        data["solved"], fields["solved"] = run.solved, "yes" if run.solved else "no"
    if test and isinstance(model, Testable):
        data |= {"rules": str(run.rules), "kept_generation": run.kept_generation, "test": output.test_json(test)}
        fields |= {"kept": f"generation {run.kept_generation}", **output.rule_fields(run.rules)}
        fields |= output.test_fields(test, model.conditions(test.cases))
    if arguments.json:
        output.print_json(data | ({"notes": notes} if notes else {}))
    else:
        output.print_fields(fields)
        for note in notes:
            print(note)


def _work(arguments: argparse.Namespace, run: Run, target: int) -> Iterator[Evaluation]:
    """Gives a ring's figures so far, while it is tested."""
    try:
        with output.progress_bar(f"{run.model.step_name}s") as progress:
            run.go_to(target, progress)
    except InputError as error:  # from the user's own code
        raise InputError(f"{error} That was after {run.steps:,} steps with seed {run.seed}.") from None
    finally:
        if run.steps or not target:
            _write_files(arguments, run)
    if isinstance(run.model, Testable):
        with output.progress_bar("Testing") as progress:
            yield from run.model.testing(arguments.test_cases, None, progress)
    if arguments.record:
        with output.progress_bar("Recording") as progress:
            exports.write_recording(arguments.record, run, progress)


def execute(arguments: argparse.Namespace) -> int:
    saved, test = open_source(arguments.source, overrides(arguments)), None
    target = max(saved.recipe.params.steps, saved.step) if arguments.steps is None else saved.step + arguments.steps
    _check(arguments, saved, target)
    with output.progress_bar("Opening") as progress:
        run = Run(saved, whole_history=arguments.history is not None, progress=progress)
    del saved  # its arrays may be large
    try:
        for so_far in _work(arguments, run, target):
            test = so_far
    except KeyboardInterrupt:
        print(f"Interrupted at {run.model.step_name.lower()} {run.steps:,}.", file=sys.stderr)
        if isinstance(run.model, Testable) and not test:
            test = next(run.model.testing(arguments.test_cases, 1, no_progress))  # as many cases as take a moment
        _report(arguments, run, test)
        raise
    _report(arguments, run, test)
    if run.solved is False:
        print(f"cla-tui: {run.failure()}", file=sys.stderr)
    return int(run.solved is False)
