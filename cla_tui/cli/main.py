"""The entry point. Each command is loaded only when it is used."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from cla_tui.cli.delivery import MissingFilesError
from cla_tui.cli.options import COMMANDS, Parser
from cla_tui.cli.streams import StdoutError, guarded_streams
from cla_tui.core.errors import InputError, on_command_line, plain, quoted, suggestion
from cla_tui.core.files import reason
from cla_tui.core.interrupts import stopping_on_signals
from cla_tui.core.user_thread import dedicated_user_thread

BAD_INPUT, BROKEN_PIPE = 2, 141
_SIGNALED = 128  # plus the signal's number, as shells have it


def _command(name: str | None, arguments: Sequence[str]) -> int:
    command = import_module(f"cla_tui.cli.{name or 'live'}")
    parser = Parser(f"cla-tui {name}" if name else "cla-tui", command.__doc__)
    command.configure(parser)
    has_two_words = len(arguments) > 1 and not any(word.startswith("-") for word in arguments[:2])
    if not name and has_two_words and (hint := suggestion(arguments[0], COMMANDS)):
        raise InputError(f"{quoted(arguments[0])} is not a command.{hint}")
    status = command.execute(parser.parse_args(arguments[bool(name) :]))
    sys.stdout.flush()
    return status


def _status(name: str | None, arguments: Sequence[str]) -> int:
    try:
        return _command(name, arguments)
    except KeyboardInterrupt as interrupt:
        return _SIGNALED + getattr(interrupt, "number", signal.SIGINT)
    except MissingFilesError:
        return BAD_INPUT
    except InputError as error:
        message = str(error)
    except MemoryError:
        message = "There is not enough memory for this. Try a smaller size."
    except StdoutError as error:
        if isinstance(error.cause, BrokenPipeError):
            return BROKEN_PIPE
        message = str(error)
    except OSError as error:
        message = f"The system refused: {reason(error)}{f' ({plain(error.filename)})' if error.filename else ''}."
    print(f"cla-tui: {message}", file=sys.stderr)
    return BAD_INPUT


def execute(arguments: Sequence[str]) -> int:
    """Gives the exit status."""
    with on_command_line():
        if arguments and arguments[0] in COMMANDS:
            with guarded_streams(), stopping_on_signals():
                return _status(arguments[0], arguments)
        with dedicated_user_thread():  # the app sees to its own terminal and signals
            return _status(None, arguments)


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we use no BLAS, and starting its threads takes time
    os.environ["MPLBACKEND"] = "agg"  # a notebook passes on its own, which matplotlib may fail to load here
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # the shell closed it
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    if sys.argv[1:2] and sys.argv[1] in COMMANDS:  # the app needs its collections short instead
        gc.set_threshold(100_000)  # numba makes many objects and little garbage
    status = execute(sys.argv[1:])
    gc.freeze()  # collecting numba's objects one by one would only delay the exit
    sys.exit(status)
