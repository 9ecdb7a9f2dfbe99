"""The documented examples run, and the manual agrees with the code."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import fields
from importlib import import_module
from pathlib import Path

import pytest

from cla_tui.cli.options import COMMANDS, Parser
from cla_tui.core.parameters import Change, spelled
from cla_tui.evolving.notation import named_rules
from cla_tui.registry import PROBLEMS, model_for
from cla_tui.tui import commands
from tests.conftest import EXAMPLES, ROOT
from tests.samples import PRESETS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "".join(page.read_text() for page in PAGES if page.name != "changelog.md")


def parser_of(name):
    parser = Parser("cla-tui", "")
    import_module(f"cla_tui.cli.{name}").configure(parser)
    return parser


def parameter_rows():
    """For each declaration: its key, and the end of its row in a table of parameters."""
    rows = set()
    for problem in PROBLEMS:
        for field in fields(model_for(problem, {}).parameters):
            declared = field.metadata["declaration"]
            default = "" if field.name in ("seed", "start", "goal") else spelled(field.default)
            live = "" if declared.change is Change.RESTARTS else "yes"
            rows.add((field.name, f"| {default} | {declared.domain.allowed} | {live} | {declared.help} |"))
    return sorted(rows)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(page):
    shutil.copytree(EXAMPLES, "docs/examples")
    env = os.environ | {"SEEDS": "1", "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    text = page.read_text()
    for skipped, language, code in re.findall(r"(<!-- not run -->\n)?```(sh|python)\n(.*?)```", text, re.DOTALL):
        if not skipped:
            subprocess.run(
                [*(["bash", "-e"] if language == "sh" else [sys.executable]), "-c", code], check=True, env=env
            )
    for name, words in re.findall(rf"`cla-tui ({'|'.join(COMMANDS)}) ([a-z][^`]*)`", text):
        assert parser_of(name).parse_args(shlex.split(words))
    for link in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / link).exists(), link


def test_the_example_files_are_shown_as_they_are():
    for path in EXAMPLES.glob("*.py"):
        assert path.read_text() in (ROOT / "docs" / "own-problems.md").read_text()


def test_the_manual_has_every_parameter_as_declared():
    missing = [
        f"| `{key}` | PROBLEMS {end}"
        for key, end in parameter_rows()
        if not re.search(rf"\| `{key}` .*{re.escape(end)}", MANUAL)
    ]
    assert not missing, "\n".join(["Add these rows:", *missing])


def test_the_manual_has_every_option_key_preset_and_named_rule():
    options = {
        option for name in (*COMMANDS, "live") for option in re.findall(r"--[a-z-]+", parser_of(name).format_help())
    }
    keys = {f"`{command.key}`" for command in commands.COMMANDS if command.key}
    names = {name for name in named_rules() if not name[-2:].startswith("-")}
    assert not [words for words in (*options, *keys, *PRESETS, *names) if words not in MANUAL]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("live", "set seed paused speed fps resume rules color ascii bandwidth version"),
        ("run", "set seed steps json history save output plot record test-cases"),
        ("evaluate", "set seed rules test-cases exact jobs json"),
        ("trace", "set seed rules start ticks radius test-cases plain plot"),
        ("search", "set seed seconds rounds jobs json output"),
        ("sweep", "set seed vary runs steps output plot jobs scheduler"),
    ],
)
def test_the_options_of_the_first_release_remain(command, options):
    assert set(options.split()) <= set(re.findall(r"--([a-z-]+)", parser_of(command).format_help()))
