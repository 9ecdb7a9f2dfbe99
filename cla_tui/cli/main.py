"""The entry point. Each command is loaded only when it is used."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from cla_tui.cli.options import COMMANDS, Parser
from cla_tui.core.errors import InputError, on_command_line, quoted, suggestion
from cla_tui.core.files import reason

BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 2, 130, 141


def _discard_output() -> None:
    """Or Python would fail to write it again on its way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def execute(arguments: Sequence[str]) -> int:
    """Gives the exit status."""
    name = arguments[0] if arguments and arguments[0] in COMMANDS else None
    command = import_module(f"cla_tui.cli.{name or 'live'}")
    parser = Parser(f"cla-tui {name}" if name else "cla-tui", command.__doc__)
    command.configure(parser)
    try:
        has_two_words = len(arguments) > 1 and not any(word.startswith("-") for word in arguments[:2])
        if not name and has_two_words and (hint := suggestion(arguments[0], COMMANDS)):
            raise InputError(f"{quoted(arguments[0])} is not a command.{hint}")
        with on_command_line():
            status = command.execute(parser.parse_args(arguments[bool(name) :]))
        sys.stdout.flush()
    except InputError as error:
        print(f"cla-tui: {error}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("cla-tui: There is not enough memory for this. Try a smaller size.", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return BROKEN_PIPE
    except OSError as error:  # files have their own messages, so this is stdout
        print(f"cla-tui: Cannot print the result: {reason(error)}.", file=sys.stderr)
        _discard_output()
        return BAD_INPUT
    return status


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we use no BLAS, and starting its threads takes time
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    status = execute(sys.argv[1:])
    gc.freeze()  # collecting numba's objects one by one would only delay the exit
    sys.exit(status)
