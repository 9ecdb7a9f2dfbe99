"""Run headless, and write results and figures. An unsolved run exits with 1."""

import argparse
import sys
from functools import partial

from cla_tui import exports
from cla_tui.cli import output
from cla_tui.cli.delivery import Delivery, NothingToWriteError, Output
from cla_tui.cli.options import Parser, check_figure, check_outputs, overrides
from cla_tui.cli.run_report import print_report
from cla_tui.core.abilities import Evaluation, ImageAnswer, Testable, TextAnswer
from cla_tui.core.errors import InputError
from cla_tui.core.files import check_ending
from cla_tui.core.parallel import job_count
from cla_tui.core.parameters import STEPS, TEST_CASES, Change, spelled
from cla_tui.runs.run import SECONDS, Run
from cla_tui.runs.settings import refuse
from cla_tui.runs.sources import asks_for_steps, open_source
from cla_tui.runs.storage.overwriting import check_replaceable
from cla_tui.runs.storage.saved import SavedRun

MAX_HISTORY = 20_000_000  # it is held in memory, and makes a file of about 1 GB


def configure(parser: Parser) -> None:
    parser.add_source()
    parser.add_checked("--steps", STEPS, "N", "run this many more than the source has done (default: up to `steps`)")
    parser.add_checked("--seconds", SECONDS, "S", "stop after this long, if the steps have not run out")
    parser.add_jobs()
    parser.add_flag("--json", "print the result as JSON")
    parser.add_argument("--history", metavar="F.csv", help="write the metrics of every step")
    parser.add_argument("--save", metavar="F.npz", help="save the run, to go on with it or rewind it")
    parser.add_flag("--force", "let --save replace another run")
    parser.add_argument("--output", metavar="F", help="write the answer: rules, a coloring, a path or an image")
    parser.add_argument("--plot", metavar="F", help="write a figure, as PNG, SVG or PDF")
    parser.add_argument("--panel", metavar="NAME", help="put only this panel in the figure, such as chart")
    parser.add_argument("--record", metavar="F.gif", help="write the run as an animation")
    parser.add_checked("--test-cases", TEST_CASES, "N", "fresh cases to test a ring's result on (default 100,000)")


def _check_image(path: str) -> None:
    from cla_tui.render.image_files import image_format

    image_format(path)


def _check_options(arguments: argparse.Namespace, saved: SavedRun, target: int) -> None:
    recipe, changes = saved.recipe, overrides(arguments)
    if not arguments.save:  # a saved run would take these with it
        refuse(["speed"] if arguments.steps is None else ["speed", "steps"], changes, "this run")
        if 0 < saved.step == target:
            steering = [key for key, declared in recipe.declarations.items() if declared.change is Change.STEERS]
            refuse(steering, changes, "a run that takes no more steps. Add --steps")
        if arguments.force:
            raise InputError("--force has no effect without --save.")
    if arguments.test_cases is not None and not issubclass(recipe.model, Testable):
        raise InputError(f"--test-cases has no effect on {recipe.model.name}, which has no rules to test.")
    if arguments.history and target > MAX_HISTORY and arguments.seconds is None:
        raise InputError(f"--history of {target:,} steps is past the limit of {MAX_HISTORY:,}.")
    if arguments.output and not issubclass(recipe.model, ImageAnswer | TextAnswer):
        raise InputError(f"--output has no effect on {recipe.model.name}, which has no answer that goes in a file.")
    if arguments.output and issubclass(recipe.model, ImageAnswer) and not target:
        raise InputError(f"--output has nothing to write before the first {recipe.model.step_name.lower()}.")
    if arguments.panel is not None:
        from cla_tui.render.figures import chosen_panel

        if not arguments.plot:
            raise InputError("--panel has no effect without --plot.")
        chosen_panel(recipe.model.view(recipe.params, target), recipe.params, arguments.panel)


