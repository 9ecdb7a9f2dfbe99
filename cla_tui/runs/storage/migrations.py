"""How saved runs of earlier format versions become current ones.

Append a migration whenever the header, a model's `state()` or its metrics change, and add fixtures of the new version.
An empty one is enough to be right: a parameter that a file lacks takes its declared default, and a state that no longer
fits its model is replayed. Converting the state only spares that replay.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cla_tui.core.files import decode
from cla_tui.core.model import State
from cla_tui.core.types import Files
from cla_tui.runs.recipe import Recipe

Header = dict[str, Any]


@dataclass(frozen=True)
class Migration:
    """From one version to the next."""

    inputs: Callable[[Header, Files], tuple[Header, Files]] = lambda header, files: (header, files)
    state: Callable[[State, Recipe], State] = lambda state, recipe: state


def _with_plain_rules(header: Header, files: Files) -> tuple[Header, Files]:
    """Rules that are now refused as ambiguous keep the meaning that version 1 gave them."""
    if not (rules := header["params"].get("rules")):
        return header, files
    from cla_tui.evolving.notation import respelled_from_version_1 as respelled

    if "rules" in files:
        return header, {**files, "rules": respelled(decode(files["rules"], rules)).encode()}
    return header | {"params": header["params"] | {"rules": respelled(rules)}}, files


MIGRATIONS = [Migration(inputs=_with_plain_rules)]


def current_version() -> int:
    return len(MIGRATIONS) + 1


def migrated_inputs(header: Header, files: Files, version: int) -> tuple[Header, Files]:
    for migration in MIGRATIONS[version - 1 :]:
        header, files = migration.inputs(header, files)
    return header, files


def migrated_state(state: State, recipe: Recipe, version: int) -> State:
    for migration in MIGRATIONS[version - 1 :]:
        state = migration.state(state, recipe)
    return state
