"""A sweep file of version 1 goes on as it began, although defaults have changed since.

Such a file does not list its settings, so they are worked out again here, and then checked against its stamp.
"""

import tomllib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cla_tui.core.parameters import declarations
from cla_tui.registry import model_for
from cla_tui.runs.settings import Setting, own_settings, read_problem, settings

KEYS = frozenset(
    {"problem", "steps", "alpha", "beta", "width", "height", "neighborhood", "actions", "threshold", "graph", "image"}
    | {"weight", "noise", "map", "start", "goal", "moves"}
    | {"cells", "ticks", "cases", "mutation", "radius", "starts", "keep", "rules"}
)
_DERIVED = {"problem", "description", "seed", "threshold", "noise", "start", "goal", "ticks", "starts"}


def preset(source: object) -> list[Setting]:
    """Nothing unless it names a built-in preset of that version."""
    presets = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return settings(presets.get(str(source).lower(), {}), str(source), explicit=False)


def as_it_was(layered: Sequence[Setting]) -> list[Setting]:
    """With the declared defaults, which never change, and with no value following another."""
    problem, code = read_problem(next(setting for setting in reversed(layered) if setting.key == "problem"))
    parameters = model_for(problem, code).parameters
    derived, known = _DERIVED | ({"beta"} if problem == "denoise" else set()), declarations(parameters)
    defaults = settings({k: v for k, v in vars(parameters()).items() if k not in derived}, problem, explicit=False)
    given = [*own_settings(problem, code), *layered]
    return defaults + [replace(s, explicit=True) if s.key in known and known[s.key].follows else s for s in given]
