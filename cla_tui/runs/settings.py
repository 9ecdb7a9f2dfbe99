"""From settings, wherever they were typed, to a checked recipe."""

import os
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cla_tui.core.errors import InputError, assignment, option, plain, quoted, suggestion
from cla_tui.core.files import read_bytes
from cla_tui.core.model import Model, Resolution
from cla_tui.core.parameters import Choice, File, declarations
from cla_tui.core.types import Files
from cla_tui.core.user_functions import FunctionFile, are_functions
from cla_tui.registry import PROBLEMS, is_own, model_for
from cla_tui.runs.recipe import Recipe, Steer


@dataclass(frozen=True)
class Setting:
    key: str
    value: Any
    origin: str
    explicit: bool = True  # typed by the user just now, as opposed to read from a preset
    folder: Path | None = Path()  # that a file's name is relative to; None if no file may be read for it
    contents: bytes | None = None  # of the file that it names, if that has been read


def settings(values: Mapping[str, Any], origin: str, **more: Any) -> list[Setting]:
    return [Setting(key.strip().lower(), value, origin, **more) for key, value in values.items()]


def fresh_seed() -> int:
    return random.SystemRandom().randrange(10**6)


def parse(setting: Setting, model: type[Model[Any]]) -> Any:
    known = declarations(model.parameters)
    if setting.key in known:
        return known[setting.key].domain.check(setting.key, setting.value, setting.origin)
    owners = [problem for problem in PROBLEMS if setting.key in declarations(model_for(problem, {}).parameters)]
    hint = f" It belongs to {', '.join(owners)}." if owners else suggestion(setting.key, known)
    raise InputError(
        f"{quoted(setting.key)} (from {setting.origin}) is not a parameter of {model.name}.{hint} "
        f"Its parameters are {', '.join(known)}."
    )


def refuse(keys: Iterable[str], overrides: Iterable[Setting], command: str) -> None:
    for setting in overrides:
        if setting.key in keys:
            is_mix_up = setting.key == "cases" and command != "search"
            hint = f" To choose how many starts are tested, use {option('test_cases')}." if is_mix_up else ""
            raise InputError(
                f"{setting.key} = {quoted(setting.value)} (from {setting.origin}) has no effect on {command}.{hint}"
            )


def names_own_problem(setting: Setting) -> bool:
    return setting.key == "problem" and (is_own(setting.value) or are_functions(setting.value))


def read_problem(setting: Setting) -> tuple[str, dict[str, bytes]]:
    """Its name, and its code if it is the user's own."""
    if not names_own_problem(setting):
        return Choice(*PROBLEMS).check("problem", setting.value, setting.origin), {}
    if are_functions(setting.value):
        functions = FunctionFile.of(setting.value)
        return functions.name, {"problem": functions}
    if setting.contents is None and not setting.explicit:
        raise unnamed_code(setting.origin, setting.value)
    path = File().check("problem", setting.value, setting.origin)
    return path, {"problem": read_bytes(path) if setting.contents is None else setting.contents}


def unnamed_code(origin: str, path: str) -> InputError:
    if path.endswith("()"):
        return InputError(f"{origin} needs the function {quoted(path)}. Open it in Python, and pass that as `problem`.")
    return InputError(
        f"{origin} needs the code in {quoted(path)}, which runs only when you name it. "
        f"If you trust that file, add {assignment('problem', path)}"
    )


def own_settings(path: str, files: Files) -> list[Setting]:
    """Those that come with a user's own problem."""
    if not files:
        return []
    from cla_tui.core.user_code import user_code

    code = user_code(files["problem"], path)
    preset = code.get("PRESET", {})
    if not isinstance(preset, dict) or not all(isinstance(key, str) and key != "problem" for key in preset):
        raise InputError(f"PRESET in {plain(path)} must be a dict of parameters, without `problem`.")
    return settings({"description": code.description, **preset}, plain(path), explicit=False, folder=Path(path).parent)


