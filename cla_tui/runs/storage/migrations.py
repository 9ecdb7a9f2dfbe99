"""How saved runs of earlier format versions become current ones.

Append a migration whenever the header, a model's `state()` or its metrics change, and add fixtures of the new version.
An empty one is enough to be right: a parameter that a file lacks takes its declared default, and a state that no longer
fits its model is replayed. Converting the state only spares that replay.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cla_tui.core.model import State
from cla_tui.runs.recipe import Recipe

Header = dict[str, Any]


@dataclass(frozen=True)
class Migration:
    """From one version to the next."""

    header: Callable[[Header], Header] = lambda header: header
    state: Callable[[State, Recipe], State] = lambda state, recipe: state


MIGRATIONS = [
    Migration(),  # from version 1, which has fewer parameters, and names its input files with their folders
]


def current_version() -> int:
    return len(MIGRATIONS) + 1


def migrated_header(header: Header, version: int) -> Header:
    for migration in MIGRATIONS[version - 1 :]:
        header = migration.header(header)
    return header


def migrated_state(state: State, recipe: Recipe, version: int) -> State:
    for migration in MIGRATIONS[version - 1 :]:
        state = migration.state(state, recipe)
    return state
