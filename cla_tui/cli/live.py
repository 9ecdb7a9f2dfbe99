"""Watch cells learn: cellular learning automata, and rings that evolve their own rules.

With no command, this opens the live app, on consensus by default. Press ? in it for help.
"""

import argparse
import gc
import os
import shlex
import sys
from typing import TYPE_CHECKING, NoReturn

from cla_tui import __version__
from cla_tui.cli.options import COMMANDS, Parser, overrides, split_pair
from cla_tui.core.errors import InputError, plain
from cla_tui.core.parameters import Choice, Real

if TYPE_CHECKING:
    from cla_tui.render.colors import TerminalAbilities
    from cla_tui.runs.storage.autosave import Resumed


def configure(parser: Parser) -> None:
    parser.usage = "cla-tui [SOURCE] [options]\n       cla-tui COMMAND ..."
    parser.epilog = "commands:\n" + "\n".join(f"  {name:<10}{what}" for name, what in COMMANDS.items())
    parser.add_source(optional=True)
    parser.add_rules()
    parser.add_argument(
        "--versus",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="compare with a run that differs so (repeatable)",
    )
    parser.add_flag("--paused", "start paused")
    parser.add_flag("--resume", "go on with the runs that were open last, paused")
    parser.add_argument("--speed", metavar="N|max", help="steps a second")
    parser.add_checked("--fps", Real(1, 60), "N", "frames a second, up to 60 (default 30)", 30)
    colors = Choice("auto", "truecolor", "256", "16", "none")
    parser.add_checked("--color", colors, "MODE", f"{colors.allowed} (default auto)", "auto")
    parser.add_flag("--ascii", "draw with ASCII only")
    parser.add_checked("--bandwidth", Real(1, 10**7), "KBIT", "send at most this many kilobits a second")
    parser.add_argument("--version", action="version", version=f"cla-tui {__version__}")


def _opened(arguments: argparse.Namespace, abilities: "TerminalAbilities") -> "Resumed":
    from cla_tui.registry import is_own
    from cla_tui.runs.settings import Setting
    from cla_tui.runs.sources import automaton_recipe
    from cla_tui.runs.storage import autosave
    from cla_tui.runs.storage.saved import SavedRun
    from cla_tui.tui.simulation.open_runs import entries_for
    from cla_tui.tui.sizing import open_fitted
    from cla_tui.tui.versus import rival

    source, changes = arguments.source, overrides(arguments, "speed")
    if arguments.resume:
        if arguments.rules is not None or arguments.versus or (source is not None and not is_own(source)):
            raise InputError(
                "--resume opens the last runs, so it takes no --rules or --versus, and no SOURCE but your own .py file."
            )
        return autosave.resume(changes if source is None else [Setting("problem", source, "SOURCE"), *changes])
    if arguments.rules is not None:
        saved = SavedRun(automaton_recipe(source, arguments.rules, changes))
    else:
        size = os.get_terminal_size() if sys.stdout.isatty() else (0, 0)
        saved = open_fitted(
            "consensus" if source is None else source, changes, size, abilities, 1 + bool(arguments.versus)
        )
    differences = [Setting(*split_pair(text, "--versus"), "--versus") for text in arguments.versus]
    return autosave.Resumed(entries_for(saved, rival(saved, differences)) if differences else entries_for(saved))


def _check_terminal(source: str) -> None:
    if os.name != "posix":
        raise InputError(
            "The live app needs a Unix terminal. On Windows, run it in WSL or over SSH. The commands work here."
        )
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        raise InputError(
            "The live app needs a terminal. Over SSH, type: ssh -t HOST cla-tui\n"
            f"For results without a terminal, type: cla-tui run {plain(shlex.quote(source))}"
        )


def execute(arguments: argparse.Namespace) -> NoReturn:
    gc.disable()  # imports make many objects and no garbage
    from cla_tui.tui.terminal import detection

    abilities = detection.detect_abilities(arguments.color, arguments.ascii)
    detection.prepare_environment(abilities)
    opened = _opened(arguments, abilities)
    _check_terminal(arguments.source or opened.entries[0].saved.recipe.params.problem)
    from cla_tui.tui.app import LiveApp
    from cla_tui.tui.terminal.link import BLIND_KBIT

    kbit = arguments.bandwidth or (BLIND_KBIT if detection.hides_link(os.environ) else None)
    app = LiveApp(opened, abilities, paused=arguments.paused or arguments.resume, fps=arguments.fps, kbit=kbit)
    del opened  # a saved run's arrays may be large
    gc.freeze()
    gc.enable()
    sys.setswitchinterval(0.001)  # neither the keys nor the simulation should wait long for the GIL
    app.run()
    status, words = app.finish()
    detection.say_goodbye(words)
    os._exit(status)  # other threads may be deep in a kernel or the compiler
