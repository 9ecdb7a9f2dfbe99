"""Options that several commands share."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from cla_tui.core.errors import InputError, plain, quoted, suggestion
from cla_tui.core.files import check_text_ending, check_writable, located
from cla_tui.core.parallel import JOBS
from cla_tui.core.parameters import Domain

if TYPE_CHECKING:
    from cla_tui.runs.settings import Setting

COMMANDS = {
    "run": "run headless, and write results and figures",
    "evaluate": "score an automaton",
    "trace": "print a space-time diagram",
    "search": "look for the best automaton",
    "sweep": "run combinations of parameters for many seeds",
    "presets": "list the presets, or print one",
}


class _Once(argparse.Action):
    """argparse would let a second value replace the first without a word."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None) -> None:
        if self.dest in parser.seen:
            parser.error(f"{option_string} is given twice. Leave one out")
        parser.seen.add(self.dest)
        setattr(namespace, self.dest, values)


class Parser(argparse.ArgumentParser):
    def __init__(self, program: str, description: str | None) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(program, description=description, allow_abbrev=False, formatter_class=formatter)
        self.register("action", None, _Once)
        self.seen: set[str] = set()

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        self.seen = set()
        return super().parse_known_args(args, namespace)

    def error(self, message: str) -> NoReturn:
        options = [option for action in self._actions for option in action.option_strings]
        hint = suggestion(message.partition(": ")[2].split(" ")[0], options) if "unrecognized" in message else ""
        raise InputError(f"{plain(message)}.{hint} See {self.prog} --help.")

    def add_checked(self, name: str, domain: Domain, metavar: str, help: str, default: Any = None) -> None:
        def check(text: str) -> Any:
            try:
                return domain.check(name, text)
            except InputError as error:
                raise argparse.ArgumentError(None, str(error).removesuffix(".")) from None

        self.add_argument(name, type=check, metavar=metavar, help=help, default=default)

    def add_source(self, *, optional: bool = False) -> None:
        what = "a preset's name, a .toml preset, a saved .npz run, a graph, map or image, or a .py problem of your own"
        self.add_argument("source", metavar="SOURCE", nargs="?" if optional else None, help=what)
        self.add_argument(
            "--set", action="append", default=[], metavar="KEY=VALUE", help="set a parameter (repeatable)"
        )
        self.add_argument("--seed", metavar="N", help="without it, one is drawn and shown")

    def add_rules(self) -> None:
        self.add_argument("--rules", help="Wolfram numbers (232*7 repeats one), a file of them, hex:TABLE, or a name")

    def add_jobs(self) -> None:
        self.add_checked("--jobs", JOBS, "N", "cores to use (default: all)")

    def add_flag(self, name: str, help: str) -> None:
        self.add_argument(name, action="store_true", help=help)


def split_pair(text: str, option: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError(f"{option} {quoted(text)} is not allowed: use KEY=VALUE.")
    return key.strip().lower(), value.strip()


def overrides(arguments: argparse.Namespace, *shortcuts: str) -> list["Setting"]:
    """From --set, --seed, and the other options named, each of which is short for a parameter."""
    from cla_tui.runs.settings import Setting

    found = [Setting(*split_pair(text, "--set"), "--set") for text in arguments.set]
    if repeated := [key for key, count in Counter(setting.key for setting in found).items() if count > 1]:
        raise InputError(f"--set gives {quoted(repeated[0])} twice. Leave one out.")
    for key in ("seed", *shortcuts):
        if (value := getattr(arguments, key)) is not None:
            if any(setting.key == key for setting in found):
                raise InputError(f"{key} is given by both --{key} and --set. Leave one out.")
            found.append(Setting(key, value, f"--{key}"))
    return found


def check_figure(path: str) -> None:
    from cla_tui.render.figure_files import figure_format

    figure_format(path)


def check_outputs(
    outputs: Iterable[tuple[str | None, Callable[[str], object] | None]], inputs: Iterable[str] = ()
) -> None:
    """Paths, each with a check of its name, or None for text. Whatever would fail after the work fails now."""
    taken = {located(path) for path in inputs}
    for path, check_name in outputs:
        if path is not None:
            (check_name or check_text_ending)(path)
            check_writable(path)
            if located(path) in taken and not Path(path).is_char_device():
                raise InputError(
                    f"Cannot write {plain(path)}: this command already reads or writes it. Use another name."
                )
            taken.add(located(path))
