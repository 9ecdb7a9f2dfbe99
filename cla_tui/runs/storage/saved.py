"""Saved runs: one versioned `.npz`, read without pickle. docs/saved-runs.md describes the format."""

import io
import json
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import MAX_FILE_BYTES, check_ending, read_bytes, replacing
from cla_tui.core.parameters import STEPS, Change, Domain, Whole
from cla_tui.core.types import Array
from cla_tui.registry import is_own, model_for
from cla_tui.runs.checkpoints import Checkpoint
from cla_tui.runs.history import OLDER, RECENT, Series
from cla_tui.runs.recipe import Event, Paint, Recipe, Steer
from cla_tui.runs.settings import Setting, resolve, settings, unnamed_code

FORMAT = "cla-tui run"
VERSION = 2
MAX_BYTES = 2 << 30
MAX_HEADER_BYTES = 32 << 20
EARLIER_STATES_BYTES = 2 << 20
_UNPACKED_BYTES = 64 << 20  # we store arrays uncompressed, so they never add up to much more than their file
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


def write_saved(path: str | Path, saved: SavedRun) -> None:
    check_ending(path, ".npz")
    recipe, checkpoints = saved.recipe, saved.checkpoints
    header = {
        "format": FORMAT,
        "version": VERSION,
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


class _Archive:
    def __init__(self, path: str) -> None:
        self.name, data = plain(path), read_bytes(path, MAX_BYTES)
        self._allowance = max(len(data), _UNPACKED_BYTES)
        with self.distrusted():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.names = [name.removesuffix(".npy") for name in self._zip.namelist()]

    @contextmanager
    def distrusted(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # zipfile, zlib, NumPy and JSON each have their own
            detail = plain(error)[:200].rstrip(".")
            raise InputError(f"{self.name} is damaged, or is not a run saved by cla-tui ({detail}).") from None

    def array(self, name: str, limit: int = MAX_BYTES) -> Array:
        """Its size is checked before anything is allocated for it."""
        with self._zip.open(f"{name}.npy") as file:
            np.lib.format.read_magic(file)
            shape, _, dtype = np.lib.format.read_array_header_1_0(file)
            size = math.prod(shape) * dtype.itemsize
            if not 0 <= size <= min(limit, self._allowance):
                raise ValueError(f"the array {name} is too large: {shape}")
            self._allowance -= size
            file.seek(0)
            return np.lib.format.read_array(file, allow_pickle=False)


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


def _read_recipe(archive: _Archive, header: dict[str, Any], problem: Setting | None) -> Recipe:
    with archive.distrusted():
        files = {key: archive.array(f"file_{key}", MAX_FILE_BYTES).tobytes() for key in header["files"]}
        path = header["params"]["problem"]
    code = files.pop("problem", None)
    named = []
    if is_own(path):
        if problem is None:
            raise unnamed_code(archive.name, path)
        if read_bytes(problem.value).splitlines() != (code or b"").splitlines():
            raise InputError(
                f"{plain(problem.value)} differs from the code that {archive.name} was run with, so the run would "
                "not replay. That code is in the saved run, as the array file_problem."
            )
        named = [problem]
    with archive.distrusted():
        model = model_for(path, {"problem": code or b""})
        stored = settings(vars(model.parameters()) | header["params"], "the file", explicit=False)
        stored = [replace(setting, contents=files.get(setting.key), folder=None) for setting in stored]
        recipe = resolve(Domain().check("name", header["name"]), [*stored, *named])
        log = tuple(_read_event(fields, recipe) for fields in header["log"])
        if [event.step for event in log] != sorted(event.step for event in log):
            raise ValueError("its log is out of order")
        return replace(recipe, given=recipe.given & {"problem", "seed", *header["given"]}, log=log)


def _read_history(archive: _Archive, metrics: int) -> Series:
    steps, values = archive.array("history_steps", 8 * (RECENT + OLDER)), archive.array("history_values")
    if steps.dtype != np.int64 or values.dtype != float or (*steps.shape, metrics) != values.shape:
        raise ValueError("its history has the wrong shape")
    if (np.diff(steps, prepend=0) <= 0).any():
        raise ValueError("its history is out of order")
    return Series(steps, values)


def _read_checkpoint(archive: _Archive, number: int, fields: dict[str, Any], recipe: Recipe) -> Checkpoint:
    step, prefix = STEPS.check("step", fields["step"]), f"state_{number}_"
    events = Whole(len(recipe.until(step - 1)), len(recipe.until(step))).check("events", fields["events"])
    names = [name for name in archive.names if name.startswith(prefix)]
    return Checkpoint(step, events, {name.removeprefix(prefix): archive.array(name) for name in names})


def read_saved(path: str, problem: Setting | None = None) -> SavedRun:
    """`problem` is the user's own problem file, if they named one."""
    archive = _Archive(path)
    with archive.distrusted():
        header = json.loads(archive.array("header", MAX_HEADER_BYTES).tobytes())
        if header["format"] != FORMAT:
            raise ValueError("it has another format")
        version = Whole(1, 1 << 30).check("version", header["version"])
    if version > VERSION:
        raise InputError(f"{archive.name} has format version {version}, from a newer cla-tui. Upgrade to open it.")
    recipe = _read_recipe(archive, header, problem)
    with archive.distrusted():
        history = _read_history(archive, len(recipe.model.metrics)) if "history_steps" in archive.names else None
        checkpoints = (_read_checkpoint(archive, *entry, recipe) for entry in enumerate(header["checkpoints"][:256]))
        return SavedRun(recipe, STEPS.check("step", header["step"]), history, tuple(checkpoints), version < VERSION)
