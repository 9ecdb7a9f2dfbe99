"""Which model works on which problem."""

from importlib import import_module
from typing import Any

from cla_tui.core.errors import InputError, plain
from cla_tui.core.model import Model
from cla_tui.core.types import Files
from cla_tui.evolving.tasks import TASKS
from cla_tui.learning.problems import PROBLEMS as GRID_PROBLEMS

_RING = "evolving.ring:Ring"
PROBLEMS = {name: f"learning.problems.{model}" for name, model in GRID_PROBLEMS.items()} | dict.fromkeys(TASKS, _RING)


def is_own(problem: object) -> bool:
    return str(problem).lower().endswith(".py")


def model_for(problem: str, files: Files) -> type[Model[Any]]:
    module, name = (_own_model(problem, files) if is_own(problem) else PROBLEMS[problem]).split(":")
    return getattr(import_module(f"cla_tui.{module}"), name)


def _own_model(path: str, files: Files) -> str:
    from cla_tui.core.user_code import user_code

    code = user_code(files["problem"], path)
    judge, starts, score = (callable(code.get(name)) for name in ("judge", "starts", "score"))
    if judge == (starts and score):
        raise InputError(
            f"{plain(path)} must define either judge(actions, neighbors) for a grid, "
            "or starts(rng, cases, cells) and score(start, last, after) for a ring."
        )
    return "learning.problems.own_judge:OwnJudge" if judge else _RING
