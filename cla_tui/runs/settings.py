"""From settings, wherever they were typed, to a checked recipe."""

import os
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cla_tui.core.errors import InputError, plain, quoted, suggestion
from cla_tui.core.files import read_bytes
from cla_tui.core.model import Model
from cla_tui.core.parameters import Choice, File, declarations
from cla_tui.core.types import Files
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
            hint = " To choose how many starts are tested, use --test-cases." if is_mix_up else ""
            raise InputError(
                f"{setting.key} = {quoted(setting.value)} (from {setting.origin}) has no effect on {command}.{hint}"
            )


def _problem(setting: Setting) -> tuple[str, dict[str, bytes]]:
    if not is_own(setting.value):
        return Choice(*PROBLEMS).check("problem", setting.value, setting.origin), {}
    if setting.contents is None and not setting.explicit:
        raise unnamed_code(setting.origin, setting.value)
    path = File().check("problem", setting.value, setting.origin)
    return path, {"problem": read_bytes(path) if setting.contents is None else setting.contents}


def unnamed_code(origin: str, path: str) -> InputError:
    return InputError(
        f"{origin} needs the code in {quoted(path)}, which runs only when you name it. "
        f"If you trust that file, add --set problem={plain(path)}"
    )


def _own_settings(path: str, files: Files) -> list[Setting]:
    from cla_tui.core.user_code import user_code

    code = user_code(files["problem"], path)
    preset = code.get("PRESET", {})
    if not isinstance(preset, dict) or not all(isinstance(key, str) and key != "problem" for key in preset):
        raise InputError(f"PRESET in {plain(path)} must be a dict of parameters, without `problem`.")
    return settings({"description": code.description, **preset}, plain(path), explicit=False, folder=Path(path).parent)


def resolve(name: str, layered: Iterable[Setting]) -> Recipe:
    """Later settings override earlier ones."""
    chosen = {setting.key: setting for setting in layered}
    problem, files = _problem(chosen["problem"])
    model = model_for(problem, files)
    if files:
        chosen = {setting.key: setting for setting in _own_settings(problem, files)} | chosen
    del chosen["problem"]
    values: dict[str, Any] = {"problem": problem, "seed": fresh_seed()}
    for key, setting in chosen.items():
        values[key] = value = parse(setting, model)
        domain = declarations(model.parameters)[key].domain
        if setting.contents is not None:
            files[key] = setting.contents
        elif domain.names_file(value, setting.folder):
            if setting.folder is None:
                raise InputError(f"The contents of {quoted(value)} are missing.")
            values[key] = str(setting.folder / os.path.expanduser(value))  # noqa: PTH111 (it never raises)
            files[key] = read_bytes(values[key])
    resolution = model.resolve(model.parameters(**values), files, values.keys())
    for key, setting in chosen.items():
        blamed = f"{key} = {quoted(values[key])} (from {setting.origin})"
        if setting.explicit and key in resolution.unused:
            raise InputError(f"{blamed} has no effect when {resolution.cause} is given. Leave it out.")
        if setting.explicit and values[key] != resolution.fixed.get(key, values[key]):
            raise InputError(f"{blamed} conflicts with {resolution.cause}, which makes it {resolution.fixed[key]}.")
    params = model.parameters(**resolution.defaults | values | resolution.fixed)
    model.variant(params).check(params, files)
    return Recipe(name, params, frozenset(values), files)


def settings_of(recipe: Recipe, step: int) -> list[Setting]:
    """What starts a new run with the parameters that this one has at that step."""
    events = recipe.until(step)
    params, keys = recipe.params_after(events), recipe.given | {e.key for e in events if isinstance(e, Steer)}
    kept = settings({key: value for key, value in vars(params).items() if key in keys}, recipe.name, explicit=False)
    return [replace(setting, contents=recipe.files.get(setting.key)) for setting in kept]


def restarted(recipe: Recipe, step: int = 0, changes: Iterable[Setting] = ()) -> Recipe:
    return resolve(recipe.name, [*settings_of(recipe, step), *changes])
