"""List the presets, or print one as TOML to copy and edit."""

import argparse

from cla_tui.cli.options import Parser
from cla_tui.core.errors import plain
from cla_tui.runs.presets import preset_names, preset_values


def configure(parser: Parser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help="the preset to print")


def execute(arguments: argparse.Namespace) -> int:
    if arguments.name is None:
        for name in preset_names():
            print(f"{name:<16}{plain(preset_values(name)['description'])}")
    else:
        from cla_tui.runs.reproducing import as_template

        print(as_template(arguments.name), end="")
    return 0