def _check_files(arguments: argparse.Namespace, saved: SavedRun, target: int) -> None:
    outputs = [
        (arguments.save, partial(check_ending, suffix=".npz")),
        (arguments.history, None),
        (arguments.output, _check_image if issubclass(saved.recipe.model, ImageAnswer) else None),
        (arguments.plot, check_figure),
        (arguments.record, partial(check_ending, suffix=".gif")),
    ]
    check_outputs(outputs, saved.recipe.paths())
    check_outputs(outputs[1:], [arguments.source])  # --save may update the run that it continues
    if arguments.save and not arguments.force:
        check_replaceable(arguments.save, saved.recipe, target)


class _Command:
    def __init__(self, arguments: argparse.Namespace, run: Run) -> None:
        self.arguments, self.run = arguments, run
        self.test: Evaluation | None = None
        self.is_interrupted = self.has_failed = False

    def work(self, target: int) -> None:
        arguments, run, first = self.arguments, self.run, self.run.steps
        outputs = (
            Output(arguments.save, self.save),
            Output(arguments.output, self.answer),
            Output(arguments.history, self.history),
            Output(arguments.plot, partial(exports.write_figure, run=run, panel=arguments.panel)),
            Output(arguments.record, self.record, is_slow=True),
        )
        with Delivery(self.report, *outputs) as delivery:
            try:
                with output.progress_bar(f"{run.model.step_name}s") as progress:
                    run.go_to(target, progress, seconds=arguments.seconds)
                if run.steps < target and not run.model.has_ended:
                    how = f"--seed {run.seed} --steps {run.steps}" if not first else f"--steps {run.steps - first}"
                    print(f"Stopped after {spelled(arguments.seconds)} s. {how} repeats it.", file=sys.stderr)
                if isinstance(run.model, Testable):
                    delivery.write_files()
                    with output.progress_bar("Testing") as progress:
                        for so_far in run.testing(arguments.test_cases, None, progress):
                            self.test = so_far
            except InputError as error:  # from the user's own code
                self.has_failed = True
                raise InputError(f"{error} That was after {run.steps:,} steps with seed {run.seed}.") from None
            except KeyboardInterrupt:
                self.is_interrupted = True
                print(f"Interrupted at {run.model.step_name.lower()} {run.steps:,}.", file=sys.stderr)
                raise

    def save(self, path: str) -> None:
        if not self.arguments.force:  # again, as the run may have stopped short
            check_replaceable(path, self.run.timeline.recipe, self.run.steps)
        self.run.save(path)

    def answer(self, path: str) -> None:
        if self.run.solved is False:
            raise NothingToWriteError("the run is not solved.")
        exports.write_answer(path, self.run)

    def history(self, path: str) -> None:
        with output.progress_bar("Replaying the history") as progress:
            exports.write_history(path, self.run, self.run.series(progress))

    def record(self, path: str) -> None:
        if self.is_interrupted or self.has_failed:
            raise NothingToWriteError("it takes as long as the run, which was cut short.")
        with output.progress_bar("Recording") as progress:
            exports.write_recording(path, self.run, progress)

    def report(self) -> None:
        if self.has_failed:
            return
        try:
            if isinstance(self.run.model, Testable) and not self.test:
                self.test = next(self.run.testing(self.arguments.test_cases, 1))  # as many as take a moment
        finally:
            print_report(self.run, self.test, as_json=self.arguments.json)


def execute(arguments: argparse.Namespace) -> int:
    changes = overrides(arguments)
    saved = open_source(arguments.source, changes)
    target = max(saved.recipe.params.steps, saved.step) if arguments.steps is None else saved.step + arguments.steps
    _check_options(arguments, saved, target)
    _check_files(arguments, saved, target)
    with output.progress_bar("Opening") as progress:
        run = Run(saved, whole_history=arguments.history is not None, jobs=job_count(arguments.jobs), progress=progress)
    del saved  # its arrays may be large
    is_asked = arguments.steps is not None or asks_for_steps(arguments.source, changes)
    is_hopeless = not is_asked and run.timeline.recipe.until(run.steps) == run.timeline.recipe.log and run.obstacle()
    target = run.steps if is_hopeless else min(target, MAX_HISTORY) if arguments.history else target
    _Command(arguments, run).work(target)
    if run.solved is False:
        print(f"cla-tui: {run.failure()}{' Add --steps to run it anyway.' if is_hopeless else ''}", file=sys.stderr)
    return int(run.solved is False)
