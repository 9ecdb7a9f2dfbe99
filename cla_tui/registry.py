"""Which model works on which problem."""

import os
from functools import lru_cache
from typing import Any

from cla_tui.core.errors import InputError, plain
from cla_tui.core.lazy_imports import imported
from cla_tui.core.model import Model
from cla_tui.core.parameters import Change
from cla_tui.core.types import Files
from cla_tui.evolving.tasks import TASKS
from cla_tui.learning.problems import PROBLEMS as GRID_PROBLEMS

_RING = "evolving.ring:Ring"
PROBLEMS = {name: f"learning.problems.{model}" for name, model in GRID_PROBLEMS.items()} | dict.fromkeys(TASKS, _RING)


def is_own(problem: object) -> bool:
    """Whether it names a user's file, or a function that stands in for one."""
    return isinstance(problem, str | os.PathLike) and str(problem).lower().endswith((".py", "()"))


def model_for(problem: str, files: Files) -> type[Model[Any]]:
    return _own_model(files["problem"], problem) if is_own(problem) else imported("cla_tui", PROBLEMS[problem])


def natural_problem(path: str) -> tuple[str, str]:
    """The problem that a data file poses, and the parameter that names it."""
    from cla_tui.learning.formats.natural import FORMATS, natural_settings

    if found := natural_settings(path):
        return found
    raise InputError(f"{plain(path)} is not a preset (.toml), a saved run (.npz), a problem (.py) or data. {FORMATS}")


@lru_cache(maxsize=8)
def _own_model(source: bytes, path: str) -> type[Model[Any]]:
    from cla_tui.core.user_code import user_code
    from cla_tui.core.user_parameters import extended

    code = user_code(source, path)
    judge, starts, score = (callable(code.get(name)) for name in ("judge", "starts", "score"))
    if judge == (starts and score):
        raise InputError(
            f"{plain(path)} must define either judge(actions, neighbors) for a grid, "
            "or starts(rng, cases, cells) and score(start, last, after) for a ring."
        )
    model = imported("cla_tui", "learning.problems.own_judge:OwnJudge" if judge else _RING)
    own = code.parameters(dir(model.parameters))
    return extended(model, own, Change.STEERS if judge else Change.RESTARTS) if own else model
