"""Saved runs: one versioned `.npz`, read without pickle. docs/saved-runs.md describes the format."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import check_ending, replacing
from cla_tui.core.parameters import STEPS, Change, Domain, Whole
from cla_tui.registry import is_own, model_for
from cla_tui.runs.checkpoints import Checkpoint
from cla_tui.runs.history import OLDER, RECENT, Series
from cla_tui.runs.recipe import Event, Paint, Recipe, Steer
from cla_tui.runs.settings import Setting, read_problem, resolve, settings, unnamed_code
from cla_tui.runs.storage.archive import FORMAT, MAX_BYTES, MAX_HEADER_BYTES, Archive
from cla_tui.runs.storage.migrations import current_version, migrated_state

EARLIER_STATES_BYTES = 2 << 20
LARGE_BYTES = 16 << 20  # a larger state is left out of autosaves and undo, and replayed instead
BRUSH_SIZE = Whole(1, 99)


@dataclass(frozen=True)
class SavedRun:
    """A run at rest, which any thread may write or open. Without checkpoints it is replayed."""

    recipe: Recipe
    step: int = 0
    history: Series | None = None
    checkpoints: tuple[Checkpoint, ...] = ()
    is_migrated: bool = False  # from an earlier format, whose checkpoints may no longer fit the model

    @property
    def has_begun(self) -> bool:
        return bool(self.step or self.recipe.log or (self.history and len(self.history.steps)))

    def compact(self, limit: int = LARGE_BYTES) -> "SavedRun":
        size = sum(array.nbytes for checkpoint in self.checkpoints[-1:] for array in checkpoint.state.values())
        return self if size <= limit else replace(self, checkpoints=())

    def changed(self, changes: dict[str, Any]) -> "SavedRun":
        recipe = self.recipe.changed(self.step, changes)
        if recipe.log == self.recipe.log:
            return replace(self, recipe=recipe)
        history = self.history and self.history.until(self.step)
        return replace(
            self, recipe=recipe, history=history, checkpoints=tuple(c for c in self.checkpoints if c.step <= self.step)
        )


def write_saved(path: str | Path, saved: SavedRun, *, is_private: bool = False) -> None:
    """A private file, which is not for passing on, keeps its input files as they are, and their folders."""
    check_ending(path, ".npz")
    recipe = saved.recipe if is_private else saved.recipe.shareable()
    room = MAX_BYTES - 2 * MAX_HEADER_BYTES - sum(map(len, recipe.files.values()))
    checkpoints = saved.compact(room).checkpoints  # better replayed than too large to open
    header = {
        "format": FORMAT,
        "version": current_version(),
        "name": recipe.name,
        "params": vars(recipe.params),
        "given": sorted(recipe.given),
        "files": sorted(recipe.files),
        "log": [vars(event) for event in recipe.log],
        "step": saved.step,
        "checkpoints": [{"step": checkpoint.step, "events": checkpoint.events} for checkpoint in checkpoints],
    }
    contents = {"header": json.dumps(header).encode()} | {f"file_{key}": data for key, data in recipe.files.items()}
    arrays: dict[str, Any] = {name: np.frombuffer(data, np.uint8) for name, data in contents.items()}
    if saved.history:
        arrays |= {"history_steps": saved.history.steps, "history_values": saved.history.values}
    for number, checkpoint in enumerate(checkpoints):
        arrays |= {f"state_{number}_{name}": array for name, array in checkpoint.state.items()}
    with replacing(path) as file:
        np.savez(file, **arrays)


def _read_event(fields: dict[str, Any], recipe: Recipe) -> Event:
    step = STEPS.check("step", fields["step"])
    if "brush" in fields:
        x, y = (Whole(0, 1 << 30).check(axis, fields[axis]) for axis in "xy")
        return Paint(step, x, y, BRUSH_SIZE.check("size", fields["size"]), Domain().check("brush", fields["brush"]))
    declared = recipe.declarations[fields["key"]]
    if declared.change is not Change.STEERS:
        raise ValueError(f"{fields['key']} changes in mid-run")
    event = Steer(step, fields["key"], declared.domain.check(fields["key"], fields["value"]))
    recipe.model.check(recipe.params_after([event]), recipe.files)
    return event


def _read_recipe(archive: Archive, problem: Setting | None) -> Recipe:
    header = archive.header
    with archive.distrusted():
        files, path = dict(archive.files), header["params"]["problem"]
    code, named, own_files = files.pop("problem", b""), [], dict[str, bytes]()
    if is_own(path):
        if problem is None:
            raise unnamed_code(archive.name, path)
        path, own_files = read_problem(problem)
        if own_files["problem"].splitlines() != code.splitlines():
            raise InputError(
                f"{plain(path)} differs from the code that {archive.name} was run with, so the run would "
                "not replay. That code is in the saved run, as the array file_problem."
            )
        model_for(path, own_files)  # a mistake in that code is no damage to this file
        named = [problem]
    with archive.distrusted():
        stored = settings(vars(model_for(path, own_files).parameters()) | header["params"], "the file", explicit=False)
        stored = [replace(setting, contents=files.get(setting.key), folder=None) for setting in stored]
        recipe = resolve(Domain().check("name", header["name"]), [*stored, *named])
        log = tuple(_read_event(fields, recipe) for fields in header["log"])
        if [event.step for event in log] != sorted(event.step for event in log):
            raise ValueError("its log is out of order")
        added = vars(recipe.params).keys() - header["params"].keys()  # a restart must not give them newer defaults
        return replace(recipe, given=recipe.given & {"problem", "seed", *header["given"], *added}, log=log)


def _read_history(archive: Archive) -> Series:
    steps, values = archive.array("history_steps", 8 * (RECENT + OLDER)), archive.array("history_values")
    if steps.dtype != np.int64 or values.dtype != float or (steps.ndim, steps.shape) != (1, values.shape[:-1]):
        raise ValueError("its history has the wrong shape")
    if (np.diff(steps, prepend=0) <= 0).any():
        raise ValueError("its history is out of order")
    return Series(steps, values)


def _read_checkpoint(archive: Archive, number: int, fields: dict[str, Any], recipe: Recipe) -> Checkpoint:
    step, prefix = STEPS.check("step", fields["step"]), f"state_{number}_"
    events = Whole(len(recipe.until(step - 1)), len(recipe.until(step))).check("events", fields["events"])
    names = [name for name in archive.names if name.startswith(prefix)]
    state = {name.removeprefix(prefix): archive.array(name) for name in names}
    return Checkpoint(step, events, migrated_state(state, recipe, archive.version))


def read_saved(path: str, problem: Setting | None = None) -> SavedRun:
    """`problem` is the user's own problem, if they named one."""
    archive = Archive(path)
    recipe, header, is_migrated = _read_recipe(archive, problem), archive.header, archive.version < current_version()
    with archive.distrusted():
        step, metrics = STEPS.check("step", header["step"]), len(recipe.model.metrics)
        history = _read_history(archive) if "history_steps" in archive.names else None
        if history and history.values.shape[1] != metrics:
            if not is_migrated:
                raise ValueError("its history has the wrong shape")
            return SavedRun(recipe, step)
        checkpoints = (_read_checkpoint(archive, *entry, recipe) for entry in enumerate(header["checkpoints"][:256]))
        return SavedRun(recipe, step, history, tuple(checkpoints), is_migrated)