def _read(chosen: Iterable[Setting], model: type[Model[Any]]) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The values, and the contents of the files that they name."""
    values, files, known = {}, {}, declarations(model.parameters)
    for setting in chosen:
        key, domain = setting.key, known[setting.key].domain if setting.key in known else None
        if isinstance(domain, File) and (held := domain.in_memory(setting.value)):
            setting = replace(setting, value=held[0], contents=held[1])
        values[key] = value = parse(setting, model)
        if setting.contents is not None:
            files[key] = setting.contents
        elif known[key].domain.names_file(value, setting.folder):
            if setting.folder is None:
                raise InputError(f"The contents of {quoted(value)} are missing.")
            values[key] = str(setting.folder / os.path.expanduser(value))  # noqa: PTH111 (it never raises)
            files[key] = read_bytes(values[key])
    return values, files


def _resolved(model: type[Model[Any]], values: dict[str, Any], files: Files) -> tuple[dict[str, Any], Resolution]:
    resolution = model.resolve(model.parameters(**values), files, values.keys())
    return vars(model.parameters(**resolution.defaults | values | resolution.fixed)), resolution


def _following(model: type[Model[Any]], layered: list[Setting], values: dict[str, Any], code: Files) -> dict[str, Any]:
    """A preset's value that follows another parameter keeps its proportion, such as twice as many ticks as cells."""
    typed = {setting.key for setting in layered if setting.explicit}
    preset = {setting.key: setting for setting in layered if not setting.explicit}
    followers = {
        k: its for k, its in declarations(model.parameters).items() if its.follows and k in preset.keys() - typed
    }
    if not followers or not typed:
        return {}
    try:
        its_values, its_files = _read(preset.values(), model)
        before, _ = _resolved(model, its_values | {"problem": values["problem"]}, {**code, **its_files})
    except InputError:  # the preset does not stand alone, so it has no proportion
        return {}
    scaled = {
        key: max(round(before[key] * values[its.follows] / before[its.follows]), 1) for key, its in followers.items()
    }
    return {
        key: its.domain.check(key, scaled[key], f"its proportion to {its.follows}") for key, its in followers.items()
    }


def refuse_unused(layered: Iterable[Setting], resolutions: Sequence[Resolution]) -> None:
    """What the user typed must have an effect on at least one of the runs."""
    for key, setting in {setting.key: setting for setting in layered}.items():
        if setting.explicit and all(key in resolution.unused for resolution in resolutions):
            blamed = f"{key} = {quoted(setting.value)} (from {setting.origin})"
            raise InputError(f"{blamed} has no effect when {resolutions[0].cause} is given. Leave it out.")


def resolve(name: str, layered: Sequence[Setting], *, is_one_of_many: bool = False) -> Recipe:
    """Later settings override earlier ones."""
    problem, code = read_problem(next(setting for setting in reversed(layered) if setting.key == "problem"))
    model = model_for(problem, code)
    others = [*own_settings(problem, code), *(s for s in layered if s.key != "problem")]
    chosen = {setting.key: setting for setting in others}
    given, files = _read(chosen.values(), model)
    given, files = {"problem": problem, "seed": fresh_seed()} | given, code | files
    values, resolution = _resolved(model, given, files)
    if not is_one_of_many:
        refuse_unused([replace(setting, value=given[key]) for key, setting in chosen.items()], [resolution])
    for key, setting in chosen.items():
        if setting.explicit and given[key] != values[key]:
            blamed = f"{key} = {quoted(given[key])} (from {setting.origin})"
            raise InputError(f"{blamed} conflicts with {resolution.cause}, which makes it {values[key]}.")
    params = model.parameters(**values | _following(model, others, values, code))
    model.variant(params).check(params, files)
    return Recipe(name, params, frozenset(given), files)


def settings_of(recipe: Recipe, step: int) -> list[Setting]:
    """What starts a new run with the parameters that this one has at that step."""
    events = recipe.until(step)
    params, keys = recipe.params_after(events), recipe.given | {e.key for e in events if isinstance(e, Steer)}
    kept = settings({key: value for key, value in vars(params).items() if key in keys}, recipe.name, explicit=False)
    return [replace(setting, contents=recipe.files.get(setting.key)) for setting in kept]


def restarted(recipe: Recipe, step: int = 0, changes: Iterable[Setting] = ()) -> Recipe:
    return resolve(recipe.name, [*settings_of(recipe, step), *changes])
