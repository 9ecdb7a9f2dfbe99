"""Which model works on which problem."""

from importlib import import_module

from cla_tui.core.errors import InputError, plain
from cla_tui.core.model import Model
from cla_tui.core.types import Files

# Imported on demand, so that the app starts no slower as problems are added.
PROBLEMS = {
    "consensus": "learning.problems.consensus:Consensus",
    "coloring": "learning.problems.coloring:Coloring",
    "denoise": "learning.problems.denoise:Denoise",
    "pathfinding": "learning.problems.pathfinding:Pathfinding",
    "density": "evolving.ring:Ring",
    "sync": "evolving.ring:Ring",
}


def is_own(problem: object) -> bool:
    return str(problem).lower().endswith(".py")


def model_for(problem: str, files: Files) -> type[Model]:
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
    return "learning.problems.own_judge:OwnJudge" if judge else PROBLEMS["density"]
